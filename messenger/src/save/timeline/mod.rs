//! Rollback: going back some frames, and playing them again with other input.

mod births;
mod effects;
mod heard;
mod queued;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::{fmt, mem};

use effects::Effects;

use super::error::{RestoreError, RestoreProblem, SaveError};
use super::game::Checkpoint;
use super::game::install::{rewind, take_settled};
use crate::api::Messenger;
use crate::defer::finally;
use crate::kernel::image::{Audience, Numbering, TransientTime};
use crate::model::lifecycle::Retracted;

/// A ring of checkpoints by frame, for rollback netcode. It needs the feature `serde`.
///
/// Its three calls answer the three requests of `ggrs`. In a frame that is played again, transient listeners hear only
/// what they did not hear in it before, and a [`Retracted`] for each message that no longer happens.
///
/// ```standalone_crate
/// # use messenger::prelude::*;
/// # use messenger::Timeline;
/// # #[derive(Message)] struct Jumped;
/// #[listener(transient)]
/// struct Sound { played: u32 }
/// # #[handler]
/// # impl OnJumped for Sound { fn _on_jumped(&mut self, _: &Jumped, _: &mut Context) { self.played += 1; } }
///
/// let (mut messenger, mut timeline) = (Messenger::new(), Timeline::new(8));
/// let sound = messenger.register(Sound { played: 0 }, All);
/// timeline.save(&messenger)?;
/// timeline.step(&mut messenger, |messenger| messenger.broadcast(Jumped));
///
/// timeline.load(0, &mut messenger)?;
/// timeline.step(&mut messenger, |messenger| messenger.broadcast(Jumped));
/// assert_eq!(messenger[sound].played, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Timeline {
    /// How many frames can be undone.
    reach: u64,
    frame: u64,
    /// The first frame that has never been played.
    unplayed: u64,
    kept: BTreeMap<u64, Checkpoint>,
    /// Checkpoints that are no longer needed, for their buffers.
    spares: Vec<Checkpoint>,
    /// For each load that has not been caught up with, the frame that it left, how far ids had got, and what had lived
    /// through that frame. Frames fall.
    loads: Vec<(u64, Numbering, TransientTime)>,
    /// The messages that have yet to be retracted. Only a panic leaves any between steps.
    retracted: Vec<&'static str>,
    effects: Rc<Effects>,
}

impl Timeline {
    /// A timeline at frame 0 that can undo up to `frames` frames.
    #[must_use]
    pub fn new(frames: usize) -> Self {
        Self {
            reach: frames as u64,
            frame: 0,
            unplayed: 0,
            kept: BTreeMap::new(),
            spares: Vec::new(),
            loads: Vec::new(),
            retracted: Vec::new(),
            effects: Rc::default(),
        }
    }

    /// The present frame, which [`step`](Self::step) plays next.
    #[must_use]
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// Keeps the game as it is at the start of the present frame, and gives its [checksum](Messenger::checksum).
    ///
    /// # Errors
    ///
    /// As for [`Messenger::checksum`].
    pub fn save(&mut self, messenger: &Messenger) -> Result<u64, SaveError> {
        let checkpoint = take_settled(&messenger.kernel, self.spares.pop())?;
        let checksum = checkpoint.checksums(&messenger.kernel)?.whole;
        self.spares.extend(self.kept.insert(self.frame, checkpoint));
        Ok(checksum)
    }

    /// Goes back to the start of a frame that was saved. Transient things that saved listeners have made since then end.
    ///
    /// # Errors
    ///
    /// If that frame was not saved or is too old, and otherwise as for [`Messenger::rewind`].
    #[track_caller]
    pub fn load(&mut self, frame: u64, messenger: &mut Messenger) -> Result<(), RestoreError> {
        let ends = [self.kept.first_key_value(), self.kept.last_key_value()].map(|end| end.map(|(&frame, _)| frame));
        let kept = self.kept.get(&frame).ok_or(RestoreProblem::NoSuchFrame { frame, kept: ends[0].zip(ends[1]) })?;
        let (kernel, image) = (messenger.edit(), kept.image());
        let sticky = (self.frame == self.unplayed).then(|| self.effects.saved_sticky(kernel, self.frame));
        rewind(kernel, kept, Audience::Waiting)?;
        sticky.into_iter().for_each(|sticky| self.effects.remember_sticky(sticky));
        kernel.editor().end_effects_since(image);
        self.effects.undo(kernel, frame, image.numbering);
        self.loads.retain(|&(left, ..)| left > self.frame);
        self.loads.push((self.frame, kernel.world().numbering(), kernel.world().transient_time()));
        self.frame = frame;
        if frame == self.unplayed {
            let changed = self.effects.changed_sticky(kernel, frame);
            kernel.editor().release_news(changed);
        }
        messenger.done(Ok(()))
    }

    /// Plays one frame: `play` gives the messenger that frame's input, and advances it.
    ///
    /// The step that catches up tells transient listeners of the listeners that have gone and come, with
    /// [`Removed`](crate::Removed) and [`Added`](crate::Added).
    #[track_caller]
    pub fn step<R>(&mut self, messenger: &mut Messenger, play: impl FnOnce(&mut Messenger) -> R) -> R {
        let is_again = self.frame < self.unplayed;
        let load = self.loads.iter().rfind(|&&(left, ..)| left > self.frame);
        let frozen = load.map(|(.., time)| messenger.kernel.editor().freeze(time)).unwrap_or_default();
        self.effects.begin(&messenger.kernel, self.frame, load.map(|&(_, lived, _)| lived).unwrap_or_default());
        messenger.kernel.set_supervising(self.effects.clone(), true);
        // A frame that panics has been played too.
        let mut playing = finally(messenger, |messenger| {
            messenger.kernel.set_supervising(self.effects.clone(), false);
            messenger.kernel.editor().thaw(&frozen);
            self.retracted.extend(self.effects.end(&messenger.kernel));
            self.move_on(messenger, is_again);
        });
        let result = play(&mut playing);
        // Every frame ends with nothing waiting, or else telling transient listeners would move the game on.
        playing.outer_call(|kernel| kernel.run(|_| {}));
        drop(playing);
        messenger.outer_call(|kernel| {
            mem::take(&mut self.retracted)
                .into_iter()
                .for_each(|message| kernel.tell_transient(Box::new(Retracted { message })))
        });
        result
    }

    fn move_on(&mut self, messenger: &mut Messenger, was_again: bool) {
        self.frame += 1;
        self.unplayed = self.unplayed.max(self.frame);
        let (kernel, oldest) = (&mut *messenger.kernel, self.unplayed.saturating_sub(self.reach));
        // Later checkpoints are of frames that have just been abandoned.
        self.spares.extend(self.kept.split_off(&self.frame).into_values());
        while let Some(kept) = self.kept.first_entry().filter(|kept| *kept.key() < oldest) {
            self.spares.push(kept.remove());
        }
        self.effects.forget_before(kernel, oldest, self.unplayed);
        if was_again && self.frame == self.unplayed {
            let changed = self.effects.changed_sticky(kernel, self.frame);
            kernel.editor().release_news(changed);
        }
    }
}

impl fmt::Debug for Timeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Timeline").field("frame", &self.frame).field("kept", &self.kept.keys()).finish_non_exhaustive()
    }
}
