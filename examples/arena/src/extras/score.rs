//! Points for each kill, multiplied by a streak that ends when the warrior is hurt.

use std::time::Duration;

use glam::{Vec2, vec2};
use messenger::prelude::*;
use messenger::{OnRestored, Restored};
use serde::{Deserialize, Serialize};

use crate::paint::{Color, OnPaint, Paint, layer};
use crate::rules::news::{BossDied, FightBegan, News, OnBossDied, OnFightBegan, OnOrcDied, OnWarriorHurt, OrcDied, WarriorHurt};
use crate::rules::{Breed, Countdown};

const KILLS_FOR_A_STEP: u32 = 4;
const FLOAT: Duration = Duration::from_millis(900);

pub fn register(messenger: &mut Messenger) {
    messenger.register(Score::default(), News);
    messenger.register(Scoreboard::default(), All);
}

/// Points were won at this place.
#[derive(Message, Debug)]
#[message(category = News)]
struct Scored {
    points: u32,
    at: Vec2,
}

/// The attribute is all it takes to be saved, rewound and taped. A save from before there was a score keeps the present one.
#[listener(save, old_saves = keep)]
#[derive(Clone, Default, Serialize, Deserialize)]
struct Score {
    total: u32,
    streak: u32,
}

#[listener(transient)]
#[derive(Default)]
struct Scoreboard {
    floating: Vec<(u32, Vec2, Countdown)>,
}

impl Score {
    fn multiplier(&self) -> u32 {
        1 + self.streak / KILLS_FOR_A_STEP
    }

    fn award(&mut self, worth: u32, at: Vec2, cx: &mut Context) {
        let points = worth * self.multiplier();
        self.total += points;
        self.streak += 1;
        cx.broadcast(Scored { points, at });
    }
}

#[handler]
impl OnOrcDied for Score {
    fn _on_orc_died(&mut self, died: &OrcDied, cx: &mut Context) {
        self.award(if died.breed == Breed::Brute { 50 } else { 10 }, died.at, cx);
    }
}

#[handler]
impl OnBossDied for Score {
    fn _on_boss_died(&mut self, died: &BossDied, cx: &mut Context) {
        self.award(500, died.at, cx);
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
impl OnScored for Scoreboard {
    fn _on_scored(&mut self, &Scored { points, at }: &Scored, cx: &mut Context) {
        self.floating.retain(|(.., life)| life.is_running(cx.now()));
        self.floating.push((points, at, Countdown::new(cx.now(), FLOAT)));
    }
}

#[handler]
impl OnRestored for Scoreboard {
    fn _on_restored(&mut self, _: &Restored, _: &mut Context) {
        self.floating.clear();
    }
}

#[handler(priority = layer::HUD)]
impl OnPaint for Scoreboard {
    fn _on_paint(&mut self, paint: &mut Paint, cx: &mut Context) {
        for (points, at, life) in self.floating.iter().filter(|(.., life)| life.is_running(cx.now())) {
            let age = life.progress(cx.now());
            paint.title(*at - Vec2::Y * (20.0 + 36.0 * age), 32, format!("+{points}"), Color::GOLD.fade(3.0 - 3.0 * age));
        }
        let Some(score) = cx.first::<Score>() else { return };
        paint.text(vec2(916.0, 40.0), 32, format!("{:06}", score.total), Color::WHITE);
        if score.multiplier() > 1 {
            paint.title(vec2(882.0, 40.0), 32, format!("x{}", score.multiplier()), Color::GOLD);
        }
    }
}
