//! The monitor that fills the ring.
//!
//! All that it holds is bounded: so many entries, each with so many names and bytes, and one sender for each pair of a
//! listener type and a message type.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::ended::EndedTimer;
use super::entry::{HistoryEntry, Refusal, SentVia};
use crate::inspect::clock_name::ClockName;
use crate::inspect::listener_name::ListenerName;
use crate::inspect::text::clipped;
use crate::kernel::{Event, Frame, Kernel, Monitor, World};
use crate::model::id::ListenerId;
use crate::model::index::{ClockSlot, Kind, RouteId, Slot, TimerSlot};
use crate::model::message::AnyMessage;
use crate::model::origin::{Origin, Serial, Via};

/// In bytes.
const LONGEST_PAYLOAD: usize = 200;
/// How many hearers, and how many refusals, an entry names.
const MOST_NAMED: usize = 16;

#[derive(Default)]
pub(in crate::inspect) struct Recorder {
    capacity: Cell<usize>,
    /// Whether a `save` message without `Debug` has its saved text as its payload.
    shows_saved: bool,
    log: RefCell<Log>,
}

#[derive(Default)]
struct Log {
    ring: VecDeque<HistoryEntry>,
    ended_timers: VecDeque<EndedTimer>,
    /// The clock of the timer that is about to deliver, and its time, unless it is the main one.
    firing: Option<(ClockName, Duration)>,
    /// The latest of each type to send each message, or the game loop. It outlasts the ring.
    senders: FxHashMap<(Option<Kind>, RouteId), Option<ListenerId>>,
}

fn keep_latest<T>(ring: &mut VecDeque<T>, count: usize) {
    ring.drain(..ring.len().saturating_sub(count));
    ring.shrink_to(count);
}

#[cfg(feature = "serde")]
fn saved_text(message: &dyn AnyMessage) -> Option<String> {
    crate::save::shown::text_of(message).map(|text| clipped(format_args!("{text}"), LONGEST_PAYLOAD))
}

#[cfg(not(feature = "serde"))]
fn saved_text(_: &dyn AnyMessage) -> Option<String> {
    None
}

impl Recorder {
    pub(super) fn set_capacity(kernel: &mut Kernel, capacity: usize) {
        let recorder = kernel.extension::<Self>();
        let was_on = recorder.capacity.replace(capacity) > 0;
        if capacity == 0 {
            recorder.log.take();
            kernel.drop_unwanted_monitors();
        } else if was_on {
            let log = &mut *recorder.log.borrow_mut();
            keep_latest(&mut log.ring, capacity);
            keep_latest(&mut log.ended_timers, capacity);
        } else {
            kernel.add_monitor(recorder);
        }
    }

    /// One for a tracer, which is not the messenger's history.
    pub(in crate::inspect) fn apart(capacity: usize) -> Self {
        Self { capacity: Cell::new(capacity), shows_saved: true, log: RefCell::default() }
    }

    pub(in crate::inspect) fn len(&self) -> usize {
        self.log.borrow().ring.len()
    }

    pub(in crate::inspect) fn take_entries(&self) -> Vec<HistoryEntry> {
        self.log.take().ring.into()
    }

    pub(super) fn entries(&self) -> Vec<HistoryEntry> {
        self.log.borrow().ring.iter().cloned().collect()
    }

    pub(super) fn ended_timers(&self) -> Vec<EndedTimer> {
        self.log.borrow().ended_timers.iter().cloned().collect()
    }

    /// Who has been seen sending what, in no useful order: all in the ring, and the latest of each type from before.
    pub(in crate::inspect) fn sendings(&self) -> Vec<(Option<ListenerId>, RouteId)> {
        let log = self.log.borrow();
        let sent = log.ring.iter().filter(|entry| entry.via != SentVia::Replay);
        let recent = sent.map(|entry| (entry.sender.as_ref().map(|sender| sender.id), RouteId::of(entry.type_id)));
        recent.chain(log.senders.iter().map(|(&(_, route), &sender)| (sender, route))).collect()
    }

