//! Clocks and timers together. Every change to a deadline comes through here, so that the clocks always hear of it.

use std::rc::Rc;
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::clock::{Clock, ClockKind, ClockState};
use super::clocks::{Clocks, LoneFrame};
use super::deadlines::Deadline;
use super::terms::{Phase, Terms};
use super::timers::TimerStore;
use crate::model::id::{ClockId, Family, TimerId};
use crate::model::index::{ClockSlot, TimerSlot};
use crate::model::stamp::Progress;
use crate::model::time::Nanos;

/// Timers, each with its clock's turn and how lately it began to wait.
type FrameWaiters = Vec<((u64, u64), TimerId)>;

/// `V` is a timer's message.
pub(crate) struct Time<V> {
    clocks: Clocks,
    timers: TimerStore<V>,
    /// The main clock's time, which every queued message reads.
    main_now: Nanos,
    /// The nested clocks that are held at the moment of the firing timer.
    held: Vec<ClockSlot>,
    frame_waiters: FrameWaiters,
    /// The clocks that were asked for from outside the game, where their ids may be held through a load.
    named_from_outside: FxHashSet<Rc<str>>,
}

#[inline]
fn firsts<V>(timers: &TimerStore<V>) -> impl Fn(ClockSlot) -> Option<Deadline> {
    |clock| timers.first(clock).map(|(deadline, _)| deadline)
}

impl<V> Time<V> {
    pub(in crate::kernel) fn new(family: Family) -> Self {
        Self {
            clocks: Clocks::new(family),
            timers: TimerStore::default(),
            main_now: Nanos::ZERO,
            held: Vec::new(),
            frame_waiters: Vec::new(),
            named_from_outside: FxHashSet::default(),
        }
    }

    #[inline]
    pub(crate) fn clocks(&self) -> &Clocks {
        &self.clocks
    }

    #[inline]
    pub(crate) fn timers(&self) -> &TimerStore<V> {
        &self.timers
    }

    #[inline]
    pub(in crate::kernel::world) fn timers_mut(&mut self) -> &mut TimerStore<V> {
        &mut self.timers
    }

    #[inline(always)]
    pub(crate) fn main_now(&self) -> Nanos {
        self.main_now
    }

    #[inline]
    fn now(&self, clock: ClockSlot) -> Nanos {
        if clock == ClockSlot::MAIN { self.main_now } else { self.other_now(clock) }
    }

    #[inline(never)]
    fn other_now(&self, clock: ClockSlot) -> Nanos {
        self.clocks.now(clock)
    }

    /// A clock as users see it, or else what an ended one reads as.
    pub(crate) fn shown(&self, slot: Option<ClockSlot>) -> &Clock {
        let clock = self.clocks.get(slot);
        let nested = slot.filter(|&slot| self.clocks.parent(slot).is_some());
        let first = nested.and_then(|slot| self.clocks.first(slot, &firsts(&self.timers)));
        clock.set_first_due(first.map_or(Nanos::NEVER, |(moment, _)| moment));
        clock
    }

    #[inline]
    pub(crate) fn remaining(&self, timer: TimerSlot) -> Nanos {
        self.timers.remaining(timer, self.now(self.timers.terms(timer).clock))
    }

    /// Whether setting a timer so would change nothing.
    #[inline]
    pub(in crate::kernel) fn is_set_for(&self, timer: TimerSlot, phase: Phase, remaining: Nanos) -> bool {
        phase == Phase::Moment && self.timers.is_set_for(timer, remaining, self.now(self.timers.terms(timer).clock))
    }

    /// The least that `advance` must be given for anything to happen.
    pub(crate) fn next_due(&self) -> Option<Duration> {
        let waiting = self.timers.waiting_for(Phase::NextAdvance).chain(self.timers.waiting_for(Phase::NextFrame));
        let waits = waiting.filter_map(|timer| self.clocks.until_running(self.timers.terms(timer).clock));
        waits.chain(self.clocks.next_due(firsts(&self.timers))).min().map(Duration::from)
    }

    /// Makes a timer wait for `phase`, or for `remaining` from now.
    #[inline]
    pub(in crate::kernel::world) fn set(&mut self, timer: TimerSlot, phase: Phase, remaining: Nanos) {
        let clock = self.timers.terms(timer).clock;
        self.timers.set(timer, phase, remaining, self.now(clock));
        self.post(clock);
    }

