//! Makes one direction of the keys that are held.

use std::collections::BTreeMap;

use glam::{Vec2, vec2};
use messenger::prelude::*;

use super::input::{Hold, KeyReleased, OnHold, OnKeyReleased};
use crate::rules::orders::Steer;

#[derive(Default)]
pub struct Stick {
    held: BTreeMap<String, Vec2>,
}

impl Stick {
    fn steer(&self) -> Steer {
        Steer(self.held.values().sum())
    }
}

#[handler]
impl OnHold for Stick {
    fn _on_hold(&mut self, hold: &Hold, cx: &mut Context) {
        self.held.insert(hold.key.clone(), vec2(hold.x, hold.y));
        cx.broadcast(self.steer());
    }
}

#[handler]
impl OnKeyReleased for Stick {
    fn _on_key_released(&mut self, released: &KeyReleased, cx: &mut Context) {
        if self.held.remove(&released.key).is_some() {
            cx.broadcast(self.steer());
        }
    }
}
