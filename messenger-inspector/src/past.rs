//! Checkpoints of recent frames.

use std::collections::VecDeque;

use messenger::{Checkpoint, Messenger, SaveError};
use serde_json::{Value, json};

use crate::command::Reply;
use crate::views::{MOST_ROWS, clipped};

const MOST_FRAMES: usize = 600;
const FEWEST_FRAMES: usize = 10;
/// A large game keeps fewer frames, so that all of them together hold about this many listeners.
const MOST_COPIES: usize = 600_000;
/// How many frames pass before a game that could not be copied is tried again.
const RETRY_AFTER: u64 = 30;

struct Kept {
    frame: u64,
    /// Whether no message was delivered in it.
    is_quiet: bool,
    checkpoint: Checkpoint,
}

#[derive(Default)]
pub(crate) struct Past {
    /// Oldest first.
    kept: VecDeque<Kept>,
    listeners: usize,
    /// Why there is no going back, and the frame in which that was found.
    obstacle: Option<(SaveError, u64)>,
}

impl Past {
    pub(crate) fn fit_to(&mut self, listeners: usize) {
        self.listeners = listeners;
    }

    /// Of a run of quiet frames only the last is kept, so that a game which waits for its player keeps its moves.
    pub(crate) fn keep(&mut self, frame: u64, is_quiet: bool, messenger: &Messenger) {
        if self.obstacle.as_ref().is_some_and(|(_, found)| frame < found + RETRY_AFTER) {
            return;
        }
        match messenger.checkpoint() {
            Ok(checkpoint) => {
                if is_quiet && self.kept.back().is_some_and(|last| last.is_quiet) {
                    self.kept.pop_back();
                }
                self.kept.push_back(Kept { frame, is_quiet, checkpoint });
                let room = (MOST_COPIES / self.listeners.max(1)).clamp(FEWEST_FRAMES, MOST_FRAMES);
                self.kept.drain(..self.kept.len().saturating_sub(room));
                self.obstacle = None;
            }
            Err(error) => {
                self.kept.clear();
                self.obstacle = Some((error, frame));
            }
        }
    }

    pub(crate) fn newest(&self) -> Option<u64> {
        self.kept.back().map(|kept| kept.frame)
    }

    pub(crate) fn forget_after(&mut self, frame: u64) {
        self.kept.truncate(self.kept.partition_point(|kept| kept.frame <= frame));
    }

    fn position(&self, frame: u64) -> Result<usize, String> {
        self.kept.binary_search_by_key(&frame, |kept| kept.frame).map_err(|_| match &self.obstacle {
            Some((error, _)) => error.to_string(),
            None => format!("Frame {frame} is not among those that are kept."),
        })
    }

    pub(crate) fn go(&mut self, from: u64, to: u64, messenger: &mut Messenger) -> Result<(), String> {
        let position = self.position(to)?;
        if let Some(newest) = self.kept.back_mut().filter(|newest| newest.frame == from) {
            // What has been sent to the paused game must still be there on coming back.
            newest.checkpoint = messenger.checkpoint().map_err(|error| error.to_string())?;
        }
        messenger.rewind(&self.kept[position].checkpoint).map_err(|error| error.to_string())
    }

    /// What differs between a frame and the one kept before it.
    pub(crate) fn changes(&self, frame: u64, messenger: &Messenger) -> Reply {
        let position = self.position(frame)?;
        let earlier = &self.kept[position.checked_sub(1).ok_or("This is the oldest frame that is kept.")?];
        let (since, later) = (earlier.frame, &self.kept[position]);
        let differences =
            messenger.changes(&earlier.checkpoint, &later.checkpoint).map_err(|error| error.to_string())?;
        Ok(Box::new(move || {
            let rows = differences.iter().take(MOST_ROWS).map(|it| {
                let [before, after] = [&it.left, &it.right].map(|side| side.as_deref().map(clipped));
                json!({ "subject": clipped(&it.subject), "field": clipped(&it.field), "before": before, "after": after })
            });
            json!({ "frame": frame, "since": since, "total": differences.len(), "rows": Value::from_iter(rows) })
        }))
    }

    pub(crate) fn view(&self) -> Value {
        let (undeclared, obstacle) = match &self.obstacle {
            Some((SaveError::Undeclared(all), _)) => {
                (all.iter().take(MOST_ROWS).map(|it| it.to_string()).collect(), None)
            }
            other => (Vec::new(), other.as_ref().map(|(error, _)| error.to_string())),
        };
        let frames = Value::from_iter(self.kept.iter().map(|kept| kept.frame));
        json!({ "frames": frames, "undeclared": undeclared, "obstacle": obstacle })
    }
}
