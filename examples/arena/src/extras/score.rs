//! Points for each kill, multiplied by a streak that ends when the warrior is hurt.

use std::time::Duration;

use glam::{Vec2, vec2};
use messenger::prelude::*;
use serde::{Deserialize, Serialize};

use crate::paint::{Color, OnPaint, Paint, layer};
use crate::rules::news::{BossDied, FightBegan, OnBossDied, OnFightBegan, OnOrcDied, OnWarriorHurt, OrcDied, WarriorHurt};
use crate::rules::{Breed, Countdown};
use crate::saving::{Loaded, OnLoaded, OnSaving, Saving};

const KILLS_FOR_A_STEP: u32 = 4;
const FLOAT: Duration = Duration::from_millis(900);

pub fn register(messenger: &mut Messenger) {
    messenger.register(Score::default(), All);
}

#[derive(Default, Serialize, Deserialize)]
struct Score {
    total: u32,
    streak: u32,
    #[serde(skip)]
    floating: Vec<(u32, Vec2, Countdown)>,
}

impl Score {
    fn multiplier(&self) -> u32 {
        1 + self.streak / KILLS_FOR_A_STEP
    }

    fn award(&mut self, worth: u32, at: Vec2, now: Duration) {
        let points = worth * self.multiplier();
        self.total += points;
        self.streak += 1;
        self.floating.retain(|(.., life)| life.is_running(now));
        self.floating.push((points, at, Countdown::new(now, FLOAT)));
    }
}

#[handler]
impl OnOrcDied for Score {
    fn _on_orc_died(&mut self, died: &OrcDied, cx: &mut Context) {
        self.award(if died.breed == Breed::Brute { 50 } else { 10 }, died.at, cx.now());
    }
}

#[handler]
impl OnBossDied for Score {
    fn _on_boss_died(&mut self, died: &BossDied, cx: &mut Context) {
        self.award(500, died.at, cx.now());
    }
}

#[handler]
impl OnWarriorHurt for Score {
    fn _on_warrior_hurt(&mut self, _: &WarriorHurt, _: &mut Context) {
        self.streak = 0;
    }
}

#[handler]
impl OnFightBegan for Score {
    fn _on_fight_began(&mut self, _: &FightBegan, _: &mut Context) {
        *self = Self::default();
    }
}

#[handler]
impl OnSaving for Score {
    fn _on_saving(&mut self, Saving(notes): &mut Saving, _: &mut Context) {
        notes.write("score", self);
    }
}

#[handler]
impl OnLoaded for Score {
    fn _on_loaded(&mut self, Loaded(notes): &Loaded, _: &mut Context) {
        *self = notes.read("score").unwrap_or_default();
    }
}

#[handler(priority = layer::HUD)]
impl OnPaint for Score {
    fn _on_paint(&mut self, paint: &mut Paint, cx: &mut Context) {
        for (points, at, life) in self.floating.iter().filter(|(.., life)| life.is_running(cx.now())) {
            let age = life.progress(cx.now());
            paint.title(*at - Vec2::Y * (20.0 + 36.0 * age), 32, format!("+{points}"), Color::GOLD.fade(3.0 - 3.0 * age));
        }
        paint.text(vec2(916.0, 40.0), 32, format!("{:06}", self.total), Color::WHITE);
        if self.multiplier() > 1 {
            paint.title(vec2(882.0, 40.0), 32, format!("x{}", self.multiplier()), Color::GOLD);
        }
    }
}
