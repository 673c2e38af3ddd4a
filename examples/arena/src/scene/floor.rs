//! The floor, and what lies on it: loot, and warnings of where the next attacks will land.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use messenger::prelude::*;

use super::progress;
use crate::paint::{Color, OnPaint, Paint, layer};
use crate::rules::{Action, Boss, Breed, FLOOR_MAX, FLOOR_MIN, Loot, Orc, Phase, Pickup};

#[listener(transient)]
pub struct Floor;

#[handler(priority = layer::FLOOR)]
impl OnPaint for Floor {
    fn _on_paint(&mut self, paint: &mut Paint, cx: &mut Context) {
        flagstones(paint, cx.clock(ClockId::MAIN).speed() < 1.0);
        for (id, orc) in cx.iter::<Orc>() {
            match orc.action {
                Action::Arriving => portal(paint, orc.body.at, orc.body.radius, progress(id, cx)),
                Action::WindingUp => warning(paint, orc, progress(id, cx)),
                _ => {}
            }
        }
        for (_, boss) in cx.iter::<Boss>() {
            let (at, progress) = (boss.body.at, boss.progress(cx));
            match boss.phase {
                Phase::Arriving => portal(paint, at, boss.body.radius, progress),
                Phase::Aiming => lane(paint, at, boss.facing, boss.body.radius * 2.0, progress),
                _ => {}
            }
        }
        for (id, pickup) in cx.iter::<Pickup>() {
            loot(paint, pickup, progress(id, cx));
        }
    }
}

fn flagstones(paint: &mut Paint, is_slowed: bool) {
    const GRID: (u8, u8) = (16, 9);
    let (size, middle) = (FLOOR_MAX - FLOOR_MIN, (FLOOR_MIN + FLOOR_MAX) / 2.0);
    let (stone, trim) = if is_slowed { (Color::hex(0x142c45), Color::SKY) } else { (Color::STONE, Color::SLATE) };
    paint.rectangle(FLOOR_MIN - 4.0, size + 8.0, trim);
    paint.rectangle(FLOOR_MIN, size, Color::NIGHT);
    let tile = size / vec2(GRID.0.into(), GRID.1.into());
    for (column, row) in (0..GRID.0).flat_map(|column| (0..GRID.1).map(move |row| (column, row))) {
        let corner = FLOOR_MIN + tile * vec2(column.into(), row.into());
        let light = 1.1 - (corner + tile / 2.0).distance(middle) / 900.0 - f32::from((column + row) % 2) * 0.12;
        paint.rectangle(corner + 1.0, tile - 2.0, stone.fade(light));
    }
    paint.ring(middle, 150.0, 3.0, trim.fade(0.35));
    paint.ring(middle, 162.0, 1.0, trim.fade(0.35));
}

fn portal(paint: &mut Paint, at: Vec2, radius: f32, progress: f32) {
    paint.disc(at, radius * progress, Color::VIOLET.fade(0.5));
    for third in [0.0, 1.0, 2.0] {
        let (start, radius) = (progress * 6.0 + third * TAU / 3.0, radius * (2.2 - progress));
        paint.arc(at, [radius, radius + 3.0], [start, start + 1.3], Color::VIOLET.fade(progress + 0.2));
    }
}

fn warning(paint: &mut Paint, orc: &Orc, progress: f32) {
    let sweep = orc.sweep();
    if orc.breed == Breed::Archer {
        return lane(paint, sweep.from, sweep.facing, 3.0, progress);
    }
    let angles = [-sweep.spread, sweep.spread].map(|side| sweep.facing.to_angle() + side);
    paint.arc(sweep.from, [0.0, sweep.reach], angles, Color::BLOOD.fade(0.12));
    paint.arc(sweep.from, [0.0, sweep.reach * progress], angles, Color::BLOOD.fade(0.28));
    paint.arc(sweep.from, [sweep.reach - 2.0, sweep.reach], angles, Color::BLOOD.fade(0.7));
}

/// A strip from `from` to the wall.
fn lane(paint: &mut Paint, from: Vec2, facing: Vec2, width: f32, progress: f32) {
    let walls = Vec2::select(facing.cmpgt(Vec2::ZERO), FLOOR_MAX, FLOOR_MIN);
    let span = facing * ((walls - from) / facing).abs().min_element();
    paint.line(from, from + span, width, Color::BLOOD.fade(0.14));
    paint.line(from, from + span * progress, width, Color::BLOOD.fade(0.25));
}

fn loot(paint: &mut Paint, pickup: &Pickup, age: f32) {
    let at = pickup.body.at + Vec2::Y * (age * 40.0).sin() * 2.5;
    let color = match pickup.loot {
        Loot::Heart => Color::BLOOD,
        Loot::Fury => Color::GOLD,
        Loot::Bomb => Color::EMBER,
    };
    paint.disc(pickup.body.at, 20.0, color.fade(0.14));
    paint.arc(pickup.body.at, [20.0, 22.0], [TAU * (age - 0.25), TAU * 0.75], color.fade(0.7));
    match pickup.loot {
        Loot::Heart => paint.heart(at + Vec2::Y, 9.0, color),
        Loot::Fury => {
            paint.polygon(at, 3, 13.0, age * 12.0, color);
            paint.polygon(at, 3, 13.0, age * 12.0 + TAU / 2.0, color);
        }
        Loot::Bomb => {
            paint.line(at, at + vec2(9.0, -12.0), 3.0, Color::WHITE);
            paint.disc(at, 10.0, color);
        }
    }
}
