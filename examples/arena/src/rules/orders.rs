//! What a player, or a script, can tell the warrior. Those marked `save` can be named in the controls file.

use glam::Vec2;
use messenger::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Category)]
pub struct Orders;

/// Walk this way, or stand still at zero. It is sticky, so a warrior who was just loaded follows the keys already held.
#[derive(Message, Debug)]
#[message(category = Orders, sticky)]
pub struct Steer(pub Vec2);

/// Swing the sword at the nearest enemy.
#[derive(Message, Debug, Serialize, Deserialize)]
#[message(category = Orders, save)]
pub struct Swing;

/// Leap forward, out of harm's way.
#[derive(Message, Debug, Serialize, Deserialize)]
#[message(category = Orders, save)]
pub struct Dash;

/// Slow the fight down for a moment.
#[derive(Message, Debug, Serialize, Deserialize)]
#[message(category = Orders, save)]
pub struct SlowTime;
