//! Sparks, slashes, shock waves and a shaking screen.
//!
//! Each is drawn from its age on the main clock. So nothing here is updated, and it all pauses and slows with the fight.

use std::f32::consts::TAU;
use std::time::Duration;

use fastrand::Rng;
use glam::Vec2;
use messenger::Restored;
use messenger::prelude::*;

use crate::paint::{Color, OnPaint, Paint, Screen, layer};
use crate::rules::news::{
    BoltReturned, BossCrashed, BossDied, Collected, Dashed, EnemyHurt, OrcDied, Swung, WarriorHurt,
};
use crate::rules::{Countdown, Loot, Sweep};

pub fn register(messenger: &mut Messenger) {
    use Effect::{Burst, Shake, Slash, Streak, Wave};

    let me = messenger.register(Particles::default(), Screen);
    let wires = [
        show(me, |Swung(sweep)| [Slash(*sweep)]),
        show(me, |it: &Dashed| [Streak(it.from, it.towards)]),
        show(me, |it: &EnemyHurt| [Burst(it.at, 7, Color::WHITE), Shake(2.0)]),
        show(me, |it: &OrcDied| [Burst(it.at, 22, Color::MOSS), Wave(it.at, 44.0, Color::MOSS)]),
        show(me, |it: &WarriorHurt| [Burst(it.at, 30, Color::BLOOD), Wave(it.at, 90.0, Color::BLOOD), Shake(10.0)]),
        show(me, |it: &BoltReturned| [Burst(it.at, 8, Color::SKY)]),
        show(me, |it: &BossCrashed| [Burst(it.at, 40, Color::MIST), Shake(14.0)]),
        show(me, |it: &BossDied| [Burst(it.at, 160, Color::VIOLET), Wave(it.at, 900.0, Color::GOLD), Shake(20.0)]),
        show(me, |it: &Collected| match it.loot {
            Loot::Heart => [Wave(it.at, 60.0, Color::BLOOD), Shake(0.0)],
            Loot::Fury => [Wave(it.at, 115.0, Color::GOLD), Shake(3.0)],
            Loot::Bomb => [Wave(it.at, Loot::BOMB_REACH, Color::EMBER), Shake(12.0)],
        }),
        Wire::on::<Restored>().transient().call(me, |particles, _, _| particles.living.clear()),
    ];
    for wire in wires {
        messenger.connect(wire);
    }
}

/// A wire that starts some effects for each `M`.
fn show<M: Message, const N: usize>(me: Id<Particles>, effects: fn(&M) -> [Effect; N]) -> Wire {
    Wire::on::<M>().transient().map(effects).call(me, |particles, effects, cx| {
        particles.living.retain(|(_, life)| life.is_running(cx.now()));
        particles.living.extend(effects.map(|effect| (effect, Countdown::new(cx.now(), effect.length()))));
    })
}

#[listener(transient)]
#[derive(Default)]
struct Particles {
    living: Vec<(Effect, Countdown)>,
}

#[derive(Clone, Copy)]
enum Effect {
    /// So many sparks.
    Burst(Vec2, u8, Color),
    /// A ring that grows to this radius.
    Wave(Vec2, f32, Color),
    Slash(Sweep),
    /// From a place, in a direction.
    Streak(Vec2, Vec2),
    /// By so many pixels.
    Shake(f32),
}

impl Effect {
    fn length(self) -> Duration {
        Duration::from_millis(match self {
            Self::Burst(..) => 600,
            Self::Wave(..) => 420,
            Self::Slash(_) | Self::Streak(..) | Self::Shake(_) => 260,
        })
    }

    /// `age` runs from 0 to 1.
    fn paint(self, paint: &mut Paint, age: f32) {
        let (left, eased) = (1.0 - age, 1.0 - (1.0 - age).powi(3));
        match self {
            Self::Burst(at, sparks, color) => {
                // The same seed gives the same sparks in every frame.
                let mut dice = Rng::with_seed(at.element_sum().to_bits().into());
                for _ in 0..sparks {
                    let flight = Vec2::from_angle(dice.f32() * TAU) * (0.2 + dice.f32()) * f32::from(sparks).sqrt();
                    paint.polygon(at + flight * 16.0 * eased, 4, (2.0 + 4.0 * dice.f32()) * left, age * 5.0, color);
                }
            }
            Self::Wave(at, radius, color) => {
                paint.disc(at, radius * eased, color.fade(left * 0.15));
                paint.ring(at, radius * eased, 6.0 * left, color.fade(left));
            }
            Self::Slash(Sweep { from, facing, reach, spread }) => {
                for (width, share) in [(0.55, 1.0), (0.25, 0.8), (0.08, 0.95)] {
                    let angles = [-spread, spread].map(|side| facing.to_angle() + side * share);
                    paint.arc(from, [reach * (1.0 - width * left), reach], angles, Color::WHITE.fade(left * 0.35));
                }
            }
            Self::Streak(from, towards) => {
                for ghost in (0..6u8).map(|ghost| f32::from(ghost) / 6.0).filter(|&ghost| ghost < age * 1.5) {
                    paint.disc(from + towards * 150.0 * ghost, 15.0, Color::SKY.fade(left * (0.2 + ghost * 0.4)));
                }
            }
            Self::Shake(pixels) => {
                let offset = Vec2::from_angle(age * 40.0) * pixels * left;
                paint.shapes.iter_mut().for_each(|shape| shape.at += offset);
            }
        }
    }
}

#[handler(priority = layer::EFFECTS)]
impl OnPaint for Particles {
    fn _on_paint(&mut self, paint: &mut Paint, cx: &mut Context) {
        for (effect, life) in self.living.iter().filter(|(_, life)| life.is_running(cx.now())) {
            effect.paint(paint, life.progress(cx.now()));
        }
    }
}
