//! A cat, who breaks one piece at a time, and a bull, who does not.

use messenger::prelude::*;

use crate::china::{Piece, Shelf, Shop};
use crate::time::{MINUTE, at};

#[derive(Message)]
#[message(category = Shop)]
pub struct PieceBroken {
    pub piece: Piece,
    pub culprit: Culprit,
}

#[derive(Message)]
#[message(category = Shop)]
pub struct ShelfCollapsed;

#[derive(Clone, Copy, PartialEq)]
pub enum Culprit {
    Cat,
    Bull,
}

pub fn begin(messenger: &mut Messenger, scene: Id<Group>) {
    let cat = messenger.register_in(scene, Cat, ());
    messenger.schedule(Mischief, Timer::at(at(11, 30)).to(cat));
    let bull = messenger.register_in(scene, Bull, ());
    messenger.schedule(Mischief, Timer::at(at(15, 0)).to(bull));
}

#[derive(Message)]
struct Mischief;

struct Cat;

#[handler]
impl OnMischief for Cat {
    fn _on_mischief(&mut self, _: &Mischief, cx: &mut Context) {
        if let Some(piece) = cx.state::<Shelf>().take_nearest() {
            cx.broadcast(PieceBroken { piece, culprit: Culprit::Cat });
        }
        let nap = 150 * MINUTE;
        cx.schedule(Mischief, Timer::after(nap).to(cx.id()));
    }
}

struct Bull;

#[handler]
impl OnMischief for Bull {
    fn _on_mischief(&mut self, _: &Mischief, cx: &mut Context) {
        cx.broadcast(ShelfCollapsed);
        // Too many for one frame, so they are queued: the game loop delivers as many as its budget allows.
        for piece in cx.state::<Shelf>().take_all() {
            cx.enqueue(PieceBroken { piece, culprit: Culprit::Bull });
        }
    }
}
