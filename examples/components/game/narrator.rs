//! Writes down what happens. It was added last, and no component changed for it.

use messenger::prelude::*;
use serde::{Deserialize, Serialize};

use super::door::{OnSwung, Swung};
use super::health::{Died, OnDied, OnWounded, Wounded};
use super::movement::{Moved, OnMoved};

#[derive(Category)]
#[category(name = "debug")]
pub struct Debugging;

/// A key has been offered to the legs.
#[derive(Message, Serialize, Deserialize)]
#[message(category = Debugging, save)]
pub struct KeySeen {
    pub used: bool,
}

#[derive(Default)]
pub struct Narrator {
    pub story: Vec<String>,
}

impl Narrator {
    fn tell(&mut self, event: &str, cx: &Context) {
        self.story.push(format!("{:5.2} s  {event}", cx.now().as_secs_f32()));
    }
}

#[handler]
impl OnKeySeen for Narrator {
    fn _on_key_seen(&mut self, key: &KeySeen, cx: &mut Context) {
        self.tell(if key.used { "the key went to the legs" } else { "the key was not for the legs" }, cx);
    }
}

#[handler]
impl OnMoved for Narrator {
    fn _on_moved(&mut self, moved: &Moved, cx: &mut Context) {
        self.tell(&format!("the player walks to {:.1}", moved.position), cx);
    }
}

#[handler]
impl OnSwung for Narrator {
    fn _on_swung(&mut self, swung: &Swung, cx: &mut Context) {
        self.tell(&format!("the door is {}% open", swung.percent), cx);
    }
}

#[handler]
impl OnWounded for Narrator {
    fn _on_wounded(&mut self, wounded: &Wounded, cx: &mut Context) {
        self.tell(&format!("the player is down to {} hit points", wounded.left), cx);
    }
}

#[handler]
impl OnDied for Narrator {
    fn _on_died(&mut self, _: &Died, cx: &mut Context) {
        self.tell("the player dies", cx);
    }
}
