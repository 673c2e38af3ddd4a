//! Pending timers, indexed by deadline, owner, target, clock, key and type. The store reads no clock: time is passed in.
//!
//! # Invariant
//!
//! A timer that is *armed* has exactly one live entry: in its clock's agenda at its `deadline`, or in the list of its
//! phase. It is armed unless it is paused or will never be due. One that waits for a frame beneath a paused clock may be
//! *shelved* in a list of that clock's instead, where frames do not visit it.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::deadlines::Deadline;
use super::terms::{Phase, Round, Terms};
use crate::collections::{Agenda, Chains, Due, DueOrder, Keys, Links, Slab, Table};
use crate::hints::cold;
use crate::model::id::TimerId;
use crate::model::index::{ClockSlot, RouteId, Slot, TimerSlot};
use crate::model::origin::Origin;
use crate::model::stamp::{Progress, Stamp, Stamps};
use crate::model::time::Nanos;

struct TimerRecord<V> {
    terms: Terms,
    /// A sleep has none, nor has a timer while it fires.
    value: Option<V>,
    /// When armed for a moment, that moment; for another phase, the number of the `advance`. Otherwise the time left.
    deadline: Nanos,
    ticket: u32,
    phase: Phase,
    is_armed: bool,
    is_paused: bool,
    /// It is kept still while a frame is played again, whether or not it is paused.
    is_frozen: bool,
    /// Its clock was not named, so it follows its listeners'.
    has_default_clock: bool,
}

impl<V> Default for TimerRecord<V> {
    #[inline]
    fn default() -> Self {
        Self {
            terms: Terms::new(Nanos::ZERO, ClockSlot::MAIN),
            value: None,
            deadline: Nanos::NEVER,
            ticket: 0,
            phase: Phase::Moment,
            is_armed: false,
            is_paused: false,
            is_frozen: false,
            has_default_clock: true,
        }
    }
}

/// `V` is a timer's message.
pub(crate) struct TimerStore<V> {
    all: Slab<TimerSlot, TimerRecord<V>>,
    agendas: Table<ClockSlot, Option<Box<Agenda<TimerSlot>>>>,
    /// The first timers that wait for the start and for the end of an `advance`.
    waiting: [Option<TimerSlot>; 2],
    in_phase: Links<TimerSlot>,
    /// The first timer that is shelved under each clock, and the clock that each is shelved under.
    shelves: FxHashMap<ClockSlot, Option<TimerSlot>>,
    shelved: Table<TimerSlot, Option<ClockSlot>>,
    by_owner: Chains<Slot, TimerSlot>,
    /// Only those whose target is not also their owner.
    by_target: Chains<Slot, TimerSlot>,
    /// Only those that are not on the main clock.
    by_clock: Chains<ClockSlot, TimerSlot>,
    /// Made when first asked for, so that other programs pay nothing to keep it.
    by_route: OnceCell<Chains<RouteId, TimerSlot>>,
    keys: Keys<Slot, TimerSlot>,
    origins: Table<TimerSlot, Origin>,
    last_origin: Origin,
    /// Only for those whose round is not plain.
    rounds: FxHashMap<TimerSlot, Round>,
    tickets: u32,
    tickets_before_advance: u32,
    advances: u64,
}

impl<V> Default for TimerStore<V> {
    fn default() -> Self {
        Self {
            all: Slab::default(),
            agendas: Table::default(),
            waiting: [None; 2],
            in_phase: Links::default(),
            shelves: FxHashMap::default(),
            shelved: Table::default(),
            by_owner: Chains::default(),
            by_target: Chains::default(),
            by_clock: Chains::default(),
            by_route: OnceCell::new(),
            keys: Keys::default(),
            origins: Table::default(),
            last_origin: Origin::default(),
            rounds: FxHashMap::default(),
            tickets: 0,
            tickets_before_advance: 0,
            advances: 0,
        }
    }
}

fn is_live<V>(all: &Slab<TimerSlot, TimerRecord<V>>) -> impl Fn(&Due<TimerSlot>) -> bool {
    |due| all.get(due.item).is_some_and(|it| it.is_armed && it.ticket == due.ticket && all.stamp(due.item) == due.stamp)
}

