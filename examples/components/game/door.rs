//! A door that takes two seconds to open, as a task and with no update function.

use std::time::Duration;

use messenger::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Category)]
#[category(name = "door")]
pub struct Doors;

/// Starts to open the door, unless it is open or opening.
#[derive(Message, Serialize, Deserialize)]
#[message(category = Doors, save)]
pub struct Open;

/// The door has swung further.
#[derive(Message)]
#[message(category = Doors)]
pub struct Swung {
    pub percent: u32,
}

#[derive(Default)]
pub struct Door {
    percent: u32,
}

impl Door {
    fn swing_to(&mut self, percent: u32, cx: &mut Context) {
        self.percent = percent;
        cx.broadcast(Swung { percent });
    }
}

#[handler]
impl OnOpen for Door {
    fn _on_open(&mut self, _: &Open, cx: &mut Context) {
        if self.percent == 100 {
            return;
        }
        let door = cx.me::<Self>();
        cx.spawn_as("opening", Overlap::Skip, async move |task| {
            for percent in [50, 100] {
                task.sleep(Duration::from_secs(1)).await;
                task.with(door, move |door, cx| door.swing_to(percent, cx)).await;
            }
        });
    }
}
