//! One message of each kind.

use messenger::prelude::*;

use super::Tracked;

#[derive(Category)]
pub struct Table;

#[derive(Category)]
pub struct Combat;

#[derive(Category)]
#[category(parent = Combat)]
pub struct Melee;

#[derive(Category)]
pub struct Sky;

#[derive(Message, Clone, Debug, PartialEq)]
#[message(category = Table)]
pub struct Ping(pub u32);

#[derive(Message, Clone, Debug, PartialEq)]
#[message(category = Table)]
pub struct Pong(pub u32);

#[derive(Message, Clone, Debug, PartialEq)]
#[message(category = Combat)]
pub struct Roar;

#[derive(Message, Clone, Debug, PartialEq)]
#[message(category = Melee)]
pub struct Stab;

#[derive(Message, Clone, Debug, PartialEq)]
#[message(category = Sky, sticky)]
pub struct Weather(pub u32);

#[derive(Message, Clone, Debug, PartialEq)]
#[message(category = Sky, sticky)]
pub struct Season(pub u32);

#[derive(Message, Clone, Debug, PartialEq)]
#[message(coalesce)]
pub struct Moved(pub u32);

#[derive(Message, Clone, Debug, PartialEq)]
#[message(max_age_ms = 250)]
pub struct Spark(pub u32);

/// Each probe that hears it adds one.
#[derive(Message, Clone, Debug, PartialEq)]
#[message(mutable)]
pub struct Vote(pub u32);

/// Neither `Clone` nor heard by a probe: it shows when a message is dropped.
#[derive(Message)]
pub struct Parcel(pub Tracked);
