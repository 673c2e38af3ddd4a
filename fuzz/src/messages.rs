//! Messages that between them have every option, and every shape that serde knows.

use std::collections::BTreeMap;

use messenger::prelude::*;
use serde::{Deserialize, Serialize};

use crate::game::Fighter;

/// The category that the bridge imports.
#[derive(Category)]
#[category(alias = "fight")]
pub struct Combat;

#[derive(Debug, Message, Serialize, Deserialize)]
#[message(category = Combat, save, alias = "old.hit")]
pub struct Hit {
    pub damage: u32,
    pub speed: f32,
    pub key: char,
    pub note: String,
}

#[derive(Debug, Message, Serialize, Deserialize)]
#[message(category = Combat, save, mutable, coalesce)]
pub struct Hurt {
    pub damage: u8,
    #[serde(default)]
    pub fatal: bool,
}

#[derive(Debug, Message, Serialize, Deserialize)]
#[message(category = Combat, save, max_age_ms = 100)]
pub struct Taunt {
    pub whom: ListenerId,
    pub backer: Option<Id<Fighter>>,
}

#[derive(Debug, Message, Serialize, Deserialize)]
#[message(category = Combat, save)]
pub struct Loot {
    pub gold: u128,
    pub at: (i64, f64),
    pub items: Vec<Item>,
    pub prices: BTreeMap<String, Option<i16>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Item {
    Key,
    Coins(u64),
    Bag { inside: Vec<Item> },
}

#[derive(Debug, Message, Serialize, Deserialize)]
#[message(category = Combat, save)]
#[serde(tag = "order")]
pub enum Order {
    Halt,
    March { steps: u16 },
}

/// Serde buffers all of it.
#[derive(Debug, Default, Message, Serialize, Deserialize)]
#[message(category = Combat, save)]
pub struct Equip {
    #[serde(flatten)]
    pub gear: Gear,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Gear {
    #[serde(alias = "damage")]
    pub edge: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed: Option<f32>,
    #[serde(skip)]
    pub secret: u8,
    pub order: Option<Order>,
    pub spare: Option<Box<Equip>>,
}

#[derive(Debug, Message, Serialize, Deserialize)]
#[message(save, sticky)]
pub struct Weather(pub i32);

#[derive(Debug, Message, Serialize, Deserialize)]
#[message(save)]
pub struct Tick;

#[derive(Debug, Message)]
#[message(category = Combat, transient)]
pub struct Spark;
