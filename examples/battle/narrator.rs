//! Prints the fight. The rules know nothing of it.

use messenger::prelude::*;

use crate::bomb::{Exploded, OnExploded, OnTicked, Ticked};
use crate::fighter::{Fighter, News, OnNews};
use crate::menu::{CursorBlinked, OnCursorBlinked, OnPauseChanged, PauseChanged};

pub struct Narrator;

fn say(cx: &Context, line: &str) {
    println!("{:4.1}s  {line}", cx.now().as_secs_f64());
}

/// A fighter who has just died can still be read.
fn name<'a>(cx: &'a Context, id: Option<ListenerId>) -> &'a str {
    id.and_then(|id| cx.get(id.typed::<Fighter>()?)).map_or("The bomb", |fighter| &fighter.name)
}

#[handler]
impl OnNews for Narrator {
    fn _on_news(&mut self, news: &News, cx: &mut Context) {
        let who = name(cx, cx.sender());
        let line = match *news {
            News::Wounded { by, verb, health } => format!("{} {verb} {who}, who has {health} left.", name(cx, by)),
            News::SwordBroke => format!("{who}'s sword breaks."),
            News::Stunned { foe } => format!("{who} stuns {}.", name(cx, Some(foe.into()))),
            News::Recovered => format!("{who} recovers."),
            News::Died => format!("{who} dies."),
            News::Won => format!("{who} wins."),
        };
        say(cx, &line);
    }
}

#[handler]
impl OnTicked for Narrator {
    fn _on_ticked(&mut self, tick: &Ticked, cx: &mut Context) {
        say(cx, &format!("The bomb ticks: {}.", tick.fuse));
    }
}

#[handler]
impl OnExploded for Narrator {
    fn _on_exploded(&mut self, _: &Exploded, cx: &mut Context) {
        say(cx, "The bomb explodes.");
    }
}

#[handler]
impl OnPauseChanged for Narrator {
    fn _on_pause_changed(&mut self, change: &PauseChanged, cx: &mut Context) {
        say(cx, if change.paused { "The menu opens, and the world stands still." } else { "The menu closes." });
    }
}

#[handler]
impl OnCursorBlinked for Narrator {
    fn _on_cursor_blinked(&mut self, _: &CursorBlinked, cx: &mut Context) {
        say(cx, "The menu's cursor blinks.");
    }
}