/// Reading.
impl<V> TimerStore<V> {
    #[inline]
    pub(crate) fn id(&self, slot: TimerSlot) -> TimerId {
        TimerId(self.all.handle(slot))
    }

    #[inline]
    pub(crate) fn find(&self, id: TimerId) -> Option<TimerSlot> {
        self.all.find(id.0).map(|(slot, _)| slot)
    }

    pub(crate) fn len(&self) -> usize {
        self.all.len()
    }

    /// The first slot past all that are in use.
    pub(crate) fn end(&self) -> TimerSlot {
        self.all.end()
    }

    /// Every timer, in no useful order.
    pub(crate) fn all(&self) -> impl Iterator<Item = TimerSlot> {
        self.all.iter().map(|(slot, _)| slot)
    }

    /// The same, with their stamps and terms.
    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = (TimerSlot, Stamp, &Terms)> {
        self.all.stamped().map(|(slot, stamp, record)| (slot, stamp, &record.terms))
    }

    #[inline]
    pub(crate) fn terms(&self, slot: TimerSlot) -> &Terms {
        &self.all[slot].terms
    }

    #[inline]
    pub(crate) fn value(&self, slot: TimerSlot) -> Option<&V> {
        self.all[slot].value.as_ref()
    }

    pub(crate) fn phase(&self, slot: TimerSlot) -> Phase {
        self.all[slot].phase
    }

    pub(crate) fn is_paused(&self, slot: TimerSlot) -> bool {
        self.all[slot].is_paused
    }

    pub(crate) fn has_default_clock(&self, slot: TimerSlot) -> bool {
        self.all[slot].has_default_clock
    }

    /// How many frames it has been passed over for, if it waits for the end of one.
    #[inline]
    pub(crate) fn frames_waited(&self, slot: TimerSlot) -> u64 {
        let record = &self.all[slot];
        if record.is_armed && record.phase == Phase::NextFrame {
            self.advances.wrapping_sub(record.deadline.0)
        } else {
            0
        }
    }

    #[inline]
    pub(crate) fn key(&self, slot: TimerSlot) -> Option<&Rc<str>> {
        self.keys.key(slot)
    }

    pub(crate) fn keyed(&self, owner: Option<Slot>, key: &str) -> Option<TimerSlot> {
        self.keys.find(owner, key)
    }

    /// Those with this key, whoever owns them.
    pub(crate) fn all_keyed(&self, key: &str) -> impl Iterator<Item = TimerSlot> {
        self.keys.named(key)
    }

    /// Those with a message of this type, in no useful order.
    pub(crate) fn sending(&self, route: RouteId) -> impl Iterator<Item = TimerSlot> {
        let index_all = || {
            let mut by_route = Chains::default();
            for (slot, _, terms) in self.iter() {
                terms.route.into_iter().for_each(|route| by_route.push(route, slot));
            }
            by_route
        };
        self.by_route.get_or_init(index_all).iter(route)
    }

    #[inline]
    pub(crate) fn origin(&self, slot: TimerSlot) -> Origin {
        self.origins.get(slot)
    }

    /// That of the timer which is firing, and may have ended for that.
    pub(in crate::kernel) fn last_origin(&self) -> Origin {
        self.last_origin
    }

    #[inline]
    pub(crate) fn round(&self, slot: TimerSlot) -> Round {
        if self.rounds.is_empty() { Round::Plain } else { self.rounds.get(&slot).copied().unwrap_or(Round::Plain) }
    }

    #[inline]
    pub(crate) fn owned_by(&self, owner: Slot) -> impl Iterator<Item = TimerSlot> {
        self.by_owner.iter(owner)
    }

    /// Those that end with `listener`.
    #[inline]
    pub(crate) fn tied_to(&self, listener: Slot) -> impl Iterator<Item = TimerSlot> {
        self.by_owner.iter(listener).chain(self.by_target.iter(listener))
    }

    /// Those on a clock other than the main one.
    pub(crate) fn on(&self, clock: ClockSlot) -> impl Iterator<Item = TimerSlot> {
        self.by_clock.iter(clock)
    }

    /// The armed ones that wait for the start or for the end of an `advance`, unless they are shelved.
    #[inline]
    pub(super) fn waiting_for(&self, phase: Phase) -> impl Iterator<Item = TimerSlot> {
        self.in_phase.iter(self.waiting[phase as usize - 1])
    }