    /// Makes a timer wait for `delay`, or for the next `advance` if that is zero.
    #[inline]
    pub(in crate::kernel::world) fn set_after(&mut self, timer: TimerSlot, delay: Nanos) {
        self.set(timer, if delay == Nanos::ZERO { Phase::NextAdvance } else { Phase::Moment }, delay);
    }

    #[inline]
    pub(in crate::kernel::world) fn remove(&mut self, timer: TimerSlot) -> Option<V> {
        let clock = self.timers.terms(timer).clock;
        let value = self.timers.remove(timer);
        self.post(clock);
        value
    }

    /// Says whether anything changed.
    pub(in crate::kernel::world) fn set_paused(&mut self, timer: TimerSlot, is_paused: bool) -> bool {
        let is_change = self.timers.is_paused(timer) != is_paused;
        if is_change {
            let remaining = self.remaining(timer);
            self.timers.set_paused(timer, is_paused);
            self.set(timer, self.timers.phase(timer), remaining);
        }
        is_change
    }

    pub(in crate::kernel::world) fn set_frozen(&mut self, timer: TimerSlot, is_frozen: bool) {
        let remaining = self.remaining(timer);
        self.timers.set_frozen(timer, is_frozen);
        self.set(timer, self.timers.phase(timer), remaining);
    }

    /// Puts a timer on another clock, with the time that it has left.
    pub(in crate::kernel::world) fn move_to_clock(&mut self, timer: TimerSlot, clock: ClockSlot) {
        let former = self.timers.terms(timer).clock;
        if former != clock {
            let (remaining, waited) = (self.remaining(timer), self.timers.frames_waited(timer));
            self.timers.set_clock(timer, clock);
            self.post(former);
            self.set(timer, self.timers.phase(timer), remaining);
            self.timers.set_frames_waited(timer, waited);
        }
    }

    #[inline]
    fn post(&mut self, clock: ClockSlot) {
        if clock != ClockSlot::MAIN {
            self.post_other(clock);
        }
    }

    #[inline(never)]
    fn post_other(&mut self, clock: ClockSlot) {
        self.clocks.post(clock, &firsts(&self.timers));
    }

    pub(in crate::kernel::world) fn add_clock(
        &mut self,
        id: Option<ClockId>,
        kind: ClockKind,
        parent: Option<ClockSlot>,
        now: Nanos,
    ) -> ClockSlot {
        self.clocks.insert(id.map(ClockId::handle), kind, parent, now)
    }

    /// Whether the game loop, or something transient, has asked for the clock and may hold its id.
    pub(crate) fn is_named_from_outside(&self, name: &str) -> bool {
        self.named_from_outside.contains(name)
    }

    pub(in crate::kernel::world) fn note_named_from_outside(&mut self, name: &str) {
        if !self.is_named_from_outside(name) {
            self.named_from_outside.insert(Rc::from(name));
        }
    }

    /// Gives a new id to the clock in that id's home slot.
    pub(in crate::kernel::world) fn renew_clock(&mut self, id: ClockId) {
        self.clocks.renew(id);
    }

    pub(in crate::kernel::world) fn stale_clock_id(&mut self) -> ClockId {
        self.clocks.stale_id()
    }

    pub(in crate::kernel::world) fn clock_mut(&mut self, clock: Option<ClockSlot>) -> &mut Clock {
        clock.into_iter().for_each(|clock| self.timers.unshelve(clock));
        // Refreshes the deadline at which its reading stops.
        self.shown(clock);
        self.clocks.touch(clock, &firsts(&self.timers))
    }

    pub(in crate::kernel::world) fn set_parent(&mut self, clock: ClockSlot, parent: Option<ClockSlot>) {
        // What waits beneath it may be shelved under it, under one above it, or under one nested in it.
        if self.clocks.parent(clock) != parent {
            self.timers.unshelve_all();
        }
        self.clocks.set_parent(clock, parent, &firsts(&self.timers));
    }

    /// Removes a clock, and passes its timers and nested clocks to `heir`.
    pub(in crate::kernel::world) fn remove_clock(&mut self, clock: ClockSlot, heir: ClockSlot) {
        if let ClockKind::Named { name, .. } = self.clocks.kind(clock) {
            self.named_from_outside.remove(name);
        }
        while let Some(timer) = { self.timers.on(clock).next() } {
            self.move_to_clock(timer, heir);
        }
        while let Some(child) = { self.clocks.children(clock).next() } {
            self.set_parent(child, Some(heir));
        }
        self.timers.unshelve(clock);
        self.clocks.remove(clock, &firsts(&self.timers));
        self.timers.forget_clock(clock);
    }