    fn begin(&self, kernel: &Kernel, message: &dyn AnyMessage, serial: Serial, via: Via, origin: Origin) {
        // Users' `Debug` runs before the log is touched, since it may panic.
        let payload = message.as_debug().map(|it| clipped(format_args!("{it:?}"), LONGEST_PAYLOAD));
        let payload = payload.or_else(|| self.shows_saved.then(|| saved_text(message))?);
        let (log, address, message_type) =
            (&mut *self.log.borrow_mut(), kernel.frame().address(), message.message_type());
        if log.ring.len() == self.capacity.get() {
            log.ring.pop_front();
        }
        if via != Via::Replay {
            let sender = address.sender.map(|sender| kernel.nodes().id(sender));
            log.senders.insert((sender.map(|sender| sender.kind), message_type.route), sender);
        }
        log.ring.push_back(HistoryEntry {
            number: serial.0.get(),
            cause: origin.cause.map(|cause| cause.0.get()),
            message: message.name(),
            payload,
            via: SentVia::of(via),
            time: kernel.time().main_now().into(),
            clock: log.firing.take().filter(|_| via == Via::Timer),
            sent_from: origin.line,
            sender: address.sender.map(|sender| ListenerName::of(kernel.world(), sender)),
            target: address.target.map(|target| ListenerName::of(kernel.world(), target)),
            is_broadcast: address.is_broadcast(),
            heard: 0,
            heard_by: Vec::new(),
            refused: 0,
            refusals: Vec::new(),
            stopped_by: None,
            type_id: message_type.type_id,
        });
    }

    fn note_ended(&self, timer: EndedTimer) {
        let ended = &mut self.log.borrow_mut().ended_timers;
        if ended.len() == self.capacity.get() {
            ended.pop_front();
        }
        ended.push_back(timer);
    }

    /// Changes the entry of the current message. Those of messages that it has nested may have come after it.
    fn amend(&self, kernel: &Kernel, change: impl FnOnce(&mut HistoryEntry)) {
        let (ring, number) = (&mut self.log.borrow_mut().ring, kernel.frame().serial().map(|serial| serial.0.get()));
        if let Some(at) = number.and_then(|number| ring.binary_search_by_key(&number, |entry| entry.number).ok()) {
            change(&mut ring[at]);
        }
    }
}

impl Monitor for Recorder {
    fn see(&self, kernel: &Kernel, event: Event<'_>) {
        let name = |slot| ListenerName::of(kernel.world(), slot);
        match event {
            Event::Began { message, serial, via, origin } => self.begin(kernel, message, serial, via, origin),
            Event::Done { recipient, has_heard: true } => self.amend(kernel, |entry| {
                entry.heard += 1;
                entry.heard_by.extend((entry.heard <= MOST_NAMED).then(|| name(recipient)));
            }),
            Event::Refused { wire, is_filtered, filter } => self.amend(kernel, |entry| {
                let file_line = kernel.wires().body(wire).and_then(|body| body.file_line()).filter(|_| is_filtered);
                entry.refused += 1;
                entry.refusals.extend((entry.refused <= MOST_NAMED).then(|| Refusal {
                    wire: name(wire),
                    filter,
                    file_line,
                }));
            }),
            Event::Stopped(listener) => self.amend(kernel, |entry| entry.stopped_by = Some(name(listener))),
            Event::Firing(clock) => {
                let reading = || (ClockName::of(kernel, clock), kernel.clocks().now(clock).into());
                self.log.borrow_mut().firing = (clock != ClockSlot::MAIN).then(reading);
            }
            Event::Turn | Event::Done { .. } | Event::Faulted(_) => {}
        }
    }

    fn see_timer_end(&self, world: &World, frame: &Frame, timer: TimerSlot, with: Option<Slot>) {
        EndedTimer::of(world, frame, timer, with).into_iter().for_each(|timer| self.note_ended(timer));
    }

    fn is_wanted(&self) -> bool {
        self.capacity.get() > 0
    }

    fn needs_origins(&self) -> bool {
        true
    }
}
