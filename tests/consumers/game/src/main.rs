//! Joins the messages of one crate to the listeners of another, and fails unless every handler runs.

use messenger::prelude::*;
use rules::{Broken, ItemSold, OnQuote, OnStock, Quote, Shop, Stock};
use sound::{Audio, OnPlayed, Played, Speaker};

/// Sent but never handled, which is no reason for a warning.
#[derive(Message)]
#[message(category = Staff)]
struct Closed;

/// Named only in an attribute, which is none either.
#[derive(Category)]
struct Staff;

#[derive(Default)]
struct Recorder(Vec<&'static str>);

#[handler]
impl OnPlayed for Recorder {
    fn _on_played(&mut self, message: &Played, _: &mut Context<'_>) {
        self.0.push(message.0);
    }
}

struct Discount;

#[handler(manual)]
impl OnQuote for Discount {
    fn _on_quote(&mut self, quote: &mut Quote, _: &mut Context<'_>) {
        quote.0 /= 2;
    }
}

struct Ledger<T>(T);

#[handler(for(Ledger<u8>, Ledger<char>))]
impl<T: Copy> OnStock<T> for Ledger<T> {
    fn _on_stock(&mut self, stock: &Stock<T>, _: &mut Context<'_>) {
        self.0 = stock.0[0];
    }
}

fn main() {
    let mut messenger = Messenger::new();
    messenger.register(Speaker, Shop);
    let recorder = messenger.register(Recorder::default(), Audio);
    let ledger = messenger.register(Ledger(0_u8), Shop);
    let discount = messenger.register(Discount, ());
    messenger.subscribe::<Quote, _>(discount);

    messenger.broadcast(ItemSold { price: 5 });
    messenger.broadcast(Broken::Cup);
    messenger.broadcast(Broken::Plates(3));
    messenger.broadcast(Stock([9_u8]));

    assert_eq!(messenger[recorder].0, ["till", "tinkle", "crash"]);
    assert_eq!(messenger[ledger].0, 9);
    assert_eq!(messenger.ask(Quote(10)).0, 5);
    assert_eq!(messenger.broadcast(Closed).heard, 0);
    println!("every handler ran");
}
