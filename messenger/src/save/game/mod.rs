//! The whole game: saving, loading, undoing and forking it.
//!
//! Everything starts from a [`Checkpoint`], which is the kernel's image with copies of the users' values. `write` turns one
//! into the records of `format`, `checksum` into a number. `read` turns records into an image again, and `install` puts
//! either kind into a messenger.

mod checkpoint;
pub(crate) mod checksum;
mod diff;
mod file;
pub(crate) mod format;
pub(crate) mod install;
pub(crate) mod read;
pub(crate) mod reference;
mod refs;
mod text;
mod timer_row;
pub(crate) mod write;

use std::panic::Location;

pub use checkpoint::Checkpoint;
pub use diff::Difference;
pub use file::SavedGame;

use super::error::{RestoreError, SaveError};
use super::versioned::Versioned;
use crate::api::Messenger;
use crate::kernel::image::Audience;

/// # Saving, undoing and forking
///
/// These need the feature `serde`. Each takes all that is *saved*, leaves alone all that is *transient*, and refuses
/// while anything is neither. A refused call has changed nothing.
impl Messenger {
    /// Saves the whole game: listeners, wires, tasks, clocks, timers and waiting messages.
    ///
    /// ```standalone_crate
    /// # use messenger::prelude::*;
    /// #[listener(save)]
    /// #[derive(Clone, serde::Serialize, serde::Deserialize)]
    /// struct Orc { health: u32 }
    ///
    /// let mut today = Messenger::new();
    /// today.register(Orc { health: 7 }, ());
    /// let file = serde_json::to_string(&today.save_game()?)?;
    ///
    /// let mut tomorrow = Messenger::new();
    /// tomorrow.load_game(&serde_json::from_str(&file)?)?;
    /// assert_eq!(tomorrow.first::<Orc>().unwrap().health, 7);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`checkpoint`](Self::checkpoint). Also if a value would not load again as it is, or names a transient
    /// listener that has no key, or if two types have one stable name.
    pub fn save_game(&self) -> Result<SavedGame, SaveError> {
        let game = install::read_settled(&self.kernel, |checkpoint| write::game(checkpoint, &self.kernel))?;
        Ok(SavedGame(Versioned::new(game)))
    }

    /// Replaces all that is saved with a saved game. Earlier ids of saved things go stale, but named clocks keep theirs.
    ///
    /// Saved listeners hear nothing of it. In the next delivering call, transient ones hear [`Removed`](crate::Removed)
    /// and [`Added`](crate::Added), the sticky values that have changed, and then [`Restored`](crate::Restored).
    ///
    /// # Errors
    ///
    /// If the saved game is damaged or does not fit this program, or if anything undeclared is live. The error lists the
    /// causes.
    #[track_caller]
    pub fn load_game(&mut self, saved: &SavedGame) -> Result<(), RestoreError> {
        let loaded = install::load(self.edit(), saved.0.state()?, read::NamedClocks::Stay, Location::caller());
        self.done(loaded)
    }

    /// Copies the whole game in memory, for [`rewind`](Self::rewind). It is fast enough for every frame.
    ///
    /// ```standalone_crate
    /// # use messenger::prelude::*;
    /// # #[listener(save)]
    /// # #[derive(Clone, serde::Serialize, serde::Deserialize)]
    /// # struct Orc { health: u32 }
    /// let mut messenger = Messenger::new();
    /// let orc = messenger.register(Orc { health: 7 }, ());
    /// let before = messenger.checkpoint()?;
    /// messenger.remove(orc);
    /// messenger.rewind(&before)?;
    /// assert_eq!(messenger[orc].health, 7);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If anything is undeclared, if a task has [lost its record](crate::Fault::Unsaveable), or if a panic has left
    /// follow-ups waiting.
    pub fn checkpoint(&self) -> Result<Checkpoint, SaveError> {
        Checkpoint::take(&self.kernel, None)
    }

    /// Goes back or forward to a checkpoint of this messenger or of a fork of it, any number of times.
    ///
    /// Each id that was live then names the same thing again, and later ones are stale. Listeners hear of it as they do
    /// of [`load_game`](Self::load_game).
    ///
    /// # Errors
    ///
    /// If the checkpoint is another messenger's, if anything undeclared is live, or if a transient listener has taken
    /// a path that the checkpoint needs.
    #[track_caller]
    pub fn rewind(&mut self, checkpoint: &Checkpoint) -> Result<(), RestoreError> {
        let rewound = install::rewind(self.edit(), checkpoint, Audience::Told);
        self.done(rewound)
    }

    /// What differs between two checkpoints of this messenger, down to the field. Unlike [`SavedGame::diff`] it matches
    /// things by their ids, so one that comes or goes puts no other out of step.
    ///
    /// # Errors
    ///
    /// If a value cannot be serialised, or if two types have one stable name.
    pub fn changes(&self, before: &Checkpoint, after: &Checkpoint) -> Result<Vec<Difference>, SaveError> {
        let (before, after) = (write::by_id(before, &self.kernel)?, write::by_id(after, &self.kernel)?);
        Ok(diff::diff((&before.0, &before.1), (&after.0, &after.1)))
    }

    /// An independent copy of all that is saved, with the same ids and limits, and no hooks: for looking ahead.
    ///
    /// A fork that is dropped drops its values, and leaves its memory to the next. This messenger keeps that of up to
    /// 16 forks until [`shrink_to_fit`](Self::shrink_to_fit).
    ///
    /// # Errors
    ///
    /// As for [`checkpoint`](Self::checkpoint).
    pub fn fork(&self) -> Result<Self, SaveError> {
        let mut fork = self.new_fork(|fork| Checkpoint::fork(&self.kernel, fork))?;
        fork.set_limits(self.limits());
        Ok(fork)
    }

    /// A number that is equal for equal games, in any process and on any platform.
    ///
    /// # Errors
    ///
    /// As for [`checkpoint`](Self::checkpoint), or if a value cannot be serialised.
    pub fn checksum(&self) -> Result<u64, SaveError> {
        install::read_settled(&self.kernel, |checkpoint| Ok(checkpoint.checksums(&self.kernel)?.whole))
    }
}
