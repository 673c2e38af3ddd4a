//! All that is kept while a page is open, and what each command does.

use messenger::{ClockId, Messenger, Tracer};
use serde_json::{Value, json};

use crate::command::{Command, Panel, Reply, ready};
use crate::log::Log;
use crate::past::Past;
use crate::times::Times;
use crate::{send, views};

/// How many deliveries of one frame are listed.
const MOST_IN_A_FRAME: usize = 2000;

#[derive(Clone, Copy, PartialEq)]
enum Pace {
    Running,
    Paused,
    /// Paused, but for the next frame.
    Stepping,
}

pub(crate) struct Session {
    tracer: Tracer,
    log: Log,
    past: Past,
    times: Times,
    pace: Pace,
    /// The frame at whose end the game stands, counted from when the page opened.
    frame: u64,
    /// Whether the game was last told to play a frame.
    is_playing: bool,
}

impl Session {
    pub(crate) fn new(messenger: &mut Messenger) -> Self {
        let mut past = Past::default();
        past.keep(0, false, messenger);
        let (tracer, log, times) = (messenger.trace(MOST_IN_A_FRAME), Log::default(), Times::default());
        Self { tracer, log, past, times, pace: Pace::Running, frame: 0, is_playing: false }
    }

    pub(crate) fn is_stepping(&self) -> bool {
        self.pace == Pace::Stepping
    }

    /// Says whether the game is to play a frame. If it does so from the past, the frames that came after are forgotten.
    pub(crate) fn begin_frame(&mut self) -> bool {
        self.is_playing = self.pace != Pace::Paused;
        if self.is_playing {
            self.past.forget_after(self.frame);
            self.log.forget_after(self.frame);
        }
        if self.is_stepping() {
            self.pace = Pace::Paused;
        }
        self.is_playing
    }

    pub(crate) fn end_frame(&mut self, messenger: &Messenger) {
        let mut trace = self.tracer.take();
        self.frame += u64::from(self.is_playing);
        self.log.add_faults(self.frame, &trace);
        // A paused game still draws, and those messages would push out the ones that it was paused for.
        if self.is_playing {
            self.times.add_frame(std::mem::take(&mut trace.times));
            self.past.keep(self.frame, trace.deliveries.is_empty() && self.pace == Pace::Running, messenger);
            self.log.add_frame(self.frame, trace);
        }
    }

    /// Leaves the game running, at its newest frame.
    pub(crate) fn leave(&mut self, messenger: &mut Messenger) {
        if let Some(newest) = self.past.newest().filter(|&newest| newest > self.frame) {
            // If that is refused, the game goes on from where it stands.
            self.seek(newest, messenger).ok();
        }
        self.pace = Pace::Running;
    }

    fn seek(&mut self, frame: u64, messenger: &mut Messenger) -> Result<(), String> {
        self.past.go(self.frame, frame, messenger)?;
        (self.frame, self.pace) = (frame, Pace::Paused);
        Ok(())
    }

    pub(crate) fn run(&mut self, command: Command, messenger: &mut Messenger) -> Reply {
        match command {
            Command::Look { filter, panel } => return self.look(filter, &panel, messenger),
            Command::Catalog => return Ok(Box::new(views::catalog)),
            Command::Explain { message } => return views::explanation(messenger, &message),
            Command::Changes if self.pace == Pace::Running => return Err("Pause the game to see changes.".to_owned()),
            Command::Changes => return self.past.changes(self.frame, messenger),
            Command::Pause => self.pace = Pace::Paused,
            Command::Resume => self.pace = Pace::Running,
            Command::Step => self.pace = Pace::Stepping,
            Command::Seek { frame } => self.seek(frame, messenger)?,
            Command::Send { message, json, target } => send::enqueue(messenger, &message, &json, &target)?,
            Command::ClearFaults => self.log.clear_faults(),
            Command::Leave => self.leave(messenger),
        }
        ready(json!({}))
    }

    fn look(&mut self, filter: String, panel: &Panel, messenger: &Messenger) -> Reply {
        let listeners = messenger.listeners();
        self.past.fit_to(listeners.len());
        let panel = match panel {
            Panel::None => Value::Null,
            Panel::Listeners { search, skip } => views::listeners(messenger, &listeners, search, *skip),
            Panel::Waiting => views::waiting(messenger),
            Panel::Times => self.times.view(),
        };
        let mut state = json!({
            "frame": self.frame,
            "paused": self.pace != Pace::Running,
            "time": messenger.clock(ClockId::MAIN).now().as_secs_f64(),
            "listeners": listeners.len(),
            "queued": messenger.queued(),
        });
        (state["panel"], state["past"], state["faults"]) = (panel, self.past.view(), self.log.faults());
        let frames = self.log.until(self.frame);
        Ok(Box::new(move || {
            state["log"] = frames.view(&filter);
            state
        }))
    }
}