    #[inline]
    pub(super) fn remaining(&self, slot: TimerSlot, now: Nanos) -> Nanos {
        let record = &self.all[slot];
        match record.phase {
            Phase::Moment if record.is_armed => record.deadline - now,
            Phase::Moment => record.deadline,
            Phase::NextAdvance | Phase::NextFrame => Nanos::ZERO,
        }
    }

    #[inline]
    pub(super) fn first(&self, clock: ClockSlot) -> Option<(Deadline, TimerSlot)> {
        self.agendas.find(clock)?.first().map(|due| ((Nanos(due.deadline), due.stamp), due.item))
    }

    pub(crate) fn advances(&self) -> u64 {
        self.advances
    }

    /// Whether it is a repeat, or was set by another, during the current `advance`.
    #[inline]
    pub(crate) fn is_chained(&self, slot: TimerSlot) -> bool {
        let age = |ticket: u32| self.tickets.wrapping_sub(ticket);
        age(self.all[slot].ticket) < age(self.tickets_before_advance)
    }

    pub(crate) fn progress(&self) -> Progress {
        self.all.stamps().progress()
    }

    /// The slots that are not in use, without end.
    pub(crate) fn vacant(&self) -> impl Iterator<Item = TimerSlot> {
        self.all.vacant()
    }

    /// Whether setting it so would change nothing.
    #[inline]
    pub(super) fn is_set_for(&self, slot: TimerSlot, remaining: Nanos, now: Nanos) -> bool {
        let record = &self.all[slot];
        record.is_armed && record.phase == Phase::Moment && record.deadline == now + remaining
    }
}

/// Changing what does not move a deadline.
impl<V> TimerStore<V> {
    /// Adds a timer with no message, which must then be set: under a new id, or under one that it has had before. Its key must be free.
    #[inline(always)]
    pub(in crate::kernel::world) fn insert(
        &mut self,
        id: Option<TimerId>,
        terms: Terms,
        key: Option<Rc<str>>,
    ) -> TimerSlot {
        let record = || TimerRecord { terms, ..TimerRecord::default() };
        let slot = match id {
            Some(id) => self.all.insert_as(id.0, record()),
            None => self.all.insert_with(record).0,
        };
        if let Some(owner) = terms.owner {
            self.by_owner.push(owner, slot);
        }
        if let Some(target) = terms.target.filter(|_| terms.target != terms.owner) {
            self.by_target.push(target, slot);
        }
        if terms.clock != ClockSlot::MAIN {
            self.by_clock.push(terms.clock, slot);
        }
        if let (Some(by_route), Some(route)) = (self.by_route.get_mut(), terms.route) {
            cold(move || by_route.push(route, slot));
        }
        if let Some(key) = key {
            self.keys.insert(slot, terms.owner, key);
        }
        slot
    }

    /// An id that has already gone stale.
    pub(in crate::kernel::world) fn stale_id(&mut self) -> TimerId {
        TimerId(self.all.stale_handle())
    }

    #[inline]
    pub(in crate::kernel::world) fn value_mut(&mut self, slot: TimerSlot) -> &mut Option<V> {
        &mut self.all[slot].value
    }

    #[inline]
    pub(super) fn note_firing(&mut self, slot: TimerSlot) {
        self.last_origin = self.origin(slot);
    }

    #[inline]
    pub(in crate::kernel::world) fn set_origin(&mut self, slot: TimerSlot, origin: Origin) {
        self.origins.set(slot, origin);
    }

    #[inline]
    pub(in crate::kernel::world) fn set_round(&mut self, slot: TimerSlot, round: Round) {
        match round {
            Round::Plain if self.rounds.is_empty() => {}
            Round::Plain => cold(move || _ = self.rounds.remove(&slot)),
            round => cold(move || _ = self.rounds.insert(slot, round)),
        }
    }

    #[inline]
    pub(in crate::kernel::world) fn set_has_default_clock(&mut self, slot: TimerSlot, has: bool) {
        self.all[slot].has_default_clock = has;
    }

