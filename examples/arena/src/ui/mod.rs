//! What lies between the player and the fight. It has a clock of its own, so it goes on while the fight is paused.

mod input;
mod log;
mod menu;
mod notices;
mod stick;

pub use input::{Chores, KeyPressed, KeyReleased, NewFight, QuickLoad, QuickSave, TogglePause};
pub use notices::Notice;

use messenger::prelude::*;

use crate::rules::orders::Orders;

pub const UI_CLOCK: &str = "ui";

pub(crate) fn register(messenger: &mut Messenger) {
    let (ui, clock) = (messenger.group(), messenger.add_clock(UI_CLOCK));
    messenger.set_clock(ui, clock);
    messenger.register_in(ui, stick::Stick::default(), All);
    messenger.register_in(ui, menu::Menu::default(), All);
    messenger.register_in(ui, log::Log::default(), All);
    messenger.register_in(ui, notices::Notices::default(), All);
    messenger.tap(Orders, menu::hold_back);
    messenger.record(log::CAPACITY);
}
