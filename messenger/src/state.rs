//! Ties the knot: the state holds users' handlers, and handlers are given the state.
//!
//! Only data and the signatures of callbacks live here. The operations are in `listeners`, `deliver` and `timing`.

use std::any::Any;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use crate::clock::Clock;
use crate::collections::{Chains, Counts, Keys, Relation, Table};
use crate::fault::Fault;
use crate::id::{ClockId, ListenerId};
use crate::index::{BindingId, ClockSlot, Index, Kind, RouteId, Slot};
use crate::limits::Limits;
use crate::linking::Local;
use crate::message::AnyMessage;
use crate::origin::{Line, Origin, Serial, Via};
use crate::raw::{AnyBox, Arena, Capsule, Erase, Flags, Host, Loans};
use crate::stamp::Stamps;
use crate::store::cascade::Cascade;
use crate::store::inbox::{Doorbell, Inbox};
use crate::store::queue::{self, Address, Queue};
use crate::store::routes::{Binding, KindInfo, Rank, Route, TapRules};
use crate::store::signals::Signals;
use crate::store::timers::TimerStore;
use crate::time::Nanos;

/// A handler's way to the messenger.
///
/// It has the calls of [`Messenger`](crate::Messenger) but for those that deliver at once, save or set hooks, and it
/// knows who is running and who sent the message. What it broadcasts or sends is a *follow-up*: delivered once the
/// current message has reached everyone, so no handler is ever re-entered.
pub struct Context<'a> {
    pub(crate) state: Local<&'a mut State>,
}

impl<'a> Context<'a> {
    #[inline(always)]
    pub(crate) fn new(state: &'a mut State) -> Self {
        Self { state: Local::new(state) }
    }
}

#[derive(Default)]
pub(crate) struct State {
    // Who is there.
    pub(crate) arena: Arena<State>,
    pub(crate) kinds: Table<Kind, Option<KindInfo>>,
    pub(crate) by_kind: Chains<Kind, Slot>,
    pub(crate) owners: Relation<Slot>,
    pub(crate) keys: Keys<Slot, Slot>,
    /// The nearest listener with a key, among each listener and its owners.
    pub(crate) scopes: Table<Slot, Option<Slot>>,
    pub(crate) default_clocks: Table<Slot, ClockSlot>,
    pub(crate) priorities: Table<Slot, i32>,
    /// Wires, by the listener that they hear and by the one that they act on.
    pub(crate) wire_sources: Relation<Slot>,
    pub(crate) wire_targets: Relation<Slot>,
    /// The type that each wire maps its message to, if it maps.
    pub(crate) wire_outputs: Table<Slot, Option<&'static str>>,
    /// What still names each slot: waiting and kept messages, timers' senders, and detached parts.
    pub(crate) pins: Counts,
    /// Each listener's queued broadcasts, and its dead parts that have some. Wires linger for these.
    pub(crate) in_flight: Counts,

    // Who hears what.
    pub(crate) routes: Table<RouteId, Option<Route>>,
    pub(crate) bindings: Vec<Binding>,
    pub(crate) taps: BTreeMap<ListenerId, TapRules>,
    /// The types that have a kept message, in the order sent.
    pub(crate) sticky: Vec<RouteId>,

    // What is being delivered.
    pub(crate) envelope: Envelope,
    pub(crate) actor: Actor,
    /// How far a sticky broadcast has got.
    pub(crate) turn: Option<Rank>,
    /// The periods beyond the first that the firing timer stands for.
    pub(crate) missed_periods: u64,
    /// On whom a caught panic is blamed, where that is not the listener that was called.
    pub(crate) blame: Option<Slot>,
    /// Whether the wire that has its turn has begun its action. It is kept here so that a panic does not lose it.
    pub(crate) wire_acted: bool,
    pub(crate) loans: Loans,

    // What waits.
    pub(crate) signals: Rc<Signals>,
    pub(crate) chores: VecDeque<Chore>,
    pub(crate) ready: VecDeque<(ListenerId, Option<Serial>)>,
    pub(crate) follow_ups: queue::Line<FollowUp>,
    pub(crate) stranded: VecDeque<Stranded>,
    pub(crate) cascade: Cascade,
    pub(crate) graves: VecDeque<Slot>,
    pub(crate) queue: Queue,
    pub(crate) lanes: Table<RouteId, Lane>,
    pub(crate) clocks: Clocks,
    pub(crate) timers: TimerStore<Capsule<dyn Alarm>>,
    pub(crate) inbox: Option<Inbox<Box<dyn Parcel>>>,
    /// What bridges hand over. It is apart from `inbox` so that a peer can take none of the backlog.
    #[cfg(feature = "nats")]
    pub(crate) imports: Option<Inbox<Box<dyn Parcel>>>,
    pub(crate) doorbell: Arc<Doorbell>,
    /// Tasks that outside futures have woken, and that the current `process` or `advance` will run.
    pub(crate) woken: VecDeque<ListenerId>,

