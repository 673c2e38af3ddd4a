//! Keys, and what `controls.toml` can turn them into besides the warrior's orders.

use messenger::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Category)]
pub struct Input;

/// A key went down.
#[derive(Message, Debug, Serialize, Deserialize)]
#[message(category = Input, save)]
pub struct KeyPressed {
    pub key: String,
}

/// A key came up.
#[derive(Message, Debug, Serialize, Deserialize)]
#[message(category = Input, save)]
pub struct KeyReleased {
    pub key: String,
}

/// Lean this way until the key comes up.
#[derive(Message, Debug, Serialize, Deserialize)]
#[message(category = Input, save)]
pub struct Hold {
    pub key: String,
    pub x: f32,
    pub y: f32,
}

/// Open or close the pause menu.
#[derive(Message, Debug, Serialize, Deserialize)]
#[message(category = Input, save)]
pub struct TogglePause;

/// Choose the marked line of the menu.
#[derive(Message, Debug, Serialize, Deserialize)]
#[message(category = Input, save)]
pub struct Confirm;

/// Show or hide the latest messages.
#[derive(Message, Debug, Serialize, Deserialize)]
#[message(category = Input, save)]
pub struct ToggleLog;

/// Run time backwards until the key comes up.
#[derive(Message, Debug, Serialize, Deserialize)]
#[message(category = Input, save)]
pub struct HoldRewind {
    pub key: String,
}

/// Work for the game loop.
#[derive(Category)]
pub struct Chores;

/// Write the game to its file.
#[derive(Message, Debug, Serialize, Deserialize)]
#[message(category = Chores, save)]
pub struct QuickSave;

/// Go back to the game in that file.
#[derive(Message, Debug, Serialize, Deserialize)]
#[message(category = Chores, save)]
pub struct QuickLoad;

/// Write the last minute to a file.
#[derive(Message, Debug, Serialize, Deserialize)]
#[message(category = Chores, save)]
pub struct WriteTape;
