//! Draws the fight as it stands. It reads the rules' listeners, and keeps nothing of its own.

mod fighters;
mod floor;

use messenger::prelude::*;

use crate::paint::Screen;

pub fn register(messenger: &mut Messenger) {
    messenger.register(floor::Floor, Screen);
    messenger.register(fighters::Fighters, Screen);
}

/// How far a listener's timer has run, from 0 to 1.
fn progress(owner: impl Into<ListenerId>, cx: &Context) -> f32 {
    cx.timers(Timers::of(owner)).next().map_or(0.0, |timer| timer.progress)
}
