//! A game whose state depends on the order and time of all that it hears. The fixture was recorded with these rules.

use std::cell::Cell;
use std::time::Duration;

use messenger::prelude::*;
use serde::{Deserialize, Serialize};

pub const FRAME: Duration = Duration::from_millis(100);

thread_local! {
    /// A rule that a test can change.
    pub static HEAVY_BLOW: Cell<u32> = const { Cell::new(9) };
}

#[derive(Message, Clone, Debug, Serialize, Deserialize)]
#[message(save)]
pub struct Coin(pub u32);

#[derive(Message, Clone, Debug, Serialize, Deserialize)]
#[message(save, mutable)]
pub struct Price(pub u32);

#[derive(Message, Clone, Debug, Serialize, Deserialize)]
#[message(save)]
pub struct Summon(pub u32);

#[derive(Message, Clone, Debug, Serialize, Deserialize)]
#[message(save)]
pub struct Born(pub Id<Imp>);

#[derive(Message, Clone, Debug, Serialize, Deserialize)]
#[message(save)]
pub struct Blow(pub u32);

#[derive(Message, Clone, Debug, Serialize, Deserialize)]
#[message(save, sticky)]
pub struct Score(pub u32);

/// It reaches the game, and no tape can hold it.
#[derive(Message)]
pub struct Bribe(pub u32);

/// Lent state.
pub struct Tax(pub u32);

#[listener(save)]
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Bank {
    pub coins: u32,
    pub digest: u32,
}

impl Bank {
    fn note(&mut self, number: u32, cx: &mut Context) {
        let tax = cx.try_state::<Tax>().map_or(0, |tax| tax.0);
        self.digest = (self.digest.wrapping_mul(31) ^ number ^ tax).wrapping_add(cx.now().as_millis() as u32);
    }
}

#[handler]
impl OnCoin for Bank {
    fn _on_coin(&mut self, &Coin(number): &Coin, cx: &mut Context) {
        self.coins = self.coins.wrapping_add(1);
        self.note(number, cx);
    }
}

#[handler]
impl OnPrice for Bank {
    fn _on_price(&mut self, price: &mut Price, cx: &mut Context) {
        self.note(price.0, cx);
        price.0 = self.coins;
    }
}

#[handler]
impl OnBribe for Bank {
    fn _on_bribe(&mut self, bribe: &Bribe, cx: &mut Context) {
        self.note(bribe.0, cx);
    }
}

#[handler]
impl OnSummon for Bank {
    fn _on_summon(&mut self, &Summon(health): &Summon, cx: &mut Context) {
        let imp = cx.register(Imp { health }, ());
        cx.schedule(Blow(1), Timer::every(FRAME * 3 / 2).to(imp).owner(imp));
        cx.broadcast(Born(imp));
        cx.enqueue(Coin(health));
    }
}

#[listener(save)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Imp {
    pub health: u32,
}

#[handler]
impl OnBlow for Imp {
    fn _on_blow(&mut self, &Blow(force): &Blow, cx: &mut Context) {
        self.health = self.health.saturating_sub(if force == 9 { HEAVY_BLOW.get() } else { force });
        if self.health == 0 {
            cx.broadcast(Score(force));
            cx.enqueue(Coin(force));
            cx.remove(cx.id());
        }
    }
}

pub fn start() -> (Messenger, Id<Bank>) {
    let mut messenger = Messenger::new();
    let bank = messenger.register(Bank::default(), All);
    messenger.set_key(bank, "bank").unwrap();
    (messenger, bank)
}
