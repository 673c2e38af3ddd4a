//! All that a player, or a script, can tell the game. Each is a `save` message, so a tape can hold it and the controls
//! file can name it.

use glam::Vec2;
use messenger::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Category)]
pub struct Orders;

/// Walk this way, or stand still at zero. It is sticky, so a new fight's warrior follows the keys already held.
#[derive(Message, Clone, Debug, Serialize, Deserialize)]
#[message(category = Orders, save, sticky)]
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

/// Stop the fight, or let it go on.
#[derive(Message, Debug, Serialize, Deserialize)]
#[message(category = Orders, save)]
pub struct SetPaused(pub bool);

/// Begin again, with other luck.
#[derive(Message, Debug, Serialize, Deserialize)]
#[message(category = Orders, save)]
pub struct NewFight;
