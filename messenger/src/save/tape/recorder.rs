//! Recording what reaches a game from outside.
//!
//! What a tape can repeat becomes an entry. Any other change becomes a fresh saved game. Between calls, a change is found
//! by a checksum from before the first edit and one from after the last. During a call, the kernel has to say.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use super::cast::Cast;
use super::coalescing::{StandIns, seals};
use super::course::{Course, OUTSIDE, Source, reaches_the_game};
use super::format::{Arrival, Call, Entry, Letter, Recording};
use super::reel::Reel;
use crate::kernel::image::Standing;
use crate::kernel::{Activity, ClockKind, Kernel, Nodes, OuterCall, Supervisor};
use crate::model::address::{Address, Marks};
use crate::model::id::ListenerId;
use crate::model::index::Slot;
use crate::model::message::AnyMessage;
use crate::model::origin::Via;
use crate::model::time::Nanos;
use crate::save::error::SaveError;
use crate::save::game::checksum::Checksums;
use crate::save::game::format::Game;
use crate::save::game::install::read_settled;
use crate::save::game::write;
use crate::save::records::Maybe;

pub(super) struct Recorder {
    cast: Rc<Cast>,
    course: Course,
    state: RefCell<State>,
}

struct State {
    reel: Reel,
    call: Option<Running>,
    /// The game's checksum, if nothing has happened since it was taken.
    checksum: Option<u64>,
    /// There have been edits between calls. This is the checksum from before them, if there was one.
    edited: Option<Option<u64>>,
    /// The game is known to have been changed in a way that has no entry.
    is_changed: bool,
    /// Listeners have been made that a playback will not make.
    is_miscounted: bool,
    /// The revision of the nodes when something outside the game last began an edit during a call.
    revision: Option<u64>,
    stand_ins: StandIns,
    /// Why the game could not be recorded. It stands until the reel is as long as it should be again.
    failure: Option<SaveError>,
}

/// The call that is under way.
struct Running {
    /// `None` if it needs no entry, or if only checksums can tell what it does.
    call: Option<Call>,
    arrivals: Vec<Arrival>,
    /// For a `save` message from the game loop that has yet to come, whether it is a question.
    awaits: Option<bool>,
    /// Whether each message that waited in the queue is saved.
    queue: Vec<bool>,
    began: Nanos,
}

fn checksums(kernel: &Kernel) -> Result<Checksums, SaveError> {
    read_settled(kernel, |checkpoint| checkpoint.checksums(kernel))
}

/// The game, and the nodes that it has. A removal that is under way may have yet to end others in the messenger.
fn save(kernel: &Kernel) -> Result<(Game, Vec<ListenerId>), SaveError> {
    read_settled(kernel, |checkpoint| {
        Ok((write::game(checkpoint, kernel)?, checkpoint.image().structure.nodes.iter().map(|node| node.id).collect()))
    })
}

impl Recorder {
    pub(super) fn start(kernel: &Kernel, keep: Duration) -> Result<Self, SaveError> {
        let (mut reel, cast, (game, nodes)) = (Reel::new(keep), Rc::new(Cast::default()), save(kernel)?);
        reel.begin_stretch(game, true);
        cast.set(nodes);
        let state = State {
            reel,
            call: None,
            checksum: None,
            edited: None,
            is_changed: false,
            is_miscounted: false,
            revision: None,
            stand_ins: StandIns::of(kernel),
            failure: None,
        };
        Ok(Self { cast, course: Course::default(), state: RefCell::new(state) })
    }

    /// A call that a panic has cut short comes last, so that playing the tape panics too.
    pub(super) fn recording(&self, kernel: &Kernel) -> Result<Recording, SaveError> {
        let state = &mut *self.state.borrow_mut();
        let last = match &state.call {
            Some(running) => vec![Entry::Call(running.call.clone().unwrap_or(Call::Settle), running.arrivals.clone())],
            None => {
                let checksums = checksums(kernel)?;
                let mut unguarded = kernel.signals().unguarded().into_iter().filter_map(|id| kernel.nodes().live(id));
                let is_changed = state.is_changed
                    || unguarded.any(|it| !kernel.nodes().is_transient(it))
                    || state.edited.is_some_and(|before| before != Some(checksums.local));
                let load = is_changed.then(|| save(kernel)).transpose()?.map(|(game, _)| Entry::Load(Box::new(game)));
                load.into_iter().chain([state.reel.check(&checksums)]).collect()
            }
        };
        state.failure.clone().map_or(Ok(()), Err)?;
        Ok(state.reel.recording(last).expect("only a failure empties the reel"))
    }

    fn note_edit(state: &mut State, kernel: &Kernel) {
        if state.edited.is_none() && !state.is_changed {
            state.edited = Some(state.checksum.take().or_else(|| checksums(kernel).ok().map(|it| it.local)));
        }
    }