    // What the program has asked for.
    pub(crate) limits: Limits,
    pub(crate) hooks: Hooks,
    pub(crate) watch: Watch,
    /// The state of the layers above, one value of each type.
    extensions: Vec<Rc<dyn Any>>,

    // Buffers that are kept so that delivering and removing allocate nothing.
    pub(crate) guests: Vec<Guest>,
    pub(crate) doomed: VecDeque<Slot>,
}

/// The waiting values of one message type, and the calls that know that type.
pub(crate) struct Lane {
    pub(crate) values: AnyBox,
    pub(crate) deliver_queued: fn(&mut State, RouteId, Origin),
    pub(crate) deliver_follow_up: fn(&mut State, RouteId, Origin),
    pub(crate) drop_first_queued: fn(&mut AnyBox),
    pub(crate) take_queued: fn(&mut AnyBox) -> Box<dyn Any>,
    pub(crate) take_follow_ups: fn(&mut AnyBox) -> Box<dyn Any>,
}

/// The lane of a type that has never waited. Nothing is ever asked of it.
impl Default for Lane {
    fn default() -> Self {
        Self {
            values: AnyBox::new(()),
            deliver_queued: |_, _, _| unreachable!(),
            deliver_follow_up: |_, _, _| unreachable!(),
            drop_first_queued: |_| unreachable!(),
            take_queued: |_| unreachable!(),
            take_follow_ups: |_| unreachable!(),
        }
    }
}

/// What a handler can learn about the current message.
#[derive(Clone, Copy, Default)]
pub(crate) struct Envelope {
    /// A message that is sent now holds [`Nanos::NEVER`], which spares it a look at the clock.
    pub(crate) sent_at: Nanos,
    pub(crate) address: Address,
    pub(crate) route: Option<RouteId>,
    pub(crate) stopped: bool,
}

/// On whose behalf a [`Context`] acts.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Actor {
    /// The listener that is lent out, if any is.
    #[default]
    Running,
    /// A listener that is not lent out, or nobody.
    Proxy(Option<Slot>),
    /// The dead owner of a wire that lingers.
    Ghost(Slot),
}

#[derive(Clone, Copy)]
pub(crate) enum FollowUp {
    Message(RouteId, Address),
    FirstStep(ListenerId),
}

/// A message from the game loop whose call unwound before its turn came, because the work ahead of it panicked.
pub(crate) struct Stranded {
    pub(crate) message: Box<dyn AnyMessage>,
    pub(crate) target: Option<ListenerId>,
    pub(crate) line: Line,
}

/// Work that must wait until no message is being delivered.
pub(crate) enum Chore {
    Seat(ListenerId, BindingId),
    Prioritise(ListenerId, i32),
    Sweep(RouteId),
    Unhush(Slot),
    EndIfOrphan(ListenerId),
    Bury(Slot),
    /// Users' values are dropped only when the state is whole, since their `Drop` may panic.
    Discard(#[expect(dead_code, reason = "held only to be dropped")] Box<dyn Any>),
    DiscardAlarm(#[expect(dead_code, reason = "held only to be dropped")] Capsule<dyn Alarm>),
}

/// A listener that is to hear the current message, but not by way of the roster.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Guest {
    pub(crate) rank: Rank,
    pub(crate) slot: Slot,
    pub(crate) binding: BindingId,
}

/// What happens when a timer fires.
pub(crate) trait Alarm: 'static {
    fn ring(&mut self, state: &mut State, origin: Origin);
    /// Its message; a task's sleep has none.
    #[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "only a save reads it"))]
    fn message(&self) -> Option<&dyn AnyMessage>;
}

impl<A: Alarm> Erase<dyn Alarm> for A {
    fn erase(&self) -> &dyn Alarm {
        self
    }

    fn erase_mut(&mut self) -> &mut dyn Alarm {
        self
    }
}

/// A message from another thread.
pub(crate) trait Parcel: Any + Send {
    fn enqueue(self: Box<Self>, state: &mut State);
    /// Whether it was sent through the global remote.
    fn is_global(&self) -> bool;
}

/// The listener that stands for a task.
pub(crate) struct Job(pub(crate) Option<Box<dyn Steps>>);

impl Job {
    pub(crate) fn step(&mut self, state: &mut State) {
        if let Some(steps) = &mut self.0 {
            steps.step(state);
        }
    }
}

pub(crate) trait Steps {
    fn step(&mut self, state: &mut State);
    fn end(self: Box<Self>, state: &mut State);
}

/// The listener that stands for a tap.
pub(crate) struct Tap(pub(crate) Box<TapFn>);

