//! Makes one direction of the keys that are held.

use std::collections::BTreeMap;

use glam::{Vec2, vec2};
use messenger::prelude::*;
use messenger::{OnRestored, Restored};

use super::input::{Hold, KeyReleased, OnHold, OnKeyReleased};
use crate::rules::orders::{OnSetPaused, SetPaused, Steer};

#[listener(transient)]
#[derive(Default)]
pub struct Stick {
    held: BTreeMap<String, Vec2>,
}

impl Stick {
    /// Steers by the keys that are held, unless the game already goes that way.
    fn steer(&self, cx: &mut Context) {
        let direction = self.held.values().sum();
        if cx.latest::<Steer>().map_or(Vec2::ZERO, |steer| steer.0) != direction {
            cx.broadcast(Steer(direction));
        }
    }
}

#[handler]
impl OnHold for Stick {
    fn _on_hold(&mut self, hold: &Hold, cx: &mut Context) {
        self.held.insert(hold.key.clone(), vec2(hold.x, hold.y));
        self.steer(cx);
    }
}

#[handler]
impl OnRestored for Stick {
    /// The game remembers the keys that were held then, which may not be those that are held now.
    fn _on_restored(&mut self, _: &Restored, cx: &mut Context) {
        self.steer(cx);
    }
}

#[handler]
impl OnSetPaused for Stick {
    /// A tape ends in a pause, and may have ended with a key down.
    fn _on_set_paused(&mut self, _: &SetPaused, cx: &mut Context) {
        self.steer(cx);
    }
}

#[handler]
impl OnKeyReleased for Stick {
    fn _on_key_released(&mut self, released: &KeyReleased, cx: &mut Context) {
        if self.held.remove(&released.key).is_some() {
            self.steer(cx);
        }
    }
}
