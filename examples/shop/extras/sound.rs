//! Sound effects, as near as a terminal comes to them.

use std::time::Duration;

use messenger::prelude::*;

use crate::rules::{breakages::*, customers::*, deliveries::*};

#[derive(Default)]
pub struct Sound {
    last_smash: Option<Duration>,
}

fn play(sound: &str) {
    println!("         ♪ {sound}");
}

#[handler]
impl OnLotDelivered for Sound {
    fn _on_lot_delivered(&mut self, _: &LotDelivered, _: &mut Context) {
        play("toot toot");
    }
}

#[handler]
impl OnLotSold for Sound {
    fn _on_lot_sold(&mut self, _: &LotSold, _: &mut Context) {
        play("ka-ching");
    }
}

#[handler]
impl OnShelfCollapsed for Sound {
    fn _on_shelf_collapsed(&mut self, _: &ShelfCollapsed, _: &mut Context) {
        play("creeeeak");
    }
}

#[handler]
impl OnPieceBroken for Sound {
    fn _on_piece_broken(&mut self, breakage: &PieceBroken, cx: &mut Context) {
        // One sound a frame, however much breaks in it.
        if self.last_smash != Some(cx.now()) {
            self.last_smash = Some(cx.now());
            play(match breakage.culprit {
                Culprit::Cat => "tinkle",
                Culprit::Bull => "CRASH",
            });
        }
    }
}
