//! Playing a tape, one frame at a time.

use std::collections::BTreeSet;
use std::error::Error;
use std::fmt;
use std::rc::Rc;

use super::format::{Call, Entry, Recording};
use super::player::Player;
use crate::api::{Lend, Lent, Messenger};
use crate::defer::finally;
use crate::kernel::Kernel;
use crate::kernel::image::Standing;
use crate::model::names::listed;
use crate::model::time::Nanos;
use crate::save::error::OneLine;
use crate::save::game::install::{load, read_settled};
use crate::save::game::read::NamedClocks;
use crate::save::problems::At;

/// A [`Tape`](crate::Tape) that is being played. Until it ends or is dropped, what transient listeners send does not reach
/// the game.
pub struct Playback {
    recording: Recording,
    player: Rc<Player>,
    /// The next entry.
    position: usize,
    frame: u64,
    diverged: Option<Diverged>,
}

/// A playback has not gone as its recording did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diverged {
    /// The first frame that differs, counted from 0 at the start of the tape.
    pub frame: u64,
    /// The stable names of the listener types whose values differ. It is empty if only other things do, such as timers.
    pub listeners: Vec<String>,
    /// Why the frame could not be played or checked, if that is what went wrong.
    pub cause: Option<String>,
}

impl fmt::Display for Diverged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the game differs from its tape in frame {}: ", self.frame)?;
        match (&self.cause, &*self.listeners) {
            (Some(cause), _) => f.write_str(cause),
            (None, []) => f.write_str("its listeners' values agree, but not its timers, tasks, messages or owners"),
            (None, names) => write!(f, "the values of {} differ", OneLine(&listed(names))),
        }
    }
}

impl Error for Diverged {}

/// What a [`Playback`] can drive: a [`Messenger`], or one that has been [lent](Messenger::lend) state.
pub trait Stage: sealed::Stage {}

mod sealed {
    pub trait Stage {
        fn __enter(&mut self, work: &mut dyn FnMut(crate::kernel::Context<'_>));
    }
}

impl Stage for Messenger {}

impl sealed::Stage for Messenger {
    fn __enter(&mut self, work: &mut dyn FnMut(crate::kernel::Context<'_>)) {
        work(crate::kernel::Context::new(&mut self.kernel));
    }
}

impl<S: Lent> Stage for Lend<'_, S> {}

impl<S: Lent> sealed::Stage for Lend<'_, S> {
    fn __enter(&mut self, work: &mut dyn FnMut(crate::kernel::Context<'_>)) {
        self.during(work);
    }
}

impl<T: Stage + ?Sized> Stage for &mut T {}

impl<T: Stage + ?Sized> sealed::Stage for &mut T {
    fn __enter(&mut self, work: &mut dyn FnMut(crate::kernel::Context<'_>)) {
        (**self).__enter(work);
    }
}

impl Playback {
    pub(super) fn new(recording: Recording, player: Rc<Player>) -> Self {
        Self { recording, player, position: 0, frame: 0, diverged: None }
    }

    /// How many frames have been played.
    #[must_use]
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// Plays up to and including the next `advance`. The step that gives `false` has played the rest of the tape.
    ///
    /// Lent state is not recorded. To lend it again, pass `&mut messenger.lend(&mut state)`.
    ///
    /// # Errors
    ///
    /// If the game differs from the recorded one. Every later step gives the same error.
    pub fn step(&mut self, messenger: &mut impl Stage) -> Result<bool, Diverged> {
        let mut outcome = self.diverged.clone().map_or(Ok(false), Err);
        if outcome.is_ok() {
            let mut player = Rc::clone(&self.player);
            player.set_stepping(true);
            let _done = finally(&mut player, |player| player.set_stepping(false));
            messenger.__enter(&mut |cx| outcome = self.play_frame(cx.kernel.into_inner()));
        }
        if outcome != Ok(true) {
            self.player.dismiss();
        }
        self.frame += u64::from(outcome == Ok(true));
        self.diverged = outcome.clone().err();
        outcome
    }

