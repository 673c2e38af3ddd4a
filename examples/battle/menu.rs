//! The pause menu. It stops the main clock, and its own timers go on because it has another.

use std::time::Duration;

use messenger::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Category)]
pub struct Ui;

#[derive(Message, Serialize, Deserialize)]
#[message(category = Ui, save)]
pub struct MenuOpened;

#[derive(Message, Serialize, Deserialize)]
#[message(category = Ui, save)]
pub struct CursorBlinked;

#[derive(Message, Serialize, Deserialize)]
#[message(category = Ui, save)]
pub struct MenuClosed;

#[derive(Message)]
#[message(category = Ui)]
pub struct PauseChanged {
    pub paused: bool,
}

pub struct Menu;

#[handler]
impl OnMenuOpened for Menu {
    fn _on_menu_opened(&mut self, _: &MenuOpened, cx: &mut Context) {
        cx.clock_mut(ClockId::MAIN).pause();
        cx.broadcast(PauseChanged { paused: true });
        cx.schedule(CursorBlinked, Timer::every(Duration::from_millis(600)));
        // Stands in for the player, who chooses to go on.
        cx.schedule(MenuClosed, Timer::after(Duration::from_millis(1500)).to(cx.id()));
    }
}

#[handler]
impl OnMenuClosed for Menu {
    fn _on_menu_closed(&mut self, _: &MenuClosed, cx: &mut Context) {
        cx.cancel(Timers::of(cx.id()));
        cx.clock_mut(ClockId::MAIN).resume();
        cx.broadcast(PauseChanged { paused: false });
    }
}
