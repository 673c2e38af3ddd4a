//! The latest messages, each beneath its cause, from the messenger's own history.

use std::time::Duration;

use glam::vec2;
use messenger::prelude::*;
use messenger::{History, HistoryEntry};

use super::input::{OnToggleLog, ToggleLog};
use crate::paint::{Color, OnPaint, Paint, SCREEN, layer};

/// About ten seconds of play.
pub const CAPACITY: usize = 2000;

const ROWS: usize = 31;
const COLUMNS: usize = 56;
const WIDTH: f32 = 412.0;
const BETWEEN_READS: Duration = Duration::from_millis(200);

/// These come too often to read, so they are shown only as the cause of something else.
const ROUTINE: [&str; 7] = [
    "screen.paint",
    "combat.tick",
    "combat.recover",
    "combat.shot",
    "combat.aim",
    "input.key_released",
    "chores.check_controls",
];

#[listener(transient)]
#[derive(Default)]
pub struct Log {
    reader: Option<TaskId>,
    rows: Vec<Row>,
}

struct Row {
    number: u64,
    depth: usize,
    name: &'static str,
    detail: String,
}

impl Row {
    fn of(depth: usize, entry: &HistoryEntry) -> Self {
        let fields = entry.payload.as_deref().and_then(|payload| payload.split_once(" { "));
        let field = fields.and_then(|(_, fields)| fields.split([',', '}']).next()).filter(|field| !field.contains('('));
        let sender = entry.sender.as_ref().map(|sender| &sender.type_name);
        let detail = [field.map(|it| it.trim_end().to_owned()), sender.map(|sender| format!("by {sender}"))];
        let detail = detail.into_iter().flatten().collect::<Vec<_>>().join(" ");
        Self { number: entry.number, depth, name: entry.message, detail }
    }
}

/// The newest chains of causes that fit, oldest first. Causes that neighbouring chains share are shown once.
fn rows(history: &History) -> Vec<Row> {
    let latest = history.iter().rev().filter(|entry| !ROUTINE.contains(&entry.message)).take(ROWS);
    let mut chains: Vec<Vec<Row>> = latest.map(|entry| chain(history, entry)).collect();
    chains.sort_by_cached_key(|chain| chain.iter().map(|row| row.number).collect::<Vec<_>>());

    let mut rows: Vec<Row> = Vec::new();
    for row in chains.into_iter().flatten() {
        if rows.iter().all(|shown| shown.number != row.number) {
            rows.push(row);
        }
    }
    rows.split_off(rows.len().saturating_sub(ROWS))
}

fn chain(history: &History, entry: &HistoryEntry) -> Vec<Row> {
    let causes = history.causes(entry);
    // A chain can be as long as an orc's life. Its latest step of movement is a fair place to begin.
    let start = causes.iter().rposition(|cause| cause.message == "combat.tick").unwrap_or(0);
    causes.iter().skip(start).enumerate().map(|(depth, cause)| Row::of(depth, cause)).collect()
}

#[handler]
impl OnToggleLog for Log {
    fn _on_toggle_log(&mut self, _: &ToggleLog, cx: &mut Context) {
        if let Some(reader) = self.reader.take() {
            cx.abort(reader);
            return;
        }
        let me = cx.me::<Self>();
        self.reader = Some(cx.spawn(async move |task| {
            loop {
                task.with(me, |log, cx| log.rows = rows(&cx.history())).await;
                task.sleep(BETWEEN_READS).await;
            }
        }));
    }
}

#[handler(priority = layer::TOP)]
impl OnPaint for Log {
    fn _on_paint(&mut self, paint: &mut Paint, _: &mut Context) {
        if self.reader.is_none() {
            return;
        }
        let corner = vec2(SCREEN.x - WIDTH - 24.0, 64.0);
        paint.rectangle(corner, vec2(WIDTH, 552.0), Color::NIGHT.fade(0.8));
        paint.text(corner + vec2(10.0, 20.0), 16, "LATEST MESSAGES, EACH BENEATH ITS CAUSE", Color::MIST);
        for (line, row) in self.rows.iter().enumerate() {
            let (at, indent) = (corner + vec2(10.0, 46.0 + 16.5 * line as f32), " ".repeat(2 * row.depth.min(8)));
            let color = match row.name.split('.').next() {
                Some("news") => Color::GOLD,
                Some("combat") => Color::WHITE,
                _ => Color::SKY,
            };
            let detail = format!("{indent}{:width$} {}", "", row.detail, width = row.name.len());
            paint.text(at, 16, format!("{indent}{}", row.name), color);
            paint.text(at, 16, String::from_iter(detail.chars().take(COLUMNS)), Color::MIST);
        }
    }
}