    fn play_frame(&mut self, kernel: &mut Kernel) -> Result<bool, Diverged> {
        let mut has_advanced = false;
        while let Some(entry) = self.recording.entries.get(self.position) {
            // What follows an `advance` at once still belongs to its frame.
            if has_advanced && matches!(entry, Entry::Call(..) | Entry::Enqueue(_)) {
                break;
            }
            let (at, frame) = (At("entries", self.position), self.frame);
            self.position += 1;
            let listeners = self.play(entry, at, kernel).map_err(|cause| Diverged {
                frame,
                listeners: Vec::new(),
                cause: Some(cause.to_string()),
            })?;
            if let Some(listeners) = listeners {
                return Err(Diverged { frame, listeners, cause: None });
            }
            // A frame ends with its check, or with the saved game that stands in for that.
            if has_advanced {
                break;
            }
            has_advanced = matches!(entry, Entry::Call(Call::Advance(_) | Call::AdvanceClock(..), _));
        }
        Ok(has_advanced)
    }

    /// Gives the types that differ, if the entry is a check that fails.
    fn play(&self, entry: &Entry, at: At, kernel: &mut Kernel) -> Result<Option<Vec<String>>, Box<dyn Error>> {
        let player = &*self.player;
        match entry {
            Entry::Call(call, arrivals) => {
                player.expect(arrivals, at);
                self.call(call, at, kernel)?;
                kernel.end_outer_call();
                player.conclude()?;
            }
            Entry::Enqueue(letter) => player.bring(kernel, player.cast.read(kernel, letter, at)?, true),
            Entry::Load(game) => {
                load(kernel, game, NamedClocks::Yield, player.line)?;
                kernel.tidy();
                player.cast.renumber(kernel);
            }
            Entry::Renumber => player.cast.renumber(kernel),
            Entry::Check([high, low], by_type) => {
                let found = read_settled(kernel, |checkpoint| checkpoint.checksums(kernel))?;
                if found.whole != u64::from(*high) << 32 | u64::from(*low) {
                    let name = |place: u32| self.recording.types.get(place as usize).map_or("", String::as_str);
                    let recorded: BTreeSet<_> =
                        by_type.iter().map(|&(place, checksum)| (name(place), checksum)).collect();
                    let found: BTreeSet<_> =
                        found.by_type.iter().map(|&(name, checksum)| (name, checksum as u32)).collect();
                    let names: BTreeSet<_> =
                        recorded.symmetric_difference(&found).map(|(name, _)| (*name).to_owned()).collect();
                    return Ok(Some(names.into_iter().collect()));
                }
            }
        }
        Ok(None)
    }

    fn call(&self, call: &Call, at: At, kernel: &mut Kernel) -> Result<(), Box<dyn Error>> {
        match call {
            Call::Send(letter) | Call::Ask(letter) => {
                let opened = self.player.cast.read(kernel, letter, at)?;
                kernel.send_boxed_now(opened.target, opened.message, matches!(call, Call::Ask(_)), self.player.line);
            }
            Call::Process(taken) => {
                let saved = kernel
                    .queue()
                    .iter()
                    .enumerate()
                    .filter(|(_, it)| kernel.world().standing_of_queued(it.0) == Standing::Saved);
                let first_left = taken.get().and_then(|&taken| { saved }.nth(taken.try_into().ok()?));
                let count = first_left.map_or(usize::MAX, |(place, _)| place);
                kernel.process_first(count);
            }
            Call::Advance(frame) => kernel.advance(Nanos::from(*frame).into()),
            // A transient clock that this messenger lacks moves nothing that is saved.
            Call::AdvanceClock(name, step) => {
                let clock = kernel.editor().add_clock(name, true);
                kernel.advance_clock(kernel.clocks().id(clock), Nanos::from(*step).into());
            }
            Call::Settle => kernel.run(|_| {}),
        }
        Ok(())
    }
}

impl Drop for Playback {
    fn drop(&mut self) {
        self.player.dismiss();
    }
}

impl fmt::Debug for Playback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Playback").field("frame", &self.frame).finish_non_exhaustive()
    }
}