    /// Records any change that has no entry yet.
    fn catch_up(&self, state: &mut State, kernel: &Kernel) {
        if let Some(before) = state.edited.take().filter(|_| !state.is_changed) {
            state.checksum = checksums(kernel).ok().map(|it| it.local);
            state.is_changed = before.is_none() || before != state.checksum;
        }
        if state.is_changed || state.reel.wants_stretch() {
            match save(kernel) {
                Ok((game, nodes)) => {
                    state.reel.begin_stretch(game, std::mem::take(&mut state.is_changed));
                    self.cast.set(nodes);
                }
                // The call that is beginning will finish what a panic has left.
                Err(SaveError::Interrupted) => return,
                Err(error) => {
                    (state.reel, state.failure, state.is_changed) = (Reel::new(state.reel.keep()), Some(error), true)
                }
            }
        } else if state.is_miscounted {
            state.reel.push(Entry::Renumber);
            self.cast.renumber(kernel);
        } else {
            return;
        }
        state.is_miscounted = false;
    }

    fn begin_call(&self, state: &mut State, kernel: &Kernel, call: OuterCall) {
        // The last one panicked. A playback would stop there, so it is left out.
        state.is_changed |= state.call.take().is_some();
        self.catch_up(state, kernel);
        let (mut awaits, mut queue) = (None, Vec::new());
        let call = match call {
            OuterCall::Send { message, address, .. } if !reaches_the_game(kernel, message, address) => {
                Some(Call::Settle)
            }
            OuterCall::Send { message, is_question, .. } => {
                let is_saved = message.info.options.save;
                awaits = is_saved.then_some(is_question);
                is_saved.then_some(Call::Settle)
            }
            OuterCall::Process => {
                state.stand_ins = StandIns::of(kernel);
                queue = kernel
                    .queue()
                    .iter()
                    .map(|(address, ..)| kernel.world().standing_of_queued(address) == Standing::Saved)
                    .collect();
                Some(Call::Process(Maybe::None))
            }
            OuterCall::Advance(None, frame) => Some(Call::Advance(Nanos::from(frame).into())),
            OuterCall::Advance(Some(clock), step) => {
                match kernel.clocks().find(clock).map(|clock| kernel.clocks().kind(clock)) {
                    Some(ClockKind::Main) => Some(Call::AdvanceClock("main".to_owned(), Nanos::from(step).into())),
                    Some(ClockKind::Named { name, .. }) => {
                        Some(Call::AdvanceClock(name.to_string(), Nanos::from(step).into()))
                    }
                    Some(ClockKind::Own(_)) | None => None,
                }
            }
            OuterCall::Act(listener) => {
                listener.is_none_or(|it| kernel.nodes().is_transient(it)).then_some(Call::Settle)
            }
        };
        if call.is_none() {
            Self::note_edit(state, kernel);
        }
        let call = call.filter(|call| *call != Call::Settle || awaits.is_some() || kernel.has_waiting_work());
        state.checksum = None;
        state.call = Some(Running { call, arrivals: Vec::new(), awaits, queue, began: kernel.time().main_now() });
    }

    fn end_call(&self, state: &mut State, kernel: &Kernel) {
        let Some(Running { call, arrivals, began, .. }) = state.call.take() else { return };
        let is_frame = matches!(call, Some(Call::Advance(_) | Call::AdvanceClock(..)));
        if state.edited.is_none() && (call.is_some() || !arrivals.is_empty()) {
            state.reel.push(Entry::Call(call.unwrap_or(Call::Settle), arrivals));
        }
        state.reel.let_pass((kernel.time().main_now() - began).into());
        state.failure.take_if(|_| state.reel.length() >= state.reel.keep().max(Duration::from_nanos(1)));
        if is_frame && !state.is_changed {
            match checksums(kernel) {
                Ok(checksums) => {
                    let check = state.reel.check(&checksums);
                    state.reel.push(check);
                    state.checksum = Some(checksums.local);
                }
                Err(_) => state.is_changed = true,
            }
        }
        if is_frame {
            self.catch_up(state, kernel);
        }
    }

    /// Notes whether the nodes have changed since something outside the game began an edit.
    fn end_edit(state: &mut State, kernel: &Kernel) {
        state.is_changed |= state.revision.take().is_some_and(|revision| revision != kernel.nodes().revision());
    }

    /// A message from outside, or else a note that the game must be saved afresh.
    fn letter(
        &self,
        state: &mut State,
        kernel: &Kernel,
        address: Address,
        message: &dyn AnyMessage,
        source: Source,
    ) -> Option<Letter> {
        let can_repeat = source != Source::Unrepeatable && message.message_type().info.options.save;
        let letter = can_repeat.then(|| self.cast.write(kernel, address, message)).flatten();
        state.is_changed |= letter.is_none();
        letter
    }

