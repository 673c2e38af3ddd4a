//! Drawing is a question that every listener may add to. The window shows the answer.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use messenger::prelude::*;

pub const SCREEN: Vec2 = vec2(1024.0, 640.0);

/// Priorities for handlers of [`Paint`]. Higher runs first, and so lies underneath.
pub mod layer {
    pub const FLOOR: i32 = 5;
    pub const FIGHTERS: i32 = 4;
    pub const EFFECTS: i32 = 3;
    pub const HUD: i32 = 2;
    pub const MENU: i32 = 1;
    pub const TOP: i32 = 0;
}

#[derive(Category)]
pub struct Screen;

/// Collects one frame's shapes, bottom first.
#[derive(Message, Default)]
#[message(category = Screen, mutable)]
pub struct Paint {
    pub shapes: Vec<Shape>,
}

#[derive(Debug)]
pub struct Shape {
    pub at: Vec2,
    pub form: Form,
    pub color: Color,
}

/// Angles are in radians.
#[derive(Debug)]
pub enum Form {
    Polygon { sides: u8, radius: f32, turn: f32 },
    Arc { inner: f32, outer: f32, start: f32, angle: f32 },
    Line { span: Vec2, width: f32 },
    Rectangle { size: Vec2 },
    Text { text: String, size: u16, is_centred: bool },
}

impl Paint {
    pub fn polygon(&mut self, at: Vec2, sides: u8, radius: f32, turn: f32, color: Color) {
        self.add(at, Form::Polygon { sides, radius, turn }, color);
    }

    pub fn disc(&mut self, at: Vec2, radius: f32, color: Color) {
        self.polygon(at, if radius < 8.0 { 10 } else { 32 }, radius, 0.0, color);
    }

    /// The part of a ring between two radii, and between two angles.
    pub fn arc(&mut self, at: Vec2, [inner, outer]: [f32; 2], [start, end]: [f32; 2], color: Color) {
        self.add(at, Form::Arc { inner, outer, start, angle: end - start }, color);
    }

    pub fn ring(&mut self, at: Vec2, radius: f32, width: f32, color: Color) {
        self.arc(at, [radius, radius + width], [0.0, TAU], color);
    }

    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, color: Color) {
        self.add(from, Form::Line { span: to - from, width }, color);
    }

    pub fn rectangle(&mut self, corner: Vec2, size: Vec2, color: Color) {
        self.add(corner, Form::Rectangle { size }, color);
    }

    pub fn heart(&mut self, at: Vec2, size: f32, color: Color) {
        self.polygon(at, 4, size, 0.0, color);
        for side in [-0.5, 0.5] {
            self.disc(at + vec2(side, -0.5) * size, size * 0.7, color);
        }
    }

    /// Text whose baseline starts at `at`. The font is crisp at multiples of 16.
    pub fn text(&mut self, at: Vec2, size: u16, text: impl Into<String>, color: Color) {
        self.add(at, Form::Text { text: text.into(), size, is_centred: false }, color);
    }

    /// Text whose baseline has its middle at `at`.
    pub fn title(&mut self, at: Vec2, size: u16, text: impl Into<String>, color: Color) {
        self.add(at, Form::Text { text: text.into(), size, is_centred: true }, color);
    }

    fn add(&mut self, at: Vec2, form: Form, color: Color) {
        self.shapes.push(Shape { at, form, color });
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Color {
    pub rgb: u32,
    pub alpha: f32,
}

impl Color {
    pub const NIGHT: Self = Self::hex(0x0d0e1a);
    pub const STONE: Self = Self::hex(0x1b1e33);
    pub const SLATE: Self = Self::hex(0x39406b);
    pub const MIST: Self = Self::hex(0x939bc7);
    pub const WHITE: Self = Self::hex(0xf4f4f8);
    pub const SKY: Self = Self::hex(0x4cc9f0);
    pub const GOLD: Self = Self::hex(0xffd166);
    pub const EMBER: Self = Self::hex(0xff8c42);
    pub const BLOOD: Self = Self::hex(0xff4d6d);
    pub const VIOLET: Self = Self::hex(0xb07cff);
    pub const MOSS: Self = Self::hex(0x6bcb5b);

    pub const fn hex(rgb: u32) -> Self {
        Self { rgb, alpha: 1.0 }
    }

    #[must_use]
    pub fn fade(self, share: f32) -> Self {
        Self { alpha: self.alpha * share.clamp(0.0, 1.0), ..self }
    }
}
