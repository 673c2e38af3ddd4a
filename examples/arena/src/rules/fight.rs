//! The fight as a whole: it sends in the waves, drops the loot, and says who won.

use std::time::Duration;

use fastrand::Rng;
use glam::{Vec2, vec2};
use messenger::prelude::*;
use serde::{Deserialize, Serialize};

use super::body::{CENTRE, FLOOR_MAX, FLOOR_MIN};
use super::bolt::Bolt;
use super::boss::Boss;
use super::combat::{Blow, Combat, OnShot, OnSummon, Shot, Summon, Sweep, Tick};
use super::kinds::{Breed, Loot, WAVES};
use super::news::{
    BossDied, FightBegan, FightEnded, News, OnBossDied, OnOrcDied, OnWarriorHurt, OrcDied, WarriorHurt, WaveBegan,
};
use super::orc::Orc;
use super::orders::Orders;
use super::pickup::Pickup;
use super::slow_motion::SlowMotion;
use super::warrior::Warrior;

const BETWEEN_WAVES: Duration = Duration::from_millis(1200);
const BETWEEN_ORCS: Duration = Duration::from_millis(450);
const CHANCE_OF_LOOT: f32 = 0.2;

/// The break is over.
#[derive(Message, Debug, Serialize, Deserialize)]
#[message(category = Combat, save)]
struct NextWave;

/// It is time for one more of this wave.
#[derive(Message, Debug, Serialize, Deserialize)]
#[message(category = Combat, save)]
struct NextOrc;

#[listener(save)]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fight {
    pub wave: usize,
    /// Whether the warrior won, once that is settled.
    pub won: Option<bool>,
    /// The rest of this wave, last first.
    to_come: Vec<Breed>,
    /// All the luck that the rules have.
    seed: u64,
}

impl Fight {
    pub(super) fn begin(seed: u64, cx: &mut Context) -> Id<Self> {
        let fight = cx.register(Self { seed, ..Self::default() }, (Combat, News));
        cx.register_in(fight, Warrior::new(), (Orders, Combat, News));
        cx.register_in(fight, SlowMotion::default(), Orders);
        SlowMotion::switch(false, cx);
        cx.schedule(Tick, Timer::every(Tick::PERIOD).owner(fight));
        cx.schedule(NextWave, Timer::after(BETWEEN_WAVES).owner(fight));
        cx.broadcast(FightBegan);
        fight
    }

    fn roll<T>(&mut self, roll: impl FnOnce(&mut Rng) -> T) -> T {
        let mut dice = Rng::with_seed(self.seed);
        let outcome = roll(&mut dice);
        self.seed = dice.get_seed();
        outcome
    }

    fn send_in(&mut self, breed: Breed, cx: &mut Context) {
        let warrior = Warrior::find(cx);
        let at = loop {
            let share = self.roll(|dice| vec2(dice.f32(), dice.f32())) * 0.9 + Vec2::splat(0.05);
            let at = FLOOR_MIN + (FLOOR_MAX - FLOOR_MIN) * share;
            let is_too_near = warrior.is_some_and(|warrior| warrior.at.distance(at) < 220.0);
            if !is_too_near {
                break at;
            }
        };
        Orc::spawn(breed, at, cx.id(), cx);
    }

    fn end(&mut self, won: bool, cx: &mut Context) {
        if self.won.is_none() {
            self.won = Some(won);
            cx.broadcast(FightEnded { won });
        }
    }
}

#[handler]
impl OnNextWave for Fight {
    fn _on_next_wave(&mut self, _: &NextWave, cx: &mut Context) {
        let orcs = WAVES.get(self.wave);
        self.wave += 1;
        cx.broadcast(WaveBegan { wave: self.wave, has_boss: orcs.is_none() });
        if let Some(orcs) = orcs {
            self.to_come = orcs.iter().rev().copied().collect();
            cx.schedule(NextOrc, Timer::every(BETWEEN_ORCS).times(orcs.len() as u32));
        } else {
            Boss::spawn(cx.id(), cx);
            for side in [-300.0, 300.0] {
                Pickup::spawn(Loot::Heart, CENTRE + Vec2::X * side, cx.id(), cx);
            }
        }
    }
}

#[handler]
impl OnNextOrc for Fight {
    fn _on_next_orc(&mut self, _: &NextOrc, cx: &mut Context) {
        if let Some(breed) = self.to_come.pop() {
            self.send_in(breed, cx);
        }
    }
}

#[handler]
impl OnSummon for Fight {
    fn _on_summon(&mut self, &Summon(breed): &Summon, cx: &mut Context) {
        if self.won.is_none() {
            self.send_in(breed, cx);
        }
    }
}

#[handler]
impl OnShot for Fight {
    fn _on_shot(&mut self, shot: &Shot, cx: &mut Context) {
        cx.register_in(cx.id(), Bolt::new(shot.from, shot.velocity), Combat);
    }
}

#[handler]
impl OnOrcDied for Fight {
    fn _on_orc_died(&mut self, died: &OrcDied, cx: &mut Context) {
        if let Some(loot) = self.roll(|dice| dice.choice(Loot::ALL).filter(|_| dice.f32() < CHANCE_OF_LOOT)) {
            Pickup::spawn(loot, died.at, cx.id(), cx);
        }
        if self.wave <= WAVES.len() && self.to_come.is_empty() && cx.iter::<Orc>().next().is_none() {
            // One blow may kill the last two. The key makes that one timer.
            cx.schedule(NextWave, Timer::after(BETWEEN_WAVES).key("wave"));
        }
    }
}

#[handler]
impl OnBossDied for Fight {
    fn _on_boss_died(&mut self, died: &BossDied, cx: &mut Context) {
        cx.broadcast(Blow { damage: 99, sweep: Sweep::circle(died.at, f32::INFINITY) });
        self.end(true, cx);
    }
}

#[handler]
impl OnWarriorHurt for Fight {
    fn _on_warrior_hurt(&mut self, hurt: &WarriorHurt, cx: &mut Context) {
        if hurt.health == 0 {
            self.end(false, cx);
        }
    }
}
