//! The messages and listeners that the tests share.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use messenger::Snapshot;
use messenger::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Category)]
pub struct Combat;

#[derive(Debug, Message, Serialize, Deserialize)]
#[message(category = Combat, save)]
pub struct Stab(pub u32);

#[derive(Debug, Message, Serialize, Deserialize)]
#[message(category = Combat, save)]
pub struct Taunt {
    pub whom: ListenerId,
    pub backer: Option<Id<Fighter>>,
}

#[derive(Clone, Debug, Message, Serialize, Deserialize)]
#[message(save, coalesce)]
pub struct Moved(pub u32);

#[derive(Debug, Message, Serialize, Deserialize)]
#[message(save, max_age_ms = 100)]
pub struct Shout(pub u32);

#[derive(Debug, PartialEq, Message, Serialize, Deserialize)]
#[message(save, sticky)]
pub struct Weather(pub u32);

#[derive(Debug, PartialEq, Message, Serialize, Deserialize)]
#[message(save, sticky)]
pub struct Level(pub u32);

#[derive(Debug, Message)]
#[message(transient)]
pub struct Spark(#[expect(dead_code, reason = "read through `Debug`")] pub u32);

#[derive(Debug, PartialEq, Message)]
#[message(transient, sticky)]
pub struct Volume(pub u32);

/// What the fighters of one messenger have heard, in order.
#[derive(Clone, Default)]
pub struct Log(Rc<RefCell<Vec<String>>>);

impl Log {
    pub fn push(&self, line: String) {
        self.0.borrow_mut().push(line);
    }

    pub fn take(&self) -> Vec<String> {
        self.0.take()
    }
}

pub struct Fighter(pub Log);

pub fn name(cx: &Context, id: ListenerId) -> String {
    cx.path(id).unwrap_or_else(|| if cx.contains(id) { "unkeyed" } else { "stale" }.to_owned())
}

impl Fighter {
    /// Writes `orc: Stab(1) from warrior at 3s, 1s old`, leaving out no sender and no age.
    fn note(&self, what: String, cx: &Context) {
        let from = cx.sender().map(|sender| format!(" from {}", name(cx, sender))).unwrap_or_default();
        let age = if cx.age().is_zero() { String::new() } else { format!(", {:?} old", cx.age()) };
        self.0.push(format!("{}: {what}{from} at {:?}{age}", name(cx, cx.id()), cx.now()));
    }
}

macro_rules! notes {
    ($($on:ident $method:ident $message:ident;)*) => {$(
        #[handler]
        impl $on for Fighter {
            fn $method(&mut self, message: &$message, cx: &mut Context) {
                self.note(format!("{message:?}"), cx);
            }
        }
    )*};
}

notes! {
    OnStab _on_stab Stab;
    OnMoved _on_moved Moved;
    OnShout _on_shout Shout;
    OnWeather _on_weather Weather;
    OnLevel _on_level Level;
    OnSpark _on_spark Spark;
    OnVolume _on_volume Volume;
}

#[handler]
impl OnTaunt for Fighter {
    fn _on_taunt(&mut self, taunt: &Taunt, cx: &mut Context) {
        let backer = taunt.backer.map_or_else(|| "none".to_owned(), |backer| name(cx, backer.into()));
        self.note(format!("Taunt({}, {backer})", name(cx, taunt.whom)), cx);
    }
}

/// Shows the saved sticky values.
pub struct Hud(Fighter);

#[handler]
impl OnWeather for Hud {
    fn _on_weather(&mut self, weather: &Weather, cx: &mut Context) {
        self.0.note(format!("{weather:?}"), cx);
    }
}

#[handler]
impl OnLevel for Hud {
    fn _on_level(&mut self, level: &Level, cx: &mut Context) {
        self.0.note(format!("{level:?}"), cx);
    }
}

/// A messenger in which only the warrior hears broadcasts.
pub struct Arena {
    pub messenger: Messenger,
    pub log: Log,
    pub warrior: Id<Fighter>,
    pub orc: Id<Fighter>,
    /// The orc's: `orc/sword`.
    pub sword: Id<Fighter>,
}

impl Arena {
    pub fn new() -> Self {
        let (mut messenger, log) = (Messenger::new(), Log::default());
        let warrior = messenger.register(Fighter(log.clone()), All);
        let orc = messenger.register(Fighter(log.clone()), ());
        let sword = messenger.register_in(orc, Fighter(log.clone()), ());
        for (id, key) in [(warrior, "warrior"), (orc, "orc"), (sword, "sword")] {
            messenger.set_key(id, key).unwrap();
        }
        Self { messenger, log, warrior, orc, sword }
    }

    /// One with every kind of entry that a snapshot can hold.
    pub fn in_mid_fight() -> Self {
        let mut arena = Self::new();
        let Self { messenger, warrior, orc, sword, .. } = &mut arena;
        let (warrior, orc, sword) = (*warrior, *orc, *sword);
        let (slow, menu) = (messenger.add_clock("slow"), messenger.add_clock("menu"));
        messenger.clock_mut(slow).set_speed(0.333_333_333).unwrap();
        messenger.with(orc, |_, cx| {
            cx.broadcast(Weather(7));
            cx.schedule(Stab(1), Timer::after(secs(4)).to(warrior).key("swing"));
        });
        messenger.schedule(Stab(2), Timer::every(ms(900)).times(3).owner(sword));
        messenger.schedule(Stab(3), Timer::every(ms(400)).missed(Missed::Once).on(slow));
        let held = messenger.schedule(Stab(4), Timer::after(secs(2)).on(menu));
        messenger.schedule(Stab(5), Timer::after(Duration::MAX).key("doom"));
        messenger.schedule(Level(2), Timer::after(ms(3500)));
        messenger.enqueue(Stab(6));
        messenger.enqueue(Shout(1));
        messenger.enqueue_to(sword, Stab(7));
        messenger.process_within(Budget::messages(1));
        messenger.advance(ms(500));
        messenger.broadcast(Level(1));
        messenger.with(warrior, |_, cx| cx.enqueue(Moved(1)));
        messenger.advance(ms(500) + Duration::from_nanos(1));
        messenger.pause(held);
        messenger.clock_mut(menu).pause();
        let dead = messenger.group();
        messenger.remove(dead);
        messenger.schedule(Taunt { whom: dead.into(), backer: Some(sword) }, Timer::after(Duration::ZERO));
        messenger.schedule(Spark(1), Timer::after(secs(60)));
        arena.log.take();
        arena
    }

    pub fn restored(snapshot: &Snapshot) -> Self {
        let mut arena = Self::new();
        arena.messenger.restore(snapshot).unwrap();
        arena
    }

    /// Adds a transient listener.
    pub fn add_hud(&mut self) -> Id<Hud> {
        let screen = self.messenger.transient_group();
        let hud = self.messenger.register_in(screen, Hud(Fighter(self.log.clone())), All);
        self.messenger.set_key(hud, "hud").unwrap();
        hud
    }

    pub fn restored_with_hud(snapshot: &Snapshot) -> Self {
        let mut arena = Self::new();
        arena.add_hud();
        arena.messenger.restore(snapshot).unwrap();
        arena
    }

    /// The same game on another day.
    pub fn reloaded(&self) -> Self {
        Self::restored(&from_json(self.json()).unwrap())
    }

    pub fn json(&self) -> Value {
        serde_json::to_value(self.messenger.save().unwrap()).unwrap()
    }

    /// Processes the queue, advances, and gives all that has been heard.
    pub fn play(&mut self, time: Duration) -> Vec<String> {
        self.messenger.process();
        self.messenger.advance(time);
        self.log.take()
    }

    pub fn unkeyed(&mut self) -> Id<Fighter> {
        self.messenger.register(Fighter(self.log.clone()), ())
    }
}

pub const NOTHING: [&str; 0] = [];

pub fn from_json(json: Value) -> serde_json::Result<Snapshot> {
    serde_json::from_value(json)
}

pub fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

pub fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

#[track_caller]
pub fn assert_mentions(error: impl ToString, words: &[&str]) {
    let text = error.to_string();
    for word in words {
        assert!(text.contains(word), "no {word:?} in: {text}");
    }
}
