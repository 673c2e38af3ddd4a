//! Stands in for the sound card.

use messenger::prelude::*;
use messenger::{Lifecycle, OnRetracted, Retracted};

use crate::rules::{OnSound, Sound};

#[listener(transient)]
#[derive(Default)]
pub struct Speaker {
    pub played: Vec<Sound>,
    /// How many turned out not to have happened. A real game might fade them out.
    pub retracted: usize,
}

impl Speaker {
    pub fn add_to(messenger: &mut Messenger) -> Id<Self> {
        messenger.register(Self::default(), (General, Lifecycle))
    }
}

#[handler]
impl OnSound for Speaker {
    fn _on_sound(&mut self, &sound: &Sound, _: &mut Context) {
        self.played.push(sound);
    }
}

#[handler]
impl OnRetracted for Speaker {
    fn _on_retracted(&mut self, _: &Retracted, _: &mut Context) {
        self.retracted += 1;
    }
}
