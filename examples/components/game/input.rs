//! Turns a key going down and up into one hit.

use std::collections::HashMap;
use std::time::Duration;

use messenger::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Category)]
pub struct Input;

/// A key was pressed and let go.
#[derive(Message, Serialize, Deserialize)]
#[message(category = Input, save)]
pub struct KeyHit {
    pub key: char,
    /// For how many seconds it was down.
    pub held: f32,
}

#[derive(Default)]
pub struct Keyboard {
    down_since: HashMap<char, Duration>,
}

impl Keyboard {
    pub fn press(&mut self, key: char, cx: &mut Context) {
        self.down_since.entry(key).or_insert(cx.now());
    }

    pub fn release(&mut self, key: char, cx: &mut Context) {
        if let Some(since) = self.down_since.remove(&key) {
            cx.broadcast(KeyHit { key, held: (cx.now() - since).as_secs_f32() });
        }
    }
}
