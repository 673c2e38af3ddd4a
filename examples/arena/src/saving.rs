//! How a listener gets into a saved game without the saving code knowing of it.

use std::collections::BTreeMap;

use messenger::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Category)]
pub struct Saves;

/// Asks every listener what it wants kept.
#[derive(Message, Default)]
#[message(category = Saves, mutable)]
pub struct Saving(pub Notes);

/// A saved game has replaced the fight.
#[derive(Message)]
#[message(category = Saves)]
pub struct Loaded(pub Notes);

/// Values by name. A save may lack one, or hold one that nobody reads, since features come and go.
#[derive(Default, Serialize, Deserialize)]
pub struct Notes(BTreeMap<String, String>);

impl Notes {
    pub fn write(&mut self, name: &str, value: &impl Serialize) {
        self.0.insert(name.to_owned(), ron::to_string(value).expect("notes are plain data"));
    }

    /// The value, unless it is missing or is no longer a `T`.
    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        ron::from_str(self.0.get(name)?).ok()
    }
}