    fn arrive(&self, state: &mut State, letter: Option<Letter>, queued: bool) {
        if let Some((running, letter)) = state.call.as_mut().zip(letter) {
            running.arrivals.push(Arrival { after: self.course.position(), queued, letter });
        }
    }
}

impl Supervisor for Recorder {
    fn see(&self, kernel: &Kernel, activity: Activity) {
        let state = &mut *self.state.borrow_mut();
        self.course.see(kernel, activity);
        Self::end_edit(state, kernel);
        match activity {
            Activity::Calling(call) => self.begin_call(state, kernel, call),
            Activity::Called => self.end_call(state, kernel),
            Activity::Processed(taken) => {
                if let Some(running) = state.call.as_mut().filter(|running| taken < running.queue.len()) {
                    running.call = Some(Call::Process(Maybe::Some(
                        running.queue[..taken].iter().filter(|&&it| it).count() as u64,
                    )));
                }
            }
            Activity::Editing if !kernel.frame().is_delivering() => {
                state.is_changed |= state.call.take().is_some();
                Self::note_edit(state, kernel);
            }
            Activity::Editing if !kernel.frame().outside().is_empty() => {
                state.revision = Some(kernel.nodes().revision())
            }
            Activity::Editing
            | Activity::Scheduled(_)
            | Activity::Firing(_)
            | Activity::Stepping(_)
            | Activity::Shown => {}
        }
    }

    fn see_new_node(&self, nodes: &Nodes, made: Slot) {
        let state = &mut *self.state.borrow_mut();
        state.is_miscounted |= self.cast.note_made(nodes, made) && state.edited.is_some();
    }

    fn see_meddling(&self) {
        self.state.borrow_mut().is_changed = true;
    }

    fn screen(&self, kernel: &Kernel, message: &dyn AnyMessage, via: Via) -> Marks {
        let (state, address) = (&mut *self.state.borrow_mut(), kernel.frame().address());
        Self::end_edit(state, kernel);
        match self.course.delivering(kernel, via) {
            _ if state.edited.is_some() => {}
            Source::Given if via == Via::Call => {
                let awaits = state.call.as_mut().and_then(|running| running.awaits.take());
                let letter = awaits.and_then(|_| self.letter(state, kernel, address, message, Source::Outside));
                if let Some((running, letter)) = state.call.as_mut().zip(letter) {
                    running.call = Some(if awaits == Some(true) { Call::Ask(letter) } else { Call::Send(letter) });
                }
            }
            source @ (Source::Outside | Source::Unrepeatable)
                if reaches_the_game(kernel, message.message_type(), address) =>
            {
                let letter = self.letter(state, kernel, address, message, source);
                self.arrive(state, letter, false);
            }
            _ => {}
        }
        Marks::empty()
    }

    fn queueing(&self, kernel: &mut Kernel, address: Address, message: &dyn AnyMessage) -> Option<Marks> {
        let state = &mut *self.state.borrow_mut();
        if kernel.world().standing_of_queued(address) != Standing::Saved {
            // It is not on the tape, but it may keep a saved message from being replaced by a newer one.
            let is_from_outside = !kernel.frame().is_delivering() || address.marks.intersects(OUTSIDE);
            state.is_changed |=
                is_from_outside && !message.message_type().info.options.coalesce && seals(kernel, address);
            return Some(Marks::empty());
        }
        if !kernel.frame().is_delivering() {
            state.is_changed |= state.call.take().is_some();
            self.catch_up(state, kernel);
            state.checksum = None;
            let letter = self.letter(state, kernel, address, message, Source::Outside);
            letter.into_iter().for_each(|letter| state.reel.push(Entry::Enqueue(letter)));
        } else if let source @ (Source::Outside | Source::Unrepeatable) = self.course.queueing(address) {
            // As in a saved game, so that it coalesces with those that come from one.
            let address = Address { sender: address.sender.map(|it| kernel.world().saved_sender(it)), ..address };
            let letter = self.letter(state, kernel, address, message, source);
            self.arrive(state, letter, true);
        }
        state.is_changed |= state.stand_ins.would_coalesce_otherwise(kernel, address, message);
        Some(Marks::empty())
    }

    fn admits_stop(&self, kernel: &Kernel, message: &dyn AnyMessage) -> bool {
        self.state.borrow_mut().is_changed |=
            reaches_the_game(kernel, message.message_type(), kernel.frame().address());
        true
    }

    fn interject(&self, kernel: &mut Kernel) -> bool {
        Self::end_edit(&mut self.state.borrow_mut(), kernel);
        false
    }
}
