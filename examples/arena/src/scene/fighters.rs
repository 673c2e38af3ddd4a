//! The warrior, the orcs, the boss and the bolts.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::time::Duration;

use glam::{Vec2, vec2};
use messenger::prelude::*;

use crate::paint::{Color, OnPaint, Paint, layer};
use crate::rules::{Action, Body, Bolt, Boss, Breed, Orc, Phase, Warrior};

#[listener(transient)]
pub struct Fighters;

#[handler(priority = layer::FIGHTERS)]
impl OnPaint for Fighters {
    fn _on_paint(&mut self, paint: &mut Paint, cx: &mut Context) {
        cx.iter::<Orc>().filter(|(_, it)| it.has_arrived()).for_each(|(_, it)| orc(paint, it));
        cx.iter::<Boss>().filter(|(_, it)| it.phase != Phase::Arriving).for_each(|(_, it)| boss(paint, it, cx.now()));
        cx.iter::<Warrior>().for_each(|(_, it)| warrior(paint, it, cx.now()));
        cx.iter::<Bolt>().for_each(|(_, it)| bolt(paint, it));
    }
}

/// A place on a body: so many radii ahead, and so many to the side.
fn on(body: &Body, facing: Vec2, ahead: f32, aside: f32) -> Vec2 {
    body.at + facing.rotate(vec2(ahead, aside)) * body.radius
}

fn figure(paint: &mut Paint, body: &Body, facing: Vec2, sides: u8, skin: Color) {
    let turn = facing.to_angle();
    paint.disc(body.at + vec2(2.0, 5.0), body.radius * 1.1, Color::hex(0).fade(0.35));
    paint.polygon(body.at, sides, body.radius * 1.1 + 2.0, turn, Color::NIGHT);
    paint.polygon(body.at, sides, body.radius * 1.1, turn, skin);
    paint.disc(body.at - body.radius * 0.2, body.radius * 0.55, Color::WHITE.fade(0.15));
}

fn orc_face(paint: &mut Paint, body: &Body, facing: Vec2, eyes: Color) {
    for side in [-1.0, 1.0] {
        paint.disc(on(body, facing, 0.35, 0.36 * side), body.radius * 0.17, eyes);
        let turn = facing.to_angle() + 0.2 * side;
        paint.polygon(on(body, facing, 0.95, 0.45 * side), 3, body.radius * 0.3, turn, Color::WHITE);
    }
}

fn orc(paint: &mut Paint, orc: &Orc) {
    let (sides, skin) = match orc.breed {
        Breed::Grunt => (24, Color::MOSS),
        Breed::Runner => (5, Color::hex(0xc5e84f)),
        Breed::Archer => (24, Color::hex(0x3fbf9f)),
        Breed::Brute => (8, Color::hex(0x3f8f4a)),
    };
    let (body, facing) = (&orc.body, orc.facing);
    figure(paint, body, facing, sides, if orc.action == Action::Staggered { Color::WHITE } else { skin });
    orc_face(paint, body, facing, if orc.action == Action::WindingUp { Color::BLOOD } else { Color::NIGHT });
    if orc.breed == Breed::Archer {
        let turn = facing.to_angle();
        paint.arc(body.at, [body.radius + 8.0, body.radius + 11.0], [turn - 1.0, turn + 1.0], Color::EMBER);
    }
    let health = orc.health as f32 / orc.breed.stats().health as f32;
    if health < 1.0 {
        let (corner, size) = (body.at - vec2(body.radius, body.radius + 12.0), vec2(body.radius * 2.0, 4.0));
        paint.rectangle(corner, size, Color::NIGHT);
        paint.rectangle(corner, size * vec2(health, 1.0), Color::BLOOD);
    }
}

fn boss(paint: &mut Paint, boss: &Boss, now: Duration) {
    let (body, spin) = (&boss.body, now.as_secs_f32());
    let (skin, eyes) = match boss.phase {
        Phase::Aiming | Phase::Charging => (Color::BLOOD, Color::GOLD),
        Phase::Dazed => (Color::SLATE, Color::MIST),
        _ => (Color::hex(0x8655d6), Color::GOLD),
    };
    paint.disc(body.at, body.radius * 1.7, skin.fade(0.12));
    for spike in 0..10u8 {
        let turn = spin + f32::from(spike) * TAU / 10.0;
        paint.polygon(body.at + Vec2::from_angle(turn) * body.radius * 1.15, 3, 11.0, turn, eyes);
    }
    figure(paint, body, boss.facing, 10, skin);
    orc_face(paint, body, boss.facing, eyes);
}

fn warrior(paint: &mut Paint, warrior: &Warrior, now: Duration) {
    let (body, facing) = (&warrior.body, warrior.facing);
    if !warrior.is_alive() {
        return figure(paint, body, facing, 24, Color::SLATE);
    }
    let is_blinking = warrior.mercy.is_running(now) && now.as_millis() % 160 < 80;
    let steel = if warrior.fury.is_running(now) { Color::GOLD } else { Color::WHITE };
    paint.disc(body.at, body.radius * 2.4, Color::SKY.fade(0.08));
    if warrior.fury.is_running(now) {
        paint.arc(body.at, [26.0, 29.0], [TAU * warrior.fury.progress(now), TAU], steel);
    }

    // The sword rests at his side, crosses in the first third of a swing, and comes back in the rest.
    let swing = warrior.swing.progress(now);
    let crossed = (swing * 3.0).min((1.0 - swing) * 1.5);
    let blade = facing.rotate(Vec2::from_angle(1.1 - crossed * 2.3));
    let guard = body.at + blade * 23.0;
    paint.line(body.at, body.at + blade * 54.0, 5.0, steel);
    paint.polygon(body.at + blade * 55.0, 3, 4.0, blade.to_angle(), steel);
    paint.line(guard - blade.perp() * 8.0, guard + blade.perp() * 8.0, 4.0, Color::GOLD);

    figure(paint, body, facing, 24, if is_blinking { Color::WHITE } else { Color::SKY });
    let turn = facing.to_angle();
    paint.arc(body.at, [7.0, 12.0], [turn - 0.9, turn + 0.9], Color::NIGHT);
    paint.arc(body.at, [19.0, 24.0], [turn - FRAC_PI_2 - 0.5, turn - FRAC_PI_2 + 0.8], Color::MIST);
}

fn bolt(paint: &mut Paint, bolt: &Bolt) {
    let (at, color) = (bolt.body.at, if bolt.is_returned { Color::SKY } else { Color::EMBER });
    paint.line(at, at - bolt.velocity * 0.1, 5.0, color.fade(0.3));
    paint.disc(at, 12.0, color.fade(0.18));
    paint.disc(at, bolt.body.radius, color);
    paint.disc(at, 3.0, Color::WHITE);
}
