//! Customers. Each is a listener, which a timer sends shopping.

use std::time::Duration;

use messenger::prelude::*;

use crate::china::{Lot, Piece, Shelf, Shop};
use crate::time::at;

#[derive(Message)]
#[message(category = Shop)]
pub struct LotSold {
    pub customer: &'static str,
    pub lot: Lot,
}

#[derive(Message)]
#[message(category = Shop)]
pub struct OutOfStock {
    pub customer: &'static str,
    pub lot: Lot,
}

const VISITS: [(Duration, &str, Lot); 7] = [
    (at(9, 40), "The vicar", Lot::of(6, Piece::Teacup)),
    (at(10, 5), "The duchess", Lot::of(2, Piece::Teapot)),
    (at(11, 20), "A juggler", Lot::of(12, Piece::Plate)),
    (at(13, 30), "The duchess", Lot::of(2, Piece::Teapot)),
    (at(15, 2), "A tourist", Lot::of(1, Piece::Plate)),
    (at(16, 20), "A sheepish farmer", Lot::of(40, Piece::Teacup)),
    // After closing time: this visit ends with the scene, before it can happen.
    (at(17, 30), "A latecomer", Lot::of(1, Piece::Teacup)),
];

pub fn begin(messenger: &mut Messenger, scene: Id<Group>) {
    for (time, name, wants) in VISITS {
        let customer = messenger.register_in(scene, Customer { name, wants }, ());
        messenger.schedule(GoShopping, Timer::at(time).to(customer));
    }
}

#[derive(Message)]
struct GoShopping;

struct Customer {
    name: &'static str,
    wants: Lot,
}

#[handler]
impl OnGoShopping for Customer {
    fn _on_go_shopping(&mut self, _: &GoShopping, cx: &mut Context) {
        let (customer, lot) = (self.name, self.wants);
        if cx.state::<Shelf>().take(lot) {
            cx.broadcast(LotSold { customer, lot });
        } else {
            cx.broadcast(OutOfStock { customer, lot });
        }
        cx.remove(cx.id());
    }
}
