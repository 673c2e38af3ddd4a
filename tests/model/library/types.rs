//! The cast as real messages and listeners.

use std::rc::Rc;

use messenger::prelude::*;
use messenger::{Added, OnAdded, OnRemoved, Removed};

use super::Shared;
use super::nesting::Running;
use crate::cast::{Body, Kind};
use crate::program::Script;

#[derive(Category)]
pub struct Combat;

#[derive(Category)]
#[category(parent = Combat)]
pub struct Melee;

#[derive(Category)]
pub struct Shop;

macro_rules! saved {
    ($($message:item)*) => {$(
        #[derive(Clone, Message)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), message(save))]
        $message
    )*};
}

saved! {
    #[message(category = Combat)]
    pub struct Hit(pub Body);

    #[message(category = Shop, mutable)]
    pub struct Vote(pub Body);

    #[message(category = Shop, sticky)]
    pub struct Weather(pub Body);

    #[message(category = Melee, coalesce, max_age_ms = 5)]
    pub struct Move(pub Body);

    #[message(max_age_ms = 2)]
    pub struct Ping(pub Body);

    #[message(category = Melee, coalesce(overtake))]
    pub struct Aim(pub Body);

    #[message(category = Shop, coalesce(merge = merge))]
    pub struct Scroll(pub Body);

    #[message(category = Combat, by_type)]
    pub struct Pulse(pub Body);
}

fn merge(older: &mut Scroll, newer: Scroll) {
    older.0 = older.0.merged(newer.0);
}

#[derive(Clone, Message)]
#[message(category = Melee, transient)]
pub struct Stab(pub Body);

#[derive(Clone, Message)]
#[message(category = Combat, sticky, transient)]
pub struct Music(pub Body);

/// A message that code can hear.
pub trait Heard: Message + Clone {
    fn body(&self, shared: &Shared) -> Body;
}

macro_rules! heard {
    ($($sent:ident)*; $($life:ident)*) => {
        $(impl Heard for $sent {
            fn body(&self, _: &Shared) -> Body {
                self.0
            }
        })*

        $(impl Heard for $life<Orc> {
            fn body(&self, shared: &Shared) -> Body {
                Body { serial: shared.number(self.id) as u32, value: 0 }
            }
        })*
    };
}

heard!(Hit Stab Vote Weather Music Move Ping Aim Scroll Pulse; Added Removed);

/// What every actor holds.
pub struct Part {
    pub shared: Rc<Shared>,
    pub script: Script,
    pub handled: u32,
}

pub struct Orc(pub Part);
pub struct Elf(pub Part);
pub struct Bard(pub Part);

type Fallible = Result<(), &'static str>;

macro_rules! handlers {
    ($actor:ident: $($on:ident $method:ident $kind:ident $priority:literal,)*) => {
        $(#[handler(priority = $priority)]
        impl $on for $actor {
            fn $method(&mut self, message: &$kind, cx: &mut Context) -> Fallible {
                self.handle(cx, Kind::$kind, message.0)
            }
        })*

        #[handler]
        impl OnVote for $actor {
            fn _on_vote(&mut self, vote: &mut Vote, cx: &mut Context) -> Fallible {
                vote.0.value += 1;
                self.handle(cx, Kind::Vote, vote.0)
            }
        }

        impl $actor {
            fn handle(&mut self, cx: &mut Context, kind: Kind, body: Body) -> Fallible {
                let (shared, script) = (Rc::clone(&self.0.shared), self.0.script);
                self.0.handled += 1;
                if shared.handle(self, cx, script, kind, body) { Ok(()) } else { Err("as the script says") }
            }
        }

        impl Running for $actor {
            fn handled(&self) -> Option<u32> {
                Some(self.0.handled)
            }
        }
    };
}

handlers! {
    Orc: OnHit _on_hit Hit 0, OnStab _on_stab Stab 0, OnWeather _on_weather Weather 0, OnMusic _on_music Music 0,
    OnMove _on_move Move 0, OnPing _on_ping Ping 0, OnAim _on_aim Aim 0, OnScroll _on_scroll Scroll 0,
    OnPulse _on_pulse Pulse 0,
}

handlers! {
    Elf: OnHit _on_hit Hit 1, OnStab _on_stab Stab -1, OnWeather _on_weather Weather 1, OnMusic _on_music Music 0,
    OnMove _on_move Move 0, OnAim _on_aim Aim 0, OnScroll _on_scroll Scroll 0, OnPulse _on_pulse Pulse 0,
}

handlers! {
    Bard: OnHit _on_hit Hit 0, OnPulse _on_pulse Pulse 0,
}

#[handler]
impl OnAdded<Orc> for Bard {
    fn _on_added(&mut self, added: &Added<Orc>, cx: &mut Context) -> Fallible {
        self.sing(cx, Kind::Added, added.id)
    }
}

#[handler]
impl OnRemoved<Orc> for Bard {
    fn _on_removed(&mut self, removed: &Removed<Orc>, cx: &mut Context) -> Fallible {
        self.sing(cx, Kind::Removed, removed.id)
    }
}

impl Bard {
    /// The value says whether the orc is readable.
    fn sing(&mut self, cx: &mut Context, kind: Kind, orc: Id<Orc>) -> Fallible {
        let body = Body { serial: self.0.shared.number(orc) as u32, value: cx.get(orc).is_some().into() };
        self.handle(cx, kind, body)
    }
}
