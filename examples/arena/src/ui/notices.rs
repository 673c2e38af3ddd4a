//! A few lines at the foot of the screen, which fade.

use std::fmt::Display;
use std::time::Duration;

use glam::vec2;
use messenger::prelude::*;

use crate::paint::{Color, OnPaint, Paint, SCREEN, Screen, layer};

const COLUMNS: usize = 138;
const MOST_LINES: usize = 12;

/// Something to tell the player. It replaces the last.
#[derive(Message, Debug)]
#[message(category = Screen, transient)]
pub struct Notice {
    text: String,
    is_problem: bool,
}

impl Notice {
    pub fn success(text: impl Display) -> Self {
        Self { text: text.to_string(), is_problem: false }
    }

    pub fn problem(text: impl Display) -> Self {
        Self { text: text.to_string(), is_problem: true }
    }
}

/// The notice has been up for long enough.
#[derive(Message, Debug)]
#[message(category = Screen)]
struct Dismiss;

#[listener(transient)]
#[derive(Default)]
pub struct Notices {
    showing: Option<Showing>,
}

struct Showing {
    lines: Vec<String>,
    color: Color,
    timer: TimerId,
}

#[handler]
impl OnNotice for Notices {
    fn _on_notice(&mut self, notice: &Notice, cx: &mut Context) {
        let (color, seconds) = if notice.is_problem { (Color::BLOOD, 10) } else { (Color::MOSS, 2) };
        let timer = cx.schedule(Dismiss, Timer::after(Duration::from_secs(seconds)).key("dismiss"));
        self.showing =
            Some(Showing { lines: notice.text.lines().flat_map(fold).take(MOST_LINES).collect(), color, timer });
    }
}

fn fold(line: &str) -> Vec<String> {
    line.chars().collect::<Vec<_>>().chunks(COLUMNS).map(String::from_iter).collect()
}

#[handler]
impl OnDismiss for Notices {
    fn _on_dismiss(&mut self, _: &Dismiss, _: &mut Context) {
        self.showing = None;
    }
}

#[handler(priority = layer::TOP)]
impl OnPaint for Notices {
    fn _on_paint(&mut self, paint: &mut Paint, cx: &mut Context) {
        let Some(Showing { lines, color, timer }) = &self.showing else { return };
        let strength = cx.timer(*timer).map_or(0.0, |timer| timer.remaining.as_secs_f32() * 3.0);
        let top = SCREEN.y - 6.0 - 18.0 * lines.len() as f32;
        paint.rectangle(vec2(0.0, top), SCREEN, Color::NIGHT.fade(strength));
        for (row, line) in lines.iter().enumerate() {
            paint.text(vec2(24.0, top + 16.0 + 18.0 * row as f32), 16, line, color.fade(strength));
        }
    }
}