    /// Gives it another span, count and message, and leaves its former message in `value`. Gives its clock.
    #[inline]
    pub(in crate::kernel::world) fn exchange(
        &mut self,
        slot: TimerSlot,
        span: Nanos,
        count: u32,
        value: &mut Option<V>,
    ) -> ClockSlot {
        let record = &mut self.all[slot];
        (record.terms.span, record.terms.count) = (span, count);
        std::mem::swap(&mut record.value, value);
        record.terms.clock
    }

    pub(in crate::kernel::world) fn set_span(&mut self, slot: TimerSlot, span: Nanos) {
        self.all[slot].terms.span = span;
    }

    pub(in crate::kernel::world) fn set_frames_waited(&mut self, slot: TimerSlot, frames: u64) {
        let record = &mut self.all[slot];
        if record.is_armed && record.phase == Phase::NextFrame {
            record.deadline = Nanos(self.advances.wrapping_sub(frames));
        }
    }

    /// Makes all later ids greater than those of a relative of this messenger.
    pub(super) fn overtake(&mut self, progress: Progress) {
        self.all.stamps_mut().overtake(progress);
    }

    /// Drops every message. Each timer must then be given another, or removed.
    pub(super) fn empty(&mut self) {
        *self.all.stamps_mut() = Stamps::default();
        self.all.values_mut().for_each(|record| record.value = None);
    }
}

/// Changing deadlines, of which the clocks must then be told.
impl<V> TimerStore<V> {
    #[inline]
    pub(super) fn remove(&mut self, slot: TimerSlot) -> Option<V> {
        self.disarm(slot);
        let terms = &self.all[slot].terms;
        if let Some(owner) = terms.owner {
            self.by_owner.remove(owner, slot);
        }
        if let Some(target) = terms.target.filter(|_| terms.target != terms.owner) {
            self.by_target.remove(target, slot);
        }
        if terms.clock != ClockSlot::MAIN {
            self.by_clock.remove(terms.clock, slot);
        }
        if let (Some(by_route), Some(route)) = (self.by_route.get_mut(), terms.route) {
            cold(move || by_route.remove(route, slot));
        }
        self.keys.remove(slot);
        self.set_round(slot, Round::Plain);
        self.all.vacate(slot).value.take()
    }

    /// It must then be set.
    pub(super) fn set_paused(&mut self, slot: TimerSlot, is_paused: bool) {
        self.all[slot].is_paused = is_paused;
    }

    /// It must then be set.
    pub(super) fn set_frozen(&mut self, slot: TimerSlot, is_frozen: bool) {
        self.all[slot].is_frozen = is_frozen;
    }

    /// It must then be set.
    pub(super) fn set_clock(&mut self, slot: TimerSlot, clock: ClockSlot) {
        self.disarm(slot);
        let former = std::mem::replace(&mut self.all[slot].terms.clock, clock);
        if former != ClockSlot::MAIN {
            self.by_clock.remove(former, slot);
        }
        if clock != ClockSlot::MAIN {
            self.by_clock.push(clock, slot);
        }
    }

    /// Makes a timer wait for `phase`, and for a moment `remaining` after `now`. If paused, it only remembers that.
    #[inline]
    pub(super) fn set(&mut self, slot: TimerSlot, phase: Phase, remaining: Nanos, now: Nanos) {
        self.disarm(slot);
        let (stamp, record) = (self.all.stamp(slot), &mut self.all[slot]);
        let deadline = if phase == Phase::Moment { now + remaining } else { Nanos(self.advances) };
        record.phase = phase;
        record.is_armed = !record.is_paused && !record.is_frozen && deadline != Nanos::NEVER;
        if !record.is_armed {
            record.deadline = if deadline == Nanos::NEVER { deadline } else { remaining };
            return;
        }
        self.tickets = self.tickets.wrapping_add(1);
        (record.ticket, record.deadline) = (self.tickets, deadline);
        if phase != Phase::Moment {
            return self.in_phase.push(&mut self.waiting[phase as usize - 1], slot);
        }
        let due = Due { deadline: deadline.0, stamp, item: slot, ticket: record.ticket };
        self.agendas.entry(record.terms.clock).get_or_insert_default().push(due, is_live(&self.all));
    }

