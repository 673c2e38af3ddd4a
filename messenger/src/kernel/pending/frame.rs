//! All that belongs to the current delivery. A nested call sets the frame aside on its own stack, and puts it back.

use crate::model::address::{Address, Marks};
use crate::model::index::{RouteId, Slot};
use crate::model::origin::Serial;
use crate::model::outcome::Delivery;
use crate::model::time::Nanos;

/// On whose behalf a `Context` acts.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Actor {
    /// The listener that is lent out, if any is.
    #[default]
    Running,
    /// One that is not lent out, or nobody.
    Proxy(Option<Slot>),
    /// One that was gone, last words and all, before this code began to run.
    Dropped(Slot),
}

/// One call of users' code. The handlers of one message share a number, and differ in their actors. So do the closures
/// that a task runs between two waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Call {
    pub(crate) number: u32,
    pub(crate) actor: Option<Slot>,
}

/// A number that passes from a message to the follow-ups and task steps that it causes, by which a layer above can trace a
/// loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Trail(pub(crate) u32);

impl Trail {
    pub(crate) const NONE: Self = Self(0);
}

/// What a follow-up keeps of the call that sent it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cause {
    /// `u32::MAX` for one that the messenger itself sends.
    pub(crate) call: u32,
    pub(crate) trail: Trail,
}

impl Cause {
    pub(crate) const NONE: Self = Self { call: u32::MAX, trail: Trail::NONE };
}

/// How many handlers have returned an error. It is never reset, so that a delivery whose result is unused pays nothing.
#[derive(Clone, Copy, Default)]
pub(crate) struct Failures(u32);

/// Numbers calls, across all frames.
#[derive(Default)]
pub(crate) struct CallCounter(u32);

impl CallCounter {
    /// Tells the code that runs next from all that ran before.
    #[inline(always)]
    pub(in crate::kernel) fn next(&mut self, frame: &mut Frame, trail: Trail) {
        self.0 = self.0.wrapping_add(1);
        frame.cause = Cause { call: self.0, trail };
    }
}

/// When the current message was sent. Only a handler that asks pays for looking it up.
#[derive(Clone, Copy)]
pub(crate) enum Sent {
    Now,
    /// The queue knows.
    Queued,
    At(Nanos),
}

/// Whether users' code may be running for the frame, and if so when its message was [`Sent`].
#[derive(Clone, Copy, Default)]
enum Stage {
    #[default]
    Closed,
    Open,
    OpenQueued,
    OpenLate,
    /// The plain walk has found that nobody will have the message.
    Unheard,
}

/// The fields that each delivery sets stand together, so that it takes fewer writes.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Frame {
    address: Address,
    is_stopped: bool,
    stage: Stage,
    /// Says where the running code comes from, if that is outside the game and there is a supervisor to care.
    outside: Marks,
    depth: u32,
    failures: Failures,
    /// Only in [`Stage::OpenLate`].
    sent_at: Nanos,
    actor: Actor,
    cause: Cause,
    /// The periods beyond the first that the firing timer stands for.
    missed_periods: u64,
    /// The delivery that has caused whatever is sent now, if it was recorded.
    serial: Option<Serial>,
}

impl Frame {
    #[inline]
    pub(crate) fn address(&self) -> Address {
        self.address
    }

    #[inline]
    pub(crate) fn route(&self) -> Option<RouteId> {
        self.address.route
    }

    pub(crate) fn sent(&self) -> Sent {
        match self.stage {
            Stage::OpenQueued => Sent::Queued,
            Stage::OpenLate => Sent::At(self.sent_at),
            _ => Sent::Now,
        }
    }

    #[inline(always)]
    pub(crate) fn is_stopped(&self) -> bool {
        self.is_stopped
    }

    #[inline(always)]
    pub(crate) fn failures(&self) -> Failures {
        self.failures
    }

    /// What has come of the current message, of which so many have `heard` since the failures stood as `before`.
    #[inline(always)]
    pub(crate) fn outcome(&self, heard: usize, before: Failures) -> Delivery {
        Delivery { heard, stopped: self.is_stopped, failed: self.failures.0.wrapping_sub(before.0) as usize }
    }

    /// Whether users' code is running, or may be about to, for the current message.
    #[inline]
    pub(crate) fn is_open(&self) -> bool {
        !matches!(self.stage, Stage::Closed)
    }

    /// Whether any message is on its way, in this frame or in one around it.
    #[inline]
    pub(crate) fn is_delivering(&self) -> bool {
        self.is_open() || self.depth > 0
    }

    #[inline]
    pub(crate) fn depth(&self) -> usize {
        self.depth as usize
    }

    #[inline(always)]
    pub(in crate::kernel) fn actor(&self) -> Actor {
        self.actor
    }

    /// For whom code is running, where `running` is the listener that is lent out.
    #[inline]
    pub(in crate::kernel) fn acting(&self, running: Option<Slot>) -> Option<Slot> {
        match self.actor {
            Actor::Running => running,
            Actor::Proxy(slot) => slot,
            Actor::Dropped(slot) => Some(slot),
        }
    }

