//! The van. Its whole round is one task, which sleeps between calls.

use std::time::Duration;

use messenger::prelude::*;

use crate::china::{Lot, Piece, Shelf, Shop};
use crate::time::at;

#[derive(Message)]
#[message(category = Shop)]
pub struct LotDelivered {
    pub lot: Lot,
}

const ROUND: [(Duration, Lot); 4] = [
    (at(9, 10), Lot::of(600, Piece::Teacup)),
    (at(10, 30), Lot::of(400, Piece::Plate)),
    (at(13, 0), Lot::of(22, Piece::Teapot)),
    (at(16, 0), Lot::of(50, Piece::Teacup)),
];

pub fn begin(messenger: &mut Messenger, scene: Id<Group>) {
    messenger.with(scene, |_, cx| cx.spawn(drive));
}

async fn drive(task: Task) {
    for (due, lot) in ROUND {
        let now = task.run(|cx| cx.now()).await;
        task.sleep(due.saturating_sub(now)).await;
        task.run(|cx| unload(lot, cx)).await;
    }
}

fn unload(lot: Lot, cx: &mut Context) {
    cx.state::<Shelf>().put(lot);
    cx.broadcast(LotDelivered { lot });
}
