//! The messages and listeners that these tests share.

use std::time::Duration;

use messenger::prelude::*;
use messenger::{History, ListenerName};

pub const SECOND: Duration = Duration::from_secs(1);

#[derive(Category)]
pub struct Combat;

#[derive(Category)]
#[category(parent = Combat)]
pub struct Melee;

/// A blow has landed.
///
/// More about blows.
#[derive(Message, Clone, Debug, PartialEq)]
#[message(category = Melee)]
pub struct Hit(pub u32);

#[derive(Message, Clone, Debug, PartialEq)]
#[message(category = Combat)]
pub struct Died;

/// It has no `Debug`.
#[derive(Message, Clone)]
pub struct Ping;

#[derive(Message, Clone, Debug, PartialEq)]
#[message(sticky)]
pub struct Weather(pub &'static str);

/// Dies of a hit of 10 or more, and takes its object with it.
pub struct Orc;

#[handler]
impl OnHit for Orc {
    fn _on_hit(&mut self, hit: &Hit, cx: &mut Context) {
        if hit.0 >= 10 {
            cx.broadcast(Died);
            cx.remove(cx.owner(cx.id()).unwrap_or(cx.id()));
        }
    }
}

/// Stops a hit of 1.
pub struct Shield;

#[handler(priority = 10)]
impl OnHit for Shield {
    fn _on_hit(&mut self, hit: &Hit, cx: &mut Context) {
        if hit.0 == 1 {
            cx.stop();
        }
    }
}

pub struct Sound;

#[handler]
impl OnHit for Sound {
    fn _on_hit(&mut self, _: &Hit, _: &mut Context) {}
}

#[handler]
impl OnDied for Sound {
    fn _on_died(&mut self, _: &Died, _: &mut Context) {}
}

#[handler]
impl OnWeather for Sound {
    fn _on_weather(&mut self, _: &Weather, _: &mut Context) {}
}

/// Runs a closure for each `Ping`.
pub struct Script(Box<dyn FnMut(&mut Context)>);

impl Script {
    pub fn new(script: impl FnMut(&mut Context) + 'static) -> Self {
        Self(Box::new(script))
    }
}

#[handler]
impl OnPing for Script {
    fn _on_ping(&mut self, _: &Ping, cx: &mut Context) {
        (self.0)(cx);
    }
}

pub fn recording() -> Messenger {
    let mut messenger = Messenger::new();
    messenger.record(100);
    messenger
}

pub fn keyed_group(messenger: &mut Messenger, key: &str) -> Id<Group> {
    let group = messenger.group();
    messenger.set_key(group, key).unwrap();
    group
}

pub fn messages(history: &History) -> Vec<&'static str> {
    history.iter().map(|entry| entry.message).collect()
}

pub fn printed<'a>(names: impl IntoIterator<Item = &'a ListenerName>) -> Vec<String> {
    names.into_iter().map(ListenerName::to_string).collect()
}