type TapFn = dyn FnMut(&dyn AnyMessage, &mut Context<'_>);
type UnheardHook = dyn FnMut(&dyn AnyMessage);
type FaultHook = dyn FnMut(&Fault);

#[derive(Default)]
pub(crate) struct Hooks {
    pub(crate) unheard: Option<Box<UnheardHook>>,
    pub(crate) fault: Option<Box<FaultHook>>,
    /// With no hook, the first fault of the outer call, and how many more there were.
    pub(crate) unhandled: Option<(Fault, usize)>,
    pub(crate) data_faults: u64,
}

/// Whatever makes deliveries go one listener at a time.
#[derive(Default)]
pub(crate) struct Watch {
    /// Whether panics are caught or anything observes.
    pub(crate) on: bool,
    pub(crate) catches_panics: bool,
    pub(crate) observers: Vec<Rc<dyn Observer>>,
    /// Whether waiting messages carry their origins.
    pub(crate) records: bool,
    /// The latest delivery.
    pub(crate) serial: Option<Serial>,
    /// The delivery that has caused whatever is sent now.
    pub(crate) cause: Option<Serial>,
}

pub(crate) trait Observer {
    fn see(&self, state: &State, event: Event<'_>);
    /// One that is no longer wanted is dropped as the next delivery begins.
    fn is_wanted(&self) -> bool;
}

/// A step in the delivery of the message in [`State::envelope`], or the end of a listener.
#[derive(Clone, Copy)]
pub(crate) enum Event<'a> {
    Began {
        message: &'a dyn AnyMessage,
        serial: Serial,
        via: Via,
        origin: Origin,
    },
    /// A wire is about to act, after which it may have ended and forgotten its target.
    Acting(Slot),
    Heard(Slot),
    Stopped(Slot),
    /// A wire did not act, because of the filter on that line or else because its target is disabled.
    Refused {
        wire: Slot,
        filter: Option<Line>,
    },
    /// A listener is about to lose its key. Told only while recording.
    Ending(Slot),
}

/// The clocks, in the order they were made.
pub(crate) struct Clocks {
    pub(crate) all: Vec<(ClockId, Clock)>,
    pub(crate) by_name: BTreeMap<String, ClockId>,
    pub(crate) stamps: Stamps,
    /// The clocks that have run in the current `advance`, and whose `next_frame` sleeps are yet to end.
    pub(crate) ran: VecDeque<ClockSlot>,
}

impl Default for Clocks {
    fn default() -> Self {
        let main = Clock::new("main".to_owned());
        let by_name = BTreeMap::from([(main.name.clone(), ClockId::MAIN)]);
        Self { all: vec![(ClockId::MAIN, main)], by_name, stamps: Stamps::default(), ran: VecDeque::new() }
    }
}

impl std::ops::Index<ClockSlot> for Clocks {
    type Output = Clock;

    #[inline(always)]
    fn index(&self, slot: ClockSlot) -> &Clock {
        &self.all[slot.position()].1
    }
}

impl std::ops::IndexMut<ClockSlot> for Clocks {
    #[inline(always)]
    fn index_mut(&mut self, slot: ClockSlot) -> &mut Clock {
        &mut self.all[slot.position()].1
    }
}

impl State {
    /// The slot of `id`, unless it has been removed.
    #[inline(always)]
    pub(crate) fn alive(&self, id: ListenerId) -> Option<Slot> {
        self.arena.find(id, Flags::DEAD)
    }

    #[inline(always)]
    pub(crate) fn is_dead(&self, slot: Slot) -> bool {
        self.arena.has(slot, Flags::DEAD)
    }

    #[inline(always)]
    pub(crate) fn acting(&self) -> Option<Slot> {
        match self.actor {
            Actor::Running => self.arena.running(),
            Actor::Proxy(slot) => slot,
            Actor::Ghost(slot) => Some(slot),
        }
    }

    pub(crate) fn type_name(&self, slot: Slot) -> &'static str {
        self.kinds[self.arena.id(slot).kind].type_name
    }

    #[inline(always)]
    pub(crate) fn main_time(&self) -> Nanos {
        self.clocks[ClockSlot::MAIN].now
    }

    /// What to keep with a message that is sent from `line` and delivered later.
    #[inline(always)]
    pub(crate) fn origin(&self, line: Line) -> Option<Origin> {
        // The game loop's own calls have no cause, whatever was delivered last.
        let is_caused = || self.arena.is_lending() || self.actor != Actor::Running;
        self.watch.records.then(|| Origin { line: Some(line), cause: self.watch.cause.filter(|_| is_caused()) })
    }

    pub(crate) fn find_extension<T: Any>(&self) -> Option<Rc<T>> {
        self.extensions.iter().find(|extension| extension.is::<T>())?.clone().downcast().ok()
    }

    pub(crate) fn extension<T: Any + Default>(&mut self) -> Rc<T> {
        self.find_extension().unwrap_or_else(|| {
            let extension = Rc::<T>::default();
            self.extensions.push(extension.clone());
            extension
        })
    }
}

impl Host for State {
    #[inline(always)]
    fn arena(&mut self) -> &mut Arena<Self> {
        &mut self.arena
    }

    #[inline(always)]
    fn is_stopped(&self) -> bool {
        self.envelope.stopped
    }
}

impl AsMut<Loans> for State {
    fn as_mut(&mut self) -> &mut Loans {
        &mut self.loans
    }
}
