//! Deliveries, faults and handlers' times, for a tool that follows a running game.

use std::cell::RefCell;
use std::fmt;
use std::rc::{Rc, Weak};
use std::time::Duration;
#[cfg(not(feature = "web"))]
use std::time::Instant;

use rustc_hash::FxHashMap;
#[cfg(feature = "web")]
use web_time::Instant;

use super::history::HistoryEntry;
use super::history::recorder::Recorder;
use super::listener_name::type_label;
use crate::api::Messenger;
use crate::kernel::{Event, Kernel, Monitor};
use crate::model::fault::Fault;
use crate::model::index::{Kind, RouteId, Slot};
use crate::model::origin::Via;

/// Follows a messenger until it is dropped. Made by [`Messenger::trace`].
#[must_use = "a tracer collects nothing once it is dropped"]
pub struct Tracer(Rc<Collected>);

/// What a [`Tracer`] has collected since it was last asked.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Trace {
    /// The first deliveries, oldest first. A `save` message without `Debug` has its saved text as its payload.
    pub deliveries: Vec<HistoryEntry>,
    /// How many more there were.
    pub skipped: u64,
    /// The first faults, each with the [number](HistoryEntry::number) of the delivery during which it arose.
    pub faults: Vec<(Fault, Option<u64>)>,
    /// How many more there were.
    pub skipped_faults: u64,
    /// Every handler that ran, sorted by listener type and then by message.
    pub times: Vec<HandlerTime>,
}

/// The time that listeners of one type have spent on one type of message.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HandlerTime {
    /// The listeners' type, without module paths; `Wire`, `Tap` or `Task` for one of those.
    pub listener_type: String,
    /// The message's stable name.
    pub message: &'static str,
    /// How many calls there were.
    pub calls: u64,
    /// Their real time, less that of the handlers that they nested.
    pub total: Duration,
    /// That of the slowest.
    pub longest: Duration,
}

/// # Following a running game
impl Messenger {
    /// Starts to collect deliveries, faults and the time spent in each handler. Between two calls of
    /// [`take`](Tracer::take) it keeps `capacity` deliveries and as many faults, and counts the rest.
    ///
    /// It changes nothing: the [history](Self::record), the [fault hook](Self::on_fault) and other tracers go on as they
    /// were. It reads the system's clock, which on `wasm32-unknown-unknown` needs the feature `web`.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # #[derive(Message)] struct Hit;
    /// # struct Orc;
    /// # #[handler] impl OnHit for Orc { fn _on_hit(&mut self, _: &Hit, _: &mut Context) {} }
    /// # let mut messenger = Messenger::new();
    /// messenger.register(Orc, All);
    /// let tracer = messenger.trace(100);
    /// messenger.broadcast(Hit);
    /// let trace = tracer.take();
    /// assert_eq!((trace.deliveries[0].message, trace.times[0].calls), ("general.hit", 1));
    /// ```
    pub fn trace(&mut self, capacity: usize) -> Tracer {
        let recorder = Recorder::apart(capacity);
        let collected = Rc::new(Collected { capacity, recorder, tally: RefCell::default() });
        self.edit().add_monitor(Rc::new(Collector(Rc::downgrade(&collected))));
        Tracer(collected)
    }
}

impl Tracer {
    /// Hands over what has been collected, and goes on collecting.
    pub fn take(&self) -> Trace {
        let Tally { trace, times, .. } = self.0.tally.take();
        let mut times: Vec<_> = times.into_values().collect();
        times.sort_unstable_by(|a, b| (&a.listener_type, a.message).cmp(&(&b.listener_type, b.message)));
        Trace { deliveries: self.0.recorder.take_entries(), times, ..trace }
    }
}

impl fmt::Debug for Tracer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tracer").field("capacity", &self.0.capacity).finish_non_exhaustive()
    }
}

struct Collected {
    capacity: usize,
    recorder: Recorder,
    tally: RefCell<Tally>,
}

#[derive(Default)]
struct Tally {
    trace: Trace,
    times: FxHashMap<(Kind, RouteId), HandlerTime>,
    /// When each running handler began, and how long those that it has nested took. The innermost is last.
    running: Vec<(Instant, Duration)>,
}

impl Tally {
    fn end_turn(&mut self, kernel: &Kernel, listener: Slot) {
        let (Some((began, nested)), Some(route)) = (self.running.pop(), kernel.frame().route()) else { return };
        let whole = began.elapsed();
        self.running.last_mut().into_iter().for_each(|outer| outer.1 += whole);
        let time = self.times.entry((kernel.nodes().kind(listener), route)).or_insert_with(|| HandlerTime {
            listener_type: type_label(kernel.world(), listener),
            message: kernel.registry().name(route),
            calls: 0,
            total: Duration::ZERO,
            longest: Duration::ZERO,
        });
        let own = whole.saturating_sub(nested);
        (time.calls, time.total, time.longest) = (time.calls + 1, time.total + own, time.longest.max(own));
    }
}

/// The messenger's end of a tracer.
struct Collector(Weak<Collected>);

impl Monitor for Collector {
    fn see(&self, kernel: &Kernel, event: Event<'_>) {
        let Some(collected) = self.0.upgrade() else { return };
        let Collected { capacity, recorder, tally } = &*collected;
        match event {
            Event::Began { via, .. } => {
                let tally = &mut *tally.borrow_mut();
                if via == Via::Call {
                    // A handler that panicked never ended its turn.
                    tally.running.clear();
                }
                if recorder.len() == *capacity {
                    tally.trace.skipped += 1;
                    return;
                }
            }
            Event::Turn => tally.borrow_mut().running.push((Instant::now(), Duration::ZERO)),
            Event::Done { recipient, .. } => tally.borrow_mut().end_turn(kernel, recipient),
            Event::Faulted(fault) => match &mut tally.borrow_mut().trace {
                trace if trace.faults.len() == *capacity => trace.skipped_faults += 1,
                trace => {
                    let during = kernel.frame().route().and(kernel.frame().serial());
                    trace.faults.push((fault.clone(), during.map(|serial| serial.0.get())));
                }
            },
            Event::Stopped(_) | Event::Refused { .. } | Event::Firing(_) => {}
        }
        recorder.see(kernel, event);
    }

    fn is_wanted(&self) -> bool {
        self.0.strong_count() > 0
    }

    fn needs_origins(&self) -> bool {
        true
    }
}