    /// Makes that one the sender.
    #[inline]
    pub(in crate::kernel) fn sign(&self, mut address: Address, running: Option<Slot>) -> Address {
        address.marks = Marks::from_bits_retain(address.marks.bits() | self.outside.bits());
        match self.actor {
            Actor::Running => Address { sender: running, ..address },
            Actor::Proxy(sender) => Address { sender, ..address },
            Actor::Dropped(slot) => Address { sender: Some(slot), marks: address.marks | Marks::POSTHUMOUS, ..address },
        }
    }

    #[inline(always)]
    pub(in crate::kernel) fn cause(&self) -> Cause {
        self.cause
    }

    /// The number of the running call, which all the wires of one message share.
    pub(crate) fn call_number(&self) -> u32 {
        self.cause.call
    }

    pub(crate) fn trail(&self) -> Trail {
        self.cause.trail
    }

    pub(crate) fn periods(&self) -> u64 {
        self.missed_periods.saturating_add(1)
    }

    #[inline]
    pub(crate) fn outside(&self) -> Marks {
        self.outside
    }

    /// Gives what they were.
    #[inline]
    pub(in crate::kernel) fn set_outside(&mut self, marks: Marks) -> Marks {
        std::mem::replace(&mut self.outside, marks)
    }

    /// As [`serial`](Self::serial), even once the message is done.
    pub(crate) fn last_serial(&self) -> Option<Serial> {
        self.serial
    }

    #[inline]
    pub(crate) fn serial(&self) -> Option<Serial> {
        self.serial.filter(|_| self.is_open())
    }

    /// Makes a message the current one.
    #[inline(always)]
    pub(in crate::kernel) fn open(&mut self, address: Address, sent: Sent) {
        (self.address, self.is_stopped) = (address, false);
        match sent {
            Sent::Now => self.stage = Stage::Open,
            Sent::Queued => self.stage = Stage::OpenQueued,
            Sent::At(time) => (self.stage, self.sent_at) = (Stage::OpenLate, time),
        }
    }

    #[inline]
    pub(in crate::kernel) fn set_unheard(&mut self) {
        self.stage = Stage::Unheard;
    }

    #[inline]
    pub(in crate::kernel) fn is_unheard(&self) -> bool {
        matches!(self.stage, Stage::Unheard)
    }

    /// Lets code run once more for the follow-up that was last delivered.
    pub(in crate::kernel) fn reopen(&mut self) {
        self.stage = Stage::Open;
    }

    #[inline(always)]
    pub(in crate::kernel) fn close(&mut self) {
        self.stage = Stage::Closed;
    }

    /// Begins a call within this frame, and gives what [`end_call`](Self::end_call) needs.
    #[inline]
    pub(in crate::kernel) fn begin_call(&mut self, calls: &mut CallCounter, actor: Actor) -> (Actor, Cause) {
        match self.address.route {
            Some(_) => self.begin_own_call(calls, actor),
            None => (std::mem::replace(&mut self.actor, actor), self.cause),
        }
    }

    /// The same, with a number of its own, as any call has that is for a message.
    #[inline]
    pub(in crate::kernel) fn begin_own_call(&mut self, calls: &mut CallCounter, actor: Actor) -> (Actor, Cause) {
        let outer = (std::mem::replace(&mut self.actor, actor), self.cause);
        calls.next(self, self.cause.trail);
        outer
    }

    #[inline]
    pub(in crate::kernel) fn end_call(&mut self, outer: (Actor, Cause)) {
        (self.actor, self.cause) = outer;
    }

    /// Becomes a frame within this one. The caller keeps a copy, and puts it back.
    #[inline]
    pub(in crate::kernel) fn nest(&mut self) {
        (self.stage, self.actor, self.outside) = (Stage::Closed, Actor::Running, Marks::empty());
        self.nest_for_listener();
    }

    /// The same where a listener of the game is running for itself, and a message is about to be opened.
    #[inline]
    pub(in crate::kernel) fn nest_for_listener(&mut self) {
        self.missed_periods = 0;
        self.depth += 1;
    }

    #[inline]
    pub(in crate::kernel) fn stop(&mut self) {
        self.is_stopped = true;
    }

    pub(in crate::kernel) fn set_stopped(&mut self, is_stopped: bool) {
        self.is_stopped = is_stopped;
    }

    pub(in crate::kernel) fn count_failure(&mut self) {
        self.failures.0 = self.failures.0.wrapping_add(1);
    }

    pub(in crate::kernel) fn set_route(&mut self, route: RouteId) {
        self.address.route = Some(route);
    }

    pub(in crate::kernel) fn mark(&mut self, marks: Marks) {
        self.address.marks |= marks;
    }

    pub(in crate::kernel) fn set_trail(&mut self, trail: Trail) {
        self.cause.trail = trail;
    }

    #[inline]
    pub(in crate::kernel) fn set_missed_periods(&mut self, periods: u64) {
        self.missed_periods = periods;
    }

    #[inline]
    pub(in crate::kernel) fn set_serial(&mut self, serial: Option<Serial>) {
        self.serial = serial;
    }
}
