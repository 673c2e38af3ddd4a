//! What lies between the player and the fight. It has a clock of its own, so it goes on while the fight is paused.
//!
//! All of it is transient, so a load or a rewind leaves it as it is. It changes the fight only by giving orders.

mod input;
mod log;
mod menu;
mod notices;
mod stick;

pub use input::{
    Chores, HoldRewind, Input, KeyPressed, KeyReleased, OnHoldRewind, OnKeyReleased, QuickLoad, QuickSave, WriteTape,
};
pub use notices::Notice;

use messenger::prelude::*;

pub const UI_CLOCK: &str = "ui";

pub(crate) fn register(messenger: &mut Messenger) {
    let (ui, clock) = (messenger.transient_group(), messenger.add_transient_clock(UI_CLOCK));
    messenger.set_clock(ui, clock);
    messenger.register_in(ui, stick::Stick::default(), All);
    messenger.register_in(ui, menu::Menu::default(), All);
    messenger.register_in(ui, log::Log::default(), All);
    messenger.register_in(ui, notices::Notices::default(), All);
    messenger.record(log::CAPACITY);
}