    #[inline]
    fn disarm(&mut self, slot: TimerSlot) {
        if self.all[slot].is_armed {
            self.withdraw(slot);
        }
    }

    #[inline(never)]
    fn withdraw(&mut self, slot: TimerSlot) {
        let (stamp, record) = (self.all.stamp(slot), &mut self.all[slot]);
        record.is_armed = false;
        match record.phase {
            Phase::Moment => {
                let position = DueOrder::new(record.deadline.0, stamp);
                self.agendas[record.terms.clock].withdraw(position, is_live(&self.all));
            }
            phase => self.stop_waiting(slot, phase),
        }
    }

    fn stop_waiting(&mut self, slot: TimerSlot, phase: Phase) {
        let shelf = self.shelved.take(slot).and_then(|clock| self.shelves.get_mut(&clock));
        self.in_phase.remove(shelf.unwrap_or(&mut self.waiting[phase as usize - 1]), slot);
    }

    /// Shelves each timer that waits for a frame, if `paused_above` names a clock for that timer's.
    #[inline]
    pub(super) fn shelve(&mut self, mut paused_above: impl FnMut(ClockSlot) -> Option<ClockSlot>) {
        let [_, waiting] = &mut self.waiting;
        let mut next = *waiting;
        while let Some(slot) = next {
            next = self.in_phase.next(slot);
            if let Some(clock) = paused_above(self.all[slot].terms.clock) {
                self.in_phase.remove(waiting, slot);
                self.in_phase.push(self.shelves.entry(clock).or_default(), slot);
                self.shelved.set(slot, Some(clock));
            }
        }
    }

    /// Must be called before anything that is shelved under this clock can come to run.
    pub(super) fn unshelve(&mut self, clock: ClockSlot) {
        let (mut next, [_, waiting]) = (self.shelves.remove(&clock).flatten(), &mut self.waiting);
        while let Some(slot) = next {
            next = self.in_phase.next(slot);
            self.in_phase.push(waiting, slot);
            self.shelved.take(slot);
        }
    }

    pub(super) fn unshelve_all(&mut self) {
        if !self.shelves.is_empty() {
            self.shelves.keys().copied().collect::<Vec<_>>().into_iter().for_each(|clock| self.unshelve(clock));
        }
    }

    /// Disarms the timer that [`first`](Self::first) found, which must then be set again or removed.
    #[inline]
    pub(super) fn pop(&mut self, clock: ClockSlot, slot: TimerSlot) {
        self.all[slot].is_armed = false;
        self.agendas[clock].pop(is_live(&self.all));
    }

    /// Sets the repeating timer that [`first`](Self::first) found for a later moment.
    #[inline]
    pub(super) fn repeat(&mut self, slot: TimerSlot, deadline: Nanos) {
        self.set_round(slot, Round::Plain);
        self.tickets = self.tickets.wrapping_add(1);
        let (stamp, record) = (self.all.stamp(slot), &mut self.all[slot]);
        (record.ticket, record.deadline) = (self.tickets, deadline);
        record.terms.count = record.terms.count.saturating_sub(1);
        let clock = record.terms.clock;
        if deadline == Nanos::NEVER {
            return self.pop(clock, slot);
        }
        let due = Due { deadline: deadline.0, stamp, item: slot, ticket: self.tickets };
        self.agendas[clock].replace_first(due, is_live(&self.all));
    }

    /// Timers that are set from now on count as chained.
    pub(super) fn begin_advance(&mut self) {
        self.advances += 1;
        self.tickets_before_advance = self.tickets;
    }

    pub(super) fn forget_clock(&mut self, clock: ClockSlot) {
        self.agendas.take(clock);
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.all.shrink_to_fit();
        let end = self.all.end();
        self.agendas.items_mut().for_each(|agenda| drop(agenda.take_if(|agenda| agenda.first().is_none())));
        self.agendas.shrink_to_fit();
        self.in_phase.truncate(end);
        self.shelves.shrink_to_fit();
        self.shelved.shrink_to_fit();
        self.by_owner.shrink_to(end);
        self.by_target.shrink_to(end);
        self.by_clock.shrink_to(end);
        self.by_route.take();
        self.keys.shrink_to(end);
        self.origins.truncate(end);
        self.rounds.shrink_to_fit();
    }
}
