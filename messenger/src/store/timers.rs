//! Pending timers, indexed by deadline, owner, target and key. The store reads no clock: time is passed in.
//!
//! # Invariant
//!
//! A timer that is *armed* has exactly one live entry, in the agenda of its clock and phase, at its `deadline`. It is
//! armed unless it is paused or will never be due.

use std::rc::Rc;

use crate::collections::{Agenda, Chains, Due, Keys, Position, PushGently, Table};
use crate::id::TimerId;
use crate::index::{ClockSlot, Index, RouteId, Slot, TimerSlot};
use crate::origin::Origin;
use crate::stamp::{Stamp, Stamps};
use crate::time::Nanos;
use crate::timer::Missed;

/// What a timer waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// A moment on its clock.
    Moment,
    /// The start of the next `advance`.
    NextAdvance,
    /// The end of the next `advance`.
    NextFrame,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Repeat {
    Never,
    /// As often as [`Terms::left`] says.
    Counted,
    Forever,
}

/// All that was settled when a timer was scheduled.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Terms {
    /// Its delay, or its period.
    pub(crate) span: Nanos,
    /// `None` for a task's sleep.
    pub(crate) route: Option<RouteId>,
    pub(crate) sender: Option<Slot>,
    pub(crate) owner: Option<Slot>,
    pub(crate) target: Option<Slot>,
    pub(crate) clock: ClockSlot,
    pub(crate) left: u32,
    pub(crate) repeat: Repeat,
    pub(crate) missed: Missed,
}

/// One timer. `A` is what happens when it fires.
pub(crate) struct Record<A> {
    pub(crate) terms: Terms,
    /// Absent while it rings.
    pub(crate) alarm: Option<A>,
    stamp: Stamp,
    /// When armed for a moment, that moment; for another phase, the number of the `advance`. Otherwise the time left.
    deadline: Nanos,
    ticket: u32,
    pub(crate) phase: Phase,
    armed: bool,
    pub(crate) paused: bool,
}

impl<A> Record<A> {
    pub(crate) fn remaining(&self, now: Nanos) -> Nanos {
        match self.phase {
            Phase::Moment if self.armed => self.deadline - now,
            Phase::Moment => self.deadline,
            Phase::NextAdvance | Phase::NextFrame => Nanos::ZERO,
        }
    }
}

pub(crate) struct TimerStore<A> {
    records: Table<TimerSlot, Option<Record<A>>>,
    vacant: Vec<TimerSlot>,
    agendas: Table<ClockSlot, Option<[Agenda; 3]>>,
    by_owner: Chains<Slot, TimerSlot>,
    /// Only those whose target is not also their owner.
    by_target: Chains<Slot, TimerSlot>,
    pub(crate) keys: Keys<Slot, TimerSlot>,
    pub(crate) origins: Table<TimerSlot, Origin>,
    stamps: Stamps,
    tickets: u32,
    tickets_before_advance: u32,
    advances: u64,
}

impl<A> Default for TimerStore<A> {
    fn default() -> Self {
        Self {
            records: Table::default(),
            vacant: Vec::new(),
            agendas: Table::default(),
            by_owner: Chains::default(),
            by_target: Chains::default(),
            keys: Keys::default(),
            origins: Table::default(),
            stamps: Stamps::default(),
            tickets: 0,
            tickets_before_advance: 0,
            advances: 0,
        }
    }
}

fn is_live<A>(records: &Table<TimerSlot, Option<Record<A>>>) -> impl Fn(&Due) -> bool {
    |due| records.find(due.timer).is_some_and(|it| it.armed && it.ticket == due.ticket && it.stamp == due.stamp)
}

impl<A> TimerStore<A> {
    #[inline]
    pub(crate) fn id(&self, slot: TimerSlot) -> TimerId {
        TimerId { stamp: self[slot].stamp, slot }
    }

    /// An id that has already gone stale.
    pub(crate) fn stillborn(&mut self) -> TimerId {
        TimerId { stamp: self.stamps.draw(), slot: TimerSlot::at(0) }
    }

    #[inline]
    pub(crate) fn find(&self, id: TimerId) -> Option<TimerSlot> {
        self.records.find(id.slot).filter(|record| record.stamp == id.stamp).map(|_| id.slot)
    }

    /// Every timer, in no useful order.
    pub(crate) fn all(&self) -> impl Iterator<Item = TimerSlot> {
        self.records.iter().map(|(slot, _)| slot)
    }

    pub(crate) fn owned_by(&self, owner: Slot) -> impl Iterator<Item = TimerSlot> {
        self.by_owner.iter(owner)
    }

    /// Any timer that ends with `listener`.
    #[inline]
    pub(crate) fn tied_to(&self, listener: Slot) -> Option<TimerSlot> {
        self.by_owner.first(listener).or_else(|| self.by_target.first(listener))
    }

