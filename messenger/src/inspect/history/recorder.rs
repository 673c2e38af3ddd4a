//! The observer that fills the ring.
//!
//! All that it holds is bounded: so many entries, each with so many names and bytes; the paths of so many removed
//! listeners; and one sender for each pair of a listener type and a message type.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::entry::{HistoryEntry, Refusal, SentVia};
use crate::id::ListenerId;
use crate::index::{Kind, RouteId, Slot};
use crate::inspect::listener_name::{ListenerName, Namer};
use crate::inspect::text::clipped;
use crate::message::AnyMessage;
use crate::origin::{Origin, Serial, Via};
use crate::state::{Event, Observer, State};

/// In bytes.
const LONGEST_PAYLOAD: usize = 200;
/// How many hearers, and how many refusals, an entry names.
const MOST_NAMED: usize = 16;
/// Even the smallest ring must be able to name the parts of an object that one handler removed.
const FEWEST_PATHS: usize = 256;

#[derive(Default)]
pub(in crate::inspect) struct Recorder {
    capacity: Cell<usize>,
    tape: RefCell<Tape>,
}

#[derive(Default)]
struct Tape {
    ring: VecDeque<HistoryEntry>,
    namer: Namer,
    /// The wire that has last begun to act, named while it still had its target.
    acting: Option<ListenerName>,
    /// The latest of each type to send each message, or the game loop. It outlasts the ring.
    senders: FxHashMap<(Option<Kind>, RouteId), Option<ListenerId>>,
}

impl Recorder {
    pub(super) fn set_capacity(state: &mut State, capacity: usize) {
        let recorder = state.extension::<Self>();
        let was_on = recorder.capacity.replace(capacity) > 0;
        state.watch.records = capacity > 0;
        if capacity == 0 {
            recorder.tape.take();
            state.watch.observers.retain(|observer| observer.is_wanted());
        } else if was_on {
            let ring = &mut recorder.tape.borrow_mut().ring;
            ring.drain(..ring.len().saturating_sub(capacity));
            ring.shrink_to(capacity);
        } else {
            state.watch.observers.push(recorder);
        }
        state.watch_changed();
    }

    pub(super) fn entries(&self) -> Vec<HistoryEntry> {
        self.tape.borrow().ring.iter().cloned().collect()
    }

    /// Who has been seen sending what, in no useful order: all in the ring, and the latest of each type from before.
    pub(in crate::inspect) fn sendings(&self) -> Vec<(Option<ListenerId>, RouteId)> {
        let tape = self.tape.borrow();
        let sent = tape.ring.iter().filter(|entry| entry.via != SentVia::Replay);
        let recent = sent.map(|entry| (entry.sender.as_ref().map(|sender| sender.id), RouteId::of(entry.type_id)));
        recent.chain(tape.senders.iter().map(|(&(_, route), &sender)| (sender, route))).collect()
    }

    fn begin(&self, state: &State, message: &dyn AnyMessage, serial: Serial, via: Via, origin: Origin) {
        // Users' `Debug` runs before the tape is touched, since it may panic.
        let payload = message.as_debug().map(|it| clipped(format_args!("{it:?}"), LONGEST_PAYLOAD));
        let (tape, address, message_type) =
            (&mut *self.tape.borrow_mut(), state.envelope.address, message.message_type());
        if tape.ring.len() == self.capacity.get() {
            tape.ring.pop_front();
        }
        if via != Via::Replay {
            let sender = address.sender.map(|sender| state.arena.id(sender));
            tape.senders.insert((sender.map(|sender| sender.kind), message_type.route), sender);
        }
        tape.ring.push_back(HistoryEntry {
            number: serial.0.get(),
            cause: origin.cause.map(|cause| cause.0.get()),
            message: message.name(),
            payload,
            via: SentVia::of(via),
            time: state.main_time().into(),
            sent_from: origin.line,
            sender: address.sender.map(|sender| tape.namer.name(state, sender)),
            target: address.target.map(|target| tape.namer.name(state, target)),
            is_broadcast: address.is_broadcast(),
            heard: 0,
            heard_by: Vec::new(),
            refused: 0,
            refusals: Vec::new(),
            stopped_by: None,
            type_id: message_type.type_id,
        });
    }

    /// Adds to the entry of the current delivery, given a way to name a listener.
    fn amend(&self, state: &State, change: impl FnOnce(&mut HistoryEntry, &dyn Fn(Slot) -> ListenerName)) {
        let Tape { ring, namer, acting, .. } = &mut *self.tape.borrow_mut();
        let name = |slot| match acting.as_ref().filter(|wire| wire.id == state.arena.id(slot)) {
            Some(wire) => wire.clone(),
            None => namer.name(state, slot),
        };
        if let Some(entry) = ring.back_mut() {
            change(entry, &name);
        }
    }
}

impl Observer for Recorder {
    fn see(&self, state: &State, event: Event<'_>) {
        match event {
            Event::Began { message, serial, via, origin } => {
                self.tape.borrow_mut().acting = None;
                self.begin(state, message, serial, via, origin);
            }
            Event::Acting(wire) => {
                let tape = &mut *self.tape.borrow_mut();
                tape.acting = Some(tape.namer.name(state, wire));
            }
            Event::Heard(listener) => self.amend(state, |entry, name| {
                entry.heard += 1;
                entry.heard_by.extend((entry.heard <= MOST_NAMED).then(|| name(listener)));
            }),
            Event::Refused { wire, filter } => self.amend(state, |entry, name| {
                entry.refused += 1;
                entry.refusals.extend((entry.refused <= MOST_NAMED).then(|| Refusal { wire: name(wire), filter }));
            }),
            Event::Stopped(listener) => self.amend(state, |entry, name| entry.stopped_by = Some(name(listener))),
            Event::Ending(listener) => {
                self.tape.borrow_mut().namer.remember(state, listener, self.capacity.get().max(FEWEST_PATHS));
            }
        }
    }

    fn is_wanted(&self) -> bool {
        self.capacity.get() > 0
    }
}
