//! Tapes: a saved game, and all that reached it from outside afterwards.

mod cast;
mod coalescing;
mod course;
mod format;
mod playback;
mod player;
mod recorder;
mod reel;

use std::cell::RefCell;
use std::panic::Location;
use std::rc::Rc;
use std::time::Duration;

use format::{Call, Entry, Letter, Recording};
pub use playback::{Diverged, Playback, Stage};
use player::Player;
use recorder::Recorder;
use serde::{Deserialize, Serialize};

use super::error::{RestoreError, SaveError};
use super::game::install::load;
use super::game::read::NamedClocks;
use super::problems::Problems;
use super::types;
use super::version::VERSION;
use super::versioned::Versioned;
use crate::api::Messenger;

/// A bug report in one file: the last stretch of a game, as plain serde data. [`Messenger::tape`] gives one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Tape(Versioned<Recording>);

impl Tape {
    /// Loads the tape's first state, as [`load_game`](Messenger::load_game) does, and gives what plays the rest.
    ///
    /// # Errors
    ///
    /// As for `load_game`, or if the tape has a message that this program lacks. Nothing has changed then.
    #[track_caller]
    pub fn play(&self, messenger: &mut Messenger) -> Result<Playback, RestoreError> {
        let (recording, mut problems) = (self.0.state()?, Problems::default());
        for entry in &recording.entries {
            for Letter { message, .. } in letters(entry) {
                if let Err(error) = types::in_snapshot(&message.0, VERSION) {
                    problems.add(error.problem(&message.0));
                }
            }
        }
        problems.check()?;
        let (kernel, player) = (messenger.edit(), Rc::new(Player::new(Location::caller())));
        load(kernel, &recording.game, NamedClocks::Yield, player.line)?;
        kernel.extension::<Deck>().player.replace(Some(Rc::clone(&player))).inspect(|earlier| earlier.dismiss());
        kernel.set_supervising(player.clone(), true);
        player.cast.renumber(kernel);
        messenger.done(Ok(Playback::new(recording.clone(), player)))
    }
}

fn letters(entry: &Entry) -> Vec<&Letter> {
    match entry {
        Entry::Call(call, arrivals) => {
            let own = if let Call::Send(letter) | Call::Ask(letter) = call { Some(letter) } else { None };
            own.into_iter().chain(arrivals.iter().map(|arrival| &arrival.letter)).collect()
        }
        Entry::Enqueue(letter) => vec![letter],
        Entry::Load(_) | Entry::Renumber | Entry::Check(..) => Vec::new(),
    }
}

/// What a messenger is recording with, and playing with.
#[derive(Default)]
struct Deck {
    recorder: RefCell<Option<Rc<Recorder>>>,
    player: RefCell<Option<Rc<Player>>>,
}

/// # Tapes
///
/// These need the feature `serde`.
impl Messenger {
    /// Begins to record, and from then on holds at least the last `keep` of the main clock's time. It replaces any
    /// recording that is under way.
    ///
    /// ```standalone_crate
    /// # use messenger::prelude::*;
    /// # use std::time::Duration;
    /// let mut messenger = Messenger::new();
    /// messenger.start_tape(Duration::from_secs(60))?;
    /// messenger.advance(Duration::from_millis(16));
    /// let tape = messenger.tape()?;
    ///
    /// let mut elsewhere = Messenger::new();
    /// let mut playback = tape.play(&mut elsewhere)?;
    /// while playback.step(&mut elsewhere)? {}
    /// assert_eq!(elsewhere.checksum()?, messenger.checksum()?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`save_game`](Self::save_game).
    #[track_caller]
    pub fn start_tape(&mut self, keep: Duration) -> Result<(), SaveError> {
        self.done(());
        let recorder = Rc::new(Recorder::start(&self.kernel, keep)?);
        self.stop_tape();
        self.kernel.extension::<Deck>().recorder.replace(Some(Rc::clone(&recorder)));
        self.kernel.set_supervising(recorder, true);
        Ok(())
    }

    /// Stops recording, and drops what has been recorded. Take the [`tape`](Self::tape) first to keep it.
    pub fn stop_tape(&mut self) {
        if let Some(recorder) = self.kernel.find_extension::<Deck>().and_then(|deck| deck.recorder.take()) {
            self.kernel.set_supervising(recorder, false);
        }
    }

    /// What has been recorded so far. After a panic, the tape ends with the call that panicked.
    ///
    /// # Errors
    ///
    /// If nothing is being recorded, or if the game could not be saved at some moment that the tape should hold.
    pub fn tape(&self) -> Result<Tape, SaveError> {
        let recorder = self.kernel.find_extension::<Deck>().and_then(|deck| deck.recorder.borrow().clone());
        Ok(Tape(Versioned::new(recorder.ok_or(SaveError::NotRecording)?.recording(&self.kernel)?)))
    }
}