    /// Sets a clock as a checkpoint had it. Its timers keep their deadlines, so the caller must set them again.
    pub(in crate::kernel::world) fn restore_clock(
        &mut self,
        clock: ClockSlot,
        state: ClockState,
        arrears: (u128, Nanos),
    ) {
        self.timers.unshelve(clock);
        self.clocks.restore(clock, state, arrears, &firsts(&self.timers));
        self.main_now = self.clocks.now(ClockSlot::MAIN);
    }

    pub(in crate::kernel::world) fn overtake(&mut self, timers: Progress, clocks: Progress) {
        self.timers.overtake(timers);
        self.clocks.overtake(clocks);
    }

    /// Drops the timers' messages, and forgets what no image would put right. One must be put back next.
    pub(in crate::kernel::world) fn empty(&mut self) {
        self.timers.empty();
        self.clocks.forget_progress();
        self.named_from_outside.clear();
    }

    pub(in crate::kernel::world) fn shrink_to_fit(&mut self) {
        self.clocks.shrink_to_fit();
        self.timers.shrink_to_fit();
        self.frame_waiters = Vec::new();
        self.named_from_outside.shrink_to_fit();
    }
}

/// Moving time.
impl<V> Time<V> {
    /// A shorter way than [`begin_advance`](Self::begin_advance), if only the main clock runs and nothing waits for a frame.
    #[inline]
    pub(in crate::kernel) fn begin_lone_frame(&mut self, frame: Duration) -> Option<LoneFrame> {
        if self.timers.waiting_for(Phase::NextAdvance).next().is_some() || self.has_frame_waiters() {
            return None;
        }
        let first = firsts(&self.timers)(ClockSlot::MAIN);
        let lone = self.clocks.begin_lone_frame(frame.into(), first, self.timers.advances() + 1)?;
        self.timers.begin_advance();
        if let LoneFrame::Over(now) = lone {
            self.main_now = now;
        }
        Some(lone)
    }

    /// Begins an `advance` of every clock by a frame, or of none yet. Zero delays fall due.
    #[inline]
    pub(in crate::kernel) fn begin_advance(&mut self, frame: Option<Duration>) {
        self.clocks.commit(&firsts(&self.timers));
        while let Some(timer) = { self.timers.waiting_for(Phase::NextAdvance).next() } {
            let clock = self.timers.terms(timer).clock;
            self.timers.set(timer, Phase::Moment, Nanos::ZERO, self.clocks.now(clock).min(Nanos::NEVER - Nanos(1)));
            self.post(clock);
        }
        self.timers.begin_advance();
        if let Some(frame) = frame {
            self.timers.shelve(|clock| {
                self.clocks.paused_above(clock).or_else(|| {
                    self.clocks.rouse(clock);
                    None
                })
            });
            self.clocks.begin_frame(frame.as_nanos());
        }
    }

    #[inline]
    pub(in crate::kernel) fn next_turn(&mut self) -> Option<ClockSlot> {
        self.clocks.next_turn(self.timers.advances())
    }

    pub(in crate::kernel) fn owe(&mut self, clock: ClockSlot, time: Nanos) {
        self.clocks.lineage(clock).for_each(|above| self.timers.unshelve(above));
        self.clocks.owe(clock, time, self.timers.advances());
    }

    /// The first timer on a clock or on any nested in it, and its moment on that clock.
    #[inline]
    pub(in crate::kernel) fn first_due(&mut self, clock: ClockSlot) -> Option<(Nanos, TimerSlot)> {
        self.clocks.commit(&firsts(&self.timers));
        let (mut at, mut moment) = (clock, None);
        loop {
            match (self.timers.first(at), self.clocks.first_nested(at)) {
                (own, Some((nested, child))) if own.is_none_or(|(own, _)| nested < own) => {
                    (at, moment) = (child, moment.or(Some(nested.0)));
                }
                (own, _) => return own.map(|((deadline, _), timer)| (moment.unwrap_or(deadline), timer)),
            }
        }
    }

    /// Moves a clock that has its turn.
    #[inline]
    pub(in crate::kernel) fn move_to(&mut self, clock: ClockSlot, moment: Nanos) {
        let now = self.clocks.move_to(clock, moment);
        if clock == ClockSlot::MAIN { self.main_now = now } else { self.post_other(clock) }
    }

