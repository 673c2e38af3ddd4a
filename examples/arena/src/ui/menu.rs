//! The pause menu. It is open while the main clock is paused, and moves by the clock of the UI.

use glam::vec2;
use messenger::prelude::*;

use super::input::{Confirm, Hold, OnConfirm, OnHold, OnTogglePause, QuickLoad, QuickSave, TogglePause};
use crate::paint::{Color, OnPaint, Paint, SCREEN, layer};
use crate::rules::news::{FightEnded, OnFightEnded};
use crate::rules::orders::{NewFight, SetPaused};
use crate::rules::{Fight, is_paused};

type Line = (&'static str, fn(&mut Context));

const LINES: [Line; 4] = [
    ("Fight", |cx| cx.broadcast(TogglePause)),
    ("Save", |cx| cx.broadcast(QuickSave)),
    ("Load", |cx| cx.broadcast(QuickLoad)),
    ("New fight", |cx| cx.broadcast(NewFight)),
];

const HELP: [&str; 3] = [
    "WASD move    SPACE swing    SHIFT dash    E slow motion    R rewind",
    "ESC menu    ENTER choose    F5 save    F9 load    F12 tape    TAB messages",
    "Swing at a bolt to send it back. Edit controls.toml, even now, to change the keys.",
];

#[listener(transient)]
#[derive(Default)]
pub struct Menu {
    marked: usize,
}

fn outcome(cx: &Context) -> Option<bool> {
    cx.iter::<Fight>().find_map(|(_, fight)| fight.won)
}

#[handler]
impl OnTogglePause for Menu {
    fn _on_toggle_pause(&mut self, _: &TogglePause, cx: &mut Context) {
        self.marked = if outcome(cx).is_some() { LINES.len() - 1 } else { 0 };
        cx.broadcast(SetPaused(!is_paused(cx)));
    }
}

#[handler]
impl OnHold for Menu {
    fn _on_hold(&mut self, hold: &Hold, cx: &mut Context) {
        if is_paused(cx) && hold.y != 0.0 {
            self.marked = (self.marked + if hold.y > 0.0 { 1 } else { LINES.len() - 1 }) % LINES.len();
        }
    }
}

#[handler]
impl OnConfirm for Menu {
    fn _on_confirm(&mut self, _: &Confirm, cx: &mut Context) {
        if is_paused(cx) {
            let (_, choose) = LINES[self.marked];
            choose(cx);
        }
    }
}

#[handler]
impl OnFightEnded for Menu {
    fn _on_fight_ended(&mut self, _: &FightEnded, _: &mut Context) {
        self.marked = LINES.len() - 1;
    }
}

#[handler(priority = layer::MENU)]
impl OnPaint for Menu {
    fn _on_paint(&mut self, paint: &mut Paint, cx: &mut Context) {
        if !is_paused(cx) {
            return;
        }
        let (title, color) = match outcome(cx) {
            None => ("ARENA", Color::SKY),
            Some(true) => ("VICTORY", Color::GOLD),
            Some(false) => ("DEFEAT", Color::BLOOD),
        };
        let (middle, pulse) = (SCREEN.x / 2.0, (cx.now().as_secs_f32() * 5.0).sin());
        paint.rectangle(vec2(0.0, 56.0), SCREEN, Color::NIGHT.fade(0.75));
        paint.rectangle(vec2(middle - 141.0, 245.0), vec2(282.0, 208.0), Color::SLATE);
        paint.rectangle(vec2(middle - 140.0, 246.0), vec2(280.0, 206.0), Color::STONE);
        paint.title(vec2(middle, 200.0), 128, title, color);
        for (row, (label, _)) in LINES.into_iter().enumerate() {
            let at = vec2(middle, 290.0 + 44.0 * row as f32);
            paint.title(at, 32, label, if row == self.marked { Color::WHITE } else { Color::MIST });
            if row == self.marked {
                paint.polygon(at + vec2(pulse * 5.0 - 100.0, -8.0), 3, 10.0, 0.0, color);
            }
        }
        for (row, help) in HELP.into_iter().enumerate() {
            paint.title(vec2(middle, 500.0 + 26.0 * row as f32), 16, help, Color::MIST);
        }
    }
}