    /// Adds a timer that must then be [set](Self::set). Its key must be free.
    #[inline]
    pub(crate) fn insert(&mut self, terms: Terms, key: Option<Rc<str>>, alarm: A) -> TimerSlot {
        let slot = self.vacant.pop().unwrap_or_else(|| self.records.end());
        *self.records.entry(slot) = Some(Record {
            terms,
            alarm: Some(alarm),
            stamp: self.stamps.draw(),
            deadline: Nanos::NEVER,
            ticket: 0,
            phase: Phase::Moment,
            armed: false,
            paused: false,
        });
        if let Some(owner) = terms.owner {
            self.by_owner.push(owner, slot);
        }
        if let Some(target) = terms.target.filter(|_| terms.target != terms.owner) {
            self.by_target.push(target, slot);
        }
        if let Some(key) = key {
            self.keys.insert(slot, terms.owner, key);
        }
        slot
    }

    #[inline]
    pub(crate) fn remove(&mut self, slot: TimerSlot) -> Record<A> {
        self.disarm(slot);
        let record = self.records.entry(slot).take().expect("a timer is removed once");
        let Terms { owner, target, .. } = record.terms;
        if let Some(owner) = owner {
            self.by_owner.remove(owner, slot);
        }
        if let Some(target) = target.filter(|_| target != owner) {
            self.by_target.remove(target, slot);
        }
        self.keys.remove(slot);
        self.vacant.push_gently(slot);
        record
    }

    /// Makes a timer wait for `phase`, and for a moment `remaining` after `now`. If paused, it only remembers that.
    #[inline]
    pub(crate) fn set(&mut self, slot: TimerSlot, phase: Phase, remaining: Nanos, now: Nanos) {
        self.disarm(slot);
        let record = &mut self.records[slot];
        let deadline = if phase == Phase::Moment { now + remaining } else { Nanos(self.advances) };
        record.phase = phase;
        record.armed = !record.paused && deadline != Nanos::NEVER;
        if !record.armed {
            record.deadline = if deadline == Nanos::NEVER { deadline } else { remaining };
            return;
        }
        self.tickets = self.tickets.wrapping_add(1);
        record.ticket = self.tickets;
        record.deadline = deadline;
        let due = Due { deadline: deadline.0, stamp: record.stamp, timer: slot, ticket: record.ticket };
        let agendas = self.agendas.entry(record.terms.clock).get_or_insert_with(Default::default);
        agendas[phase as usize].push(due, is_live(&self.records));
    }

    #[inline]
    fn disarm(&mut self, slot: TimerSlot) {
        let record = &mut self.records[slot];
        if std::mem::take(&mut record.armed) {
            let position = Position::new(record.deadline.0, record.stamp);
            self.agendas[record.terms.clock][record.phase as usize].withdraw(position, is_live(&self.records));
        }
    }

    /// The deadline of the first timer that waits for `phase` on `clock`.
    #[inline]
    pub(crate) fn first(&self, clock: ClockSlot, phase: Phase) -> Option<Nanos> {
        Some(Nanos(self.agendas.find(clock)?[phase as usize].first()?.deadline))
    }

    /// The timer that is due first on `clock`, which must have one.
    pub(crate) fn peek(&self, clock: ClockSlot) -> TimerSlot {
        self.agendas[clock][Phase::Moment as usize].first().expect("a timer is due").timer
    }

    /// Disarms the timer that [`first`](Self::first) found, which must then be set again or removed.
    #[inline]
    pub(crate) fn pop(&mut self, clock: ClockSlot, phase: Phase) -> TimerSlot {
        let agenda = &mut self.agendas[clock][phase as usize];
        let slot = agenda.first().expect("a timer is due").timer;
        self.records[slot].armed = false;
        agenda.pop(is_live(&self.records));
        slot
    }

    pub(crate) fn begin_advance(&mut self) {
        self.advances += 1;
        self.tickets_before_advance = self.tickets;
    }

    /// Whether a timer was already waiting for this phase of the current `advance` when that began.
    #[inline]
    pub(crate) fn is_awaited(&self, clock: ClockSlot, phase: Phase) -> bool {
        self.first(clock, phase).is_some_and(|advance| advance.0 < self.advances)
    }

    /// Makes the timers that waited for this `advance` due at `now`, without counting them as set during it.
    #[inline]
    pub(crate) fn admit_waiting(&mut self, clock: ClockSlot, now: Nanos) {
        while self.is_awaited(clock, Phase::NextAdvance) {
            let slot = self.pop(clock, Phase::NextAdvance);
            let tickets = std::mem::replace(&mut self.tickets, self.tickets_before_advance.wrapping_sub(1));
            self.set(slot, Phase::Moment, Nanos::ZERO, now.min(Nanos::NEVER - Nanos(1)));
            self.tickets = tickets;
        }
    }

    /// Whether the first timer due on `clock` is a repeat, or was set by another, during the current `advance`.
    #[inline]
    pub(crate) fn first_is_chained(&self, clock: ClockSlot) -> bool {
        let age = |ticket: u32| self.tickets.wrapping_sub(ticket);
        let first = self.agendas[clock][Phase::Moment as usize].first();
        first.is_some_and(|due| age(due.ticket) < age(self.tickets_before_advance))
    }
}

impl<A> std::ops::Index<TimerSlot> for TimerStore<A> {
    type Output = Record<A>;

    #[inline]
    fn index(&self, slot: TimerSlot) -> &Record<A> {
        &self.records[slot]
    }
}

impl<A> std::ops::IndexMut<TimerSlot> for TimerStore<A> {
    #[inline]
    fn index_mut(&mut self, slot: TimerSlot) -> &mut Record<A> {
        &mut self.records[slot]
    }
}