    /// Until [`release`](Self::release), the clocks between `top` and that of the timer which
    /// [`first_due`](Self::first_due) found read the moment at which it was due.
    #[inline]
    pub(in crate::kernel) fn hold(&mut self, top: ClockSlot, timer: TimerSlot) {
        let clock = self.timers.terms(timer).clock;
        let mut at = clock;
        while at != top {
            let first = if at == clock {
                self.timers.first(at).map(|it| it.0)
            } else {
                self.clocks.first_nested(at).map(|it| it.0)
            };
            self.clocks.hold_at(at, first.map_or(Nanos::NEVER, |(moment, _)| moment));
            self.held.push(at);
            at = self.clocks.parent(at).expect("the timer's clock is nested in the one that has its turn");
        }
    }

    /// Takes that timer off its clock. It must then be removed.
    #[inline]
    pub(in crate::kernel) fn pop(&mut self, timer: TimerSlot) {
        self.timers.pop(self.timers.terms(timer).clock, timer);
    }

    #[inline]
    pub(in crate::kernel) fn note_firing(&mut self, timer: TimerSlot) {
        self.timers.note_firing(timer);
    }

    /// Takes a repeating timer's message for as long as that is being delivered.
    #[inline]
    pub(in crate::kernel) fn take_value(&mut self, timer: TimerSlot) -> Option<V> {
        self.timers.value_mut(timer).take()
    }

    /// Leaves the message where it is if the timer has ended meanwhile.
    #[inline]
    pub(in crate::kernel) fn return_value(&mut self, timer: TimerId, value: &mut Option<V>) {
        if let Some(slot) = self.timers.find(timer) {
            std::mem::swap(self.timers.value_mut(slot), value);
        }
    }

    /// Sets the timer that [`first_due`](Self::first_due) found for its next period, after those that it has `missed`.
    #[inline]
    pub(in crate::kernel) fn repeat(&mut self, timer: TimerSlot, missed: u64) {
        let Terms { span, clock, .. } = *self.timers.terms(timer);
        self.timers.repeat(timer, self.now(clock) + (Nanos(span.0 * missed) + span));
        self.post(clock);
    }

    #[inline]
    pub(in crate::kernel) fn release(&mut self) {
        while let Some(clock) = self.held.pop() {
            self.clocks.hold_at(clock, Nanos::NEVER);
        }
    }

    /// See [`Clocks::sit_out`].
    pub(in crate::kernel) fn sit_out(&mut self, clock: ClockSlot) -> bool {
        self.clocks.sit_out(clock)
    }

    pub(in crate::kernel) fn forfeit(&mut self, clock: ClockSlot) {
        self.clocks.forfeit(clock);
    }

    /// How far a timer's clock has yet to go in the turn of `top`, at the present speeds.
    pub(in crate::kernel) fn ahead(&self, top: ClockSlot, timer: TimerSlot) -> Nanos {
        let nested: Vec<_> = self.clocks.lineage(self.timers.terms(timer).clock).take_while(|&it| it != top).collect();
        nested.into_iter().rfold(self.clocks.arrears(top).1, |ahead, clock| {
            let mut state = self.clocks.get(Some(clock)).state();
            let scaled = state.scale(ahead.0.into());
            state.now + state.gain(scaled) - self.clocks.now(clock)
        })
    }

    #[inline]
    pub(in crate::kernel) fn has_frame_waiters(&self) -> bool {
        self.timers.waiting_for(Phase::NextFrame).next().is_some()
    }

    /// The timers that end with this frame, in order, in a buffer that goes back through [`put_back`](Self::put_back).
    pub(in crate::kernel) fn take_due_at_end_of_frame(&mut self) -> FrameWaiters {
        let mut due = std::mem::take(&mut self.frame_waiters);
        due.extend(self.timers.waiting_for(Phase::NextFrame).filter_map(|timer| {
            let waited = Some(self.timers.frames_waited(timer)).filter(|&frames| frames > 0)?;
            let turn = self.clocks.turn_in(self.timers.terms(timer).clock, self.timers.advances())?;
            Some(((turn, u64::MAX - waited), self.timers.id(timer)))
        }));
        due.sort_unstable();
        due
    }

    pub(in crate::kernel) fn put_back(&mut self, buffer: FrameWaiters) {
        self.frame_waiters = buffer;
    }

    #[inline]
    pub(in crate::kernel) fn end_advance(&mut self) {
        self.release();
        self.clocks.end_frame(&firsts(&self.timers));
    }
}
