//! Legs, which walk when they are told to.

use messenger::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Category)]
pub struct Movement;

/// Takes one stride.
#[derive(Message, Serialize, Deserialize)]
#[message(category = Movement, save)]
pub struct Walk {
    pub speed: f32,
}

/// Stops the legs for good.
#[derive(Message, Serialize, Deserialize)]
#[message(category = Movement, save)]
pub struct Collapse;

/// The legs have taken a stride.
#[derive(Message)]
#[message(category = Movement)]
pub struct Moved {
    pub position: f32,
}

#[derive(Default)]
pub struct Legs {
    position: f32,
    collapsed: bool,
}

#[handler]
impl OnWalk for Legs {
    fn _on_walk(&mut self, walk: &Walk, cx: &mut Context) {
        if !self.collapsed {
            self.position += walk.speed;
            cx.broadcast(Moved { position: self.position });
        }
    }
}

#[handler]
impl OnCollapse for Legs {
    fn _on_collapse(&mut self, _: &Collapse, _: &mut Context) {
        self.collapsed = true;
    }
}
