//! The cast as real messages and listeners.

use std::rc::Rc;

use messenger::prelude::*;

use super::Shared;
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
}

#[derive(Clone, Message)]
#[message(category = Melee)]
pub struct Stab(pub Body);

#[derive(Clone, Message)]
#[message(category = Combat, sticky)]
pub struct Music(pub Body);

pub struct Orc(pub Rc<Shared>, pub Script);
pub struct Elf(pub Rc<Shared>, pub Script);

macro_rules! handlers {
    ($actor:ident: $($on:ident $method:ident $kind:ident $priority:literal,)*) => {
        $(#[handler(priority = $priority)]
        impl $on for $actor {
            fn $method(&mut self, message: &$kind, cx: &mut Context) {
                self.0.handle(cx, self.1, Kind::$kind, message.0);
            }
        })*

        #[handler]
        impl OnVote for $actor {
            fn _on_vote(&mut self, vote: &mut Vote, cx: &mut Context) {
                vote.0.value += 1;
                self.0.handle(cx, self.1, Kind::Vote, vote.0);
            }
        }
    };
}

handlers! {
    Orc: OnHit _on_hit Hit 0, OnStab _on_stab Stab 0, OnWeather _on_weather Weather 0, OnMusic _on_music Music 0,
    OnMove _on_move Move 0, OnPing _on_ping Ping 0,
}

handlers! {
    Elf: OnHit _on_hit Hit 1, OnStab _on_stab Stab -1, OnWeather _on_weather Weather 1, OnMusic _on_music Music 0,
    OnMove _on_move Move 0,
}

/// Evaluates an expression in which `$M` is the type of a [`Kind`], and also makes one from a [`Body`].
macro_rules! with_message {
    ($kind:expr, $M:ident => $body:expr) => {
        with_message!($kind, $M => $body, for Hit Stab Vote Weather Music Move Ping)
    };
    ($kind:expr, $M:ident => $body:expr, for $($name:ident)*) => {
        match $kind {
            $($crate::cast::Kind::$name => {
                use $crate::library::types::$name as $M;
                $body
            })*
            #[allow(unreachable_patterns, reason = "not every use lists every kind")]
            other => unreachable!("{other:?}"),
        }
    };
}

/// Evaluates an expression in which `$real` stands for a choice of categories.
macro_rules! with_categories {
    ($categories:expr, $real:ident => $body:expr) => {{
        use $crate::library::types::{Combat, Melee, Shop};
        with_categories!($categories, $real => $body, All messenger::All, Combat Combat, Melee Melee, Shop Shop,
            General messenger::General, MeleeAndShop (Melee, Shop), Nothing ())
    }};
    ($categories:expr, $real:ident => $body:expr, $($name:ident $value:expr),*) => {
        match $categories {
            $($crate::cast::Categories::$name => {
                let $real = $value;
                $body
            })*
        }
    };
}

/// Evaluates an expression in which `$typed` is the typed id of an actor. Any other listener gives `None`.
macro_rules! with_actor {
    ($id:expr, $typed:ident => $body:expr) => {
        match ($id.typed::<$crate::library::types::Orc>(), $id.typed::<$crate::library::types::Elf>()) {
            (Some($typed), _) => Some($body),
            (_, Some($typed)) => Some($body),
            _ => None,
        }
    };
}

pub(crate) use {with_actor, with_categories, with_message};
