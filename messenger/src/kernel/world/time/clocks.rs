//! The tree of clocks, and the order in which they fall due. It knows timers only by each clock's first deadline.
//!
//! A clock is either *driven* or *derived*. A driven clock is topmost, and is moved through each frame in its turn. A
//! derived clock's time is worked out from its parent's when it is read, so it costs nothing until something on it is
//! due. Every nested clock is derived. So is a topmost one that has been *parked*, whose parent is real time.
//!
//! # Invariants
//!
//! 1. A derived clock's state is as it was when its parent read `anchor`.
//! 2. A derived clock that will fall due is in `deadlines`, at its parent's time of that. The `touched` clock is
//!    not, since its speed or pause may have changed.
//! 3. `driven` is sorted by `order`. It also holds any nested clock that `advance_clock` still owes time.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::iter;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::clock::{Clock, ClockKind, ClockState, Name};
use super::deadlines::{Deadline, Deadlines};
use crate::collections::{Chains, Slab};
use crate::model::id::{ClockId, Family, Handle};
use crate::model::index::{ClockSlot, Slot};
use crate::model::stamp::{Progress, Stamps};
use crate::model::time::Nanos;

/// With no more driven clocks than this, parking them is not worth its cost.
const FEW: usize = 4;

struct ClockRecord {
    clock: Clock,
    kind: ClockKind,
    parent: Option<ClockSlot>,
    order: u64,
    anchor: Cell<Nanos>,
    is_parked: bool,
    /// Scaled time, in billionths of a nanosecond, that waits for its turn in an `advance`.
    offered: u128,
    /// Time that it has taken on and not yet moved through.
    owed: Nanos,
    /// The number of the last `advance` in which it had a turn.
    ran_in: u64,
}

impl Default for ClockRecord {
    fn default() -> Self {
        Self {
            clock: Clock::ended(),
            kind: ClockKind::Main,
            parent: None,
            order: 0,
            anchor: Cell::new(Nanos::ZERO),
            is_parked: false,
            offered: 0,
            owed: Nanos::ZERO,
            ran_in: 0,
        }
    }
}

/// The `advance` that is under way.
#[derive(Clone, Copy)]
struct Advance {
    length: Nanos,
    /// Clocks with a lower `order` have had their turn.
    turn: u64,
}

/// How far a frame has got in which only the main clock takes a turn.
#[derive(Clone, Copy)]
pub(crate) enum LoneFrame {
    /// It has its turn.
    Begun,
    /// Nothing fell due, and this is its new time.
    Over(Nanos),
}

pub(crate) struct Clocks {
    all: Slab<ClockSlot, ClockRecord>,
    family: Family,
    by_name: BTreeMap<Rc<str>, ClockSlot>,
    by_listener: FxHashMap<Slot, ClockSlot>,
    children: Chains<ClockSlot, ClockSlot>,
    driven: Vec<ClockSlot>,
    deadlines: Deadlines,
    /// The time given to `advance`, less that of the one under way.
    real: Nanos,
    frame: Option<Advance>,
    touched: Option<ClockSlot>,
    orders: u64,
    /// What ended ids give: one to read, and one to change to no effect.
    ended: [Clock; 2],
    lineage: RefCell<Vec<ClockSlot>>,
}

/// Reading.
impl Clocks {
    pub(crate) fn family(&self) -> Family {
        self.family
    }

    #[inline]
    pub(crate) fn id(&self, slot: ClockSlot) -> ClockId {
        ClockId::new(self.all.handle(slot), self.family)
    }

    /// Gives `None` for a clock that has ended.
    #[inline]
    #[track_caller]
    pub(crate) fn find(&self, id: ClockId) -> Option<ClockSlot> {
        assert!(id == ClockId::MAIN || id.family == self.family, "{id:?} is a clock of another messenger");
        self.all.find(id.handle()).map(|(slot, _)| slot)
    }

    /// The slots that are not in use, without end.
    pub(crate) fn vacant(&self) -> impl Iterator<Item = ClockSlot> {
        self.all.vacant()
    }

    /// The main one counts too.
    pub(crate) fn len(&self) -> usize {
        self.all.len()
    }

    pub(crate) fn exists(&self, slot: ClockSlot) -> bool {
        self.all.get(slot).is_some()
    }

    pub(crate) fn named(&self, name: &str) -> Option<ClockSlot> {
        if name == "main" { Some(ClockSlot::MAIN) } else { self.by_name.get(name).copied() }
    }

    /// Those that have a name, but for the main one.
    pub(crate) fn all_named(&self) -> impl Iterator<Item = ClockSlot> {
        self.by_name.values().copied()
    }

    #[inline]
    pub(crate) fn own(&self, listener: Slot) -> Option<ClockSlot> {
        if self.by_listener.is_empty() { None } else { self.by_listener.get(&listener).copied() }
    }

    pub(crate) fn kind(&self, slot: ClockSlot) -> &ClockKind {
        &self.all[slot].kind
    }

    #[inline]
    pub(crate) fn parent(&self, slot: ClockSlot) -> Option<ClockSlot> {
        self.all[slot].parent
    }

    /// A clock, its parent, and so on.
    pub(crate) fn lineage(&self, slot: ClockSlot) -> impl Iterator<Item = ClockSlot> {
        iter::successors(Some(slot), |&slot| self.parent(slot))
    }

    pub(crate) fn children(&self, slot: ClockSlot) -> impl Iterator<Item = ClockSlot> {
        self.children.iter(slot)
    }

    /// Every clock, in the order of their turns.
    pub(crate) fn in_order(&self) -> Vec<ClockSlot> {
        let mut slots: Vec<_> = self.all.iter().map(|(slot, _)| slot).collect();
        slots.sort_unstable_by_key(|&slot| self.all[slot].order);
        slots
    }

    /// Those that listeners have of their own, in no useful order.
    pub(crate) fn all_own(&self) -> impl Iterator<Item = ClockSlot> {
        self.by_listener.values().copied()
    }

    /// A clock, brought up to date, or else what an ended one reads as.
    #[inline]
    pub(crate) fn get(&self, slot: Option<ClockSlot>) -> &Clock {
        slot.map_or(&self.ended[0], |slot| self.synced(slot))
    }

    #[inline]
    pub(crate) fn now(&self, slot: ClockSlot) -> Nanos {
        self.synced(slot).reading()
    }

    /// The time that it has been given and has yet to move through: scaled billionths, and whole nanoseconds.
    pub(crate) fn arrears(&self, slot: ClockSlot) -> (u128, Nanos) {
        (self.all[slot].offered, self.all[slot].owed)
    }

    /// The least that `advance` must be given for a clock to run, if it ever will by itself.
    pub(super) fn until_running(&self, slot: ClockSlot) -> Option<Nanos> {
        self.synced(slot);
        let mut states = self.lineage(slot).map(|slot| self.all[slot].clock.state());
        states.try_fold(Nanos::ZERO, |wait, state| state.wait_until(state.now + wait))
    }

    pub(crate) fn progress(&self) -> Progress {
        self.all.stamps().progress()
    }

    #[inline]
    fn synced(&self, slot: ClockSlot) -> &Clock {
        let record = &self.all[slot];
        if record.parent.is_some() || record.is_parked {
            self.sync(slot);
        }
        &record.clock
    }

    #[inline(never)]
    fn sync(&self, slot: ClockSlot) {
        let mut lineage = self.lineage.borrow_mut();
        lineage.extend(self.lineage(slot));
        let mut parent_time = Nanos::ZERO;
        while let Some(slot) = lineage.pop() {
            let record = &self.all[slot];
            if record.is_parked {
                let passed = self.frame.filter(|frame| record.order < frame.turn);
                parent_time = self.real + passed.map_or(Nanos::ZERO, |frame| frame.length);
            }
            if parent_time > record.anchor.get() && (record.parent.is_some() || record.is_parked) {
                let elapsed = parent_time - record.anchor.replace(parent_time);
                record.clock.update(|state| {
                    let scaled = state.scale(elapsed.0.into());
                    state.now = state.now + state.gain(scaled);
                });
            }
            parent_time = record.clock.reading();
        }
    }

    /// The first deadline among the clocks nested in this one, in its own time, and which clock has it.
    #[inline]
    pub(super) fn first_nested(&self, slot: ClockSlot) -> Option<(Deadline, ClockSlot)> {
        self.deadlines.first(Some(slot))
    }

    #[inline]
    pub(super) fn first(&self, slot: ClockSlot, own: &impl Fn(ClockSlot) -> Option<Deadline>) -> Option<Deadline> {
        own(slot).into_iter().chain(self.first_nested(slot).map(|(deadline, _)| deadline)).min()
    }

    /// When a derived clock reaches `moment`, on its parent.
    fn on_parent(&self, slot: ClockSlot, moment: Nanos) -> Option<Nanos> {
        let record = &self.all[slot];
        Some(record.anchor.get() + record.clock.state().wait_until(moment)?).filter(|&it| it != Nanos::NEVER)
    }

    /// The least that `advance` must be given for a timer to fire or for owed time to pass.
    pub(super) fn next_due(&self, own: impl Fn(ClockSlot) -> Option<Deadline>) -> Option<Nanos> {
        let wait = |mut slot: ClockSlot| {
            let mut moment = self.first(slot, &own)?.0;
            while let Some(parent) = self.parent(slot) {
                (moment, slot) = (self.on_parent(slot, moment)?, parent);
            }
            self.synced(slot).state().wait_until(moment)
        };
        let is_behind = |it: &ClockRecord| !it.clock.state().paused && (it.owed > Nanos::ZERO || it.offered > 0);
        let driven = self.driven.iter().map(|&it| if is_behind(&self.all[it]) { Some(Nanos::ZERO) } else { wait(it) });
        let parked = self.deadlines.first(None).map(|((moment, _), _)| moment - self.real);
        driven.chain([parked, self.touched.and_then(wait)]).flatten().min()
    }
}

/// Changing. Whatever takes `own` is told by it of each clock's first timer.
impl Clocks {
    pub(super) fn new(family: Family) -> Self {
        let mut clocks = Self {
            all: Slab::default(),
            family,
            by_name: BTreeMap::new(),
            by_listener: FxHashMap::default(),
            children: Chains::default(),
            driven: Vec::new(),
            deadlines: Deadlines::default(),
            real: Nanos::ZERO,
            frame: None,
            touched: None,
            orders: 0,
            ended: [Clock::ended(), Clock::ended()],
            lineage: RefCell::default(),
        };
        clocks.insert(Some(ClockId::MAIN.handle()), ClockKind::Main, None, Nanos::ZERO);
        clocks
    }

    /// Adds a clock: under a new id, or under one that it has had before. Its name or its listener must have none.
    pub(super) fn insert(
        &mut self,
        id: Option<Handle<ClockSlot>>,
        kind: ClockKind,
        parent: Option<ClockSlot>,
        now: Nanos,
    ) -> ClockSlot {
        let name = match &kind {
            ClockKind::Main => Name::Fixed("main"),
            ClockKind::Named { name, .. } => Name::Given(Rc::clone(name)),
            ClockKind::Own(_) => Name::Fixed("own"),
        };
        self.orders += 1;
        let record = ClockRecord {
            clock: Clock::new(name, ClockState { now, ..ClockState::NEW }),
            kind: kind.clone(),
            parent: None,
            order: self.orders,
            anchor: Cell::default(),
            is_parked: false,
            offered: 0,
            owed: Nanos::ZERO,
            ran_in: 0,
        };
        let slot = match id {
            Some(id) => self.all.insert_as(id, record),
            None => self.all.insert(record),
        };
        match kind {
            ClockKind::Main => None,
            ClockKind::Named { name, .. } => self.by_name.insert(name, slot),
            ClockKind::Own(listener) => self.by_listener.insert(listener, slot),
        };
        self.link(slot, parent);
        slot
    }

    pub(super) fn stale_id(&mut self) -> ClockId {
        ClockId::new(self.all.stale_handle(), self.family)
    }

    /// It must have no timers and no nested clocks.
    pub(super) fn remove(&mut self, slot: ClockSlot, own: &impl Fn(ClockSlot) -> Option<Deadline>) {
        self.unlink(slot, own);
        self.touched.take_if(|touched| *touched == slot);
        self.deadlines.forget(slot);
        match self.all.remove(slot).kind {
            ClockKind::Main => unreachable!("the main clock is never removed"),
            ClockKind::Named { name, .. } => self.by_name.remove(&name),
            ClockKind::Own(listener) => self.by_listener.remove(&listener),
        };
    }

    pub(super) fn renew(&mut self, id: ClockId) {
        self.all.renew_as(id.home, id.stamp);
    }

    /// Nests a clock in another, which must not be nested in it. It keeps its time.
    pub(super) fn set_parent(
        &mut self,
        slot: ClockSlot,
        parent: Option<ClockSlot>,
        own: &impl Fn(ClockSlot) -> Option<Deadline>,
    ) {
        if self.parent(slot) != parent {
            self.unlink(slot, own);
            self.link(slot, parent);
            self.post(slot, own);
        }
    }

    fn unlink(&mut self, slot: ClockSlot, own: &impl Fn(ClockSlot) -> Option<Deadline>) {
        self.synced(slot);
        self.set_entry(slot, None);
        if let Ok(position) = self.find_driven(slot) {
            self.driven.remove(position);
        }
        let record = &mut self.all[slot];
        (record.is_parked, record.offered) = (false, 0);
        if let Some(parent) = record.parent.take() {
            self.children.remove(parent, slot);
            self.post(parent, own);
        }
    }

    fn link(&mut self, slot: ClockSlot, parent: Option<ClockSlot>) {
        if let Some(parent) = parent {
            self.all[slot].anchor.set(self.now(parent));
            self.children.push(parent, slot);
        }
        self.all[slot].parent = parent;
        if parent.is_none() || self.all[slot].owed > Nanos::ZERO {
            self.drive(slot);
        }
    }

    fn find_driven(&self, slot: ClockSlot) -> Result<usize, usize> {
        self.driven.binary_search_by_key(&self.all[slot].order, |&it| self.all[it].order)
    }

    /// Gives a clock turns from now on. One that was parked has the present frame yet, unless its turn has passed.
    fn drive(&mut self, slot: ClockSlot) {
        if self.all[slot].is_parked {
            self.synced(slot);
            self.set_entry(slot, None);
            let record = &mut self.all[slot];
            record.is_parked = false;
            if let Some(frame) = self.frame.filter(|frame| record.order >= frame.turn) {
                record.offered = record.clock.update(|state| state.scale(frame.length.0.into()));
            }
        }
        if let Err(position) = self.find_driven(slot) {
            self.driven.insert(position, slot);
        }
    }

    /// Lends a clock for any change. Its effect on deadlines is worked out by the next [`commit`](Self::commit).
    pub(super) fn touch(
        &mut self,
        slot: Option<ClockSlot>,
        own: &impl Fn(ClockSlot) -> Option<Deadline>,
    ) -> &mut Clock {
        self.commit(own);
        let Some(slot) = slot else {
            self.ended[1] = Clock::ended();
            return &mut self.ended[1];
        };
        self.synced(slot);
        self.touched = Some(slot);
        self.post(slot, own);
        &mut self.all[slot].clock
    }

    #[inline]
    pub(super) fn commit(&mut self, own: &impl Fn(ClockSlot) -> Option<Deadline>) {
        if let Some(slot) = self.touched.take() {
            self.post(slot, own);
        }
    }

    /// Must be called when a clock's first deadline may have changed.
    #[inline]
    pub(super) fn post(&mut self, mut slot: ClockSlot, own: &impl Fn(ClockSlot) -> Option<Deadline>) {
        while let Some(parent) = self.parent(slot) {
            let entry = self.entry_for(slot, own);
            if !self.set_entry(slot, entry) {
                return;
            }
            slot = parent;
        }
        if self.all[slot].is_parked {
            self.drive(slot);
        }
    }

    fn entry_for(&self, slot: ClockSlot, own: &impl Fn(ClockSlot) -> Option<Deadline>) -> Option<Deadline> {
        let (moment, stamp) = self.first(slot, own).filter(|_| self.touched != Some(slot))?;
        Some((self.on_parent(slot, moment)?, stamp))
    }

    /// Says whether that is a change.
    fn set_entry(&mut self, slot: ClockSlot, entry: Option<Deadline>) -> bool {
        self.deadlines.set(slot, self.parent(slot), entry)
    }

    /// Sets a clock as a checkpoint had it, last in the order of turns. Those nested in it keep their own times.
    pub(super) fn restore(
        &mut self,
        slot: ClockSlot,
        state: ClockState,
        arrears: (u128, Nanos),
        own: &impl Fn(ClockSlot) -> Option<Deadline>,
    ) {
        let (parent, children): (_, Vec<_>) = (self.parent(slot), self.children(slot).collect());
        children.iter().for_each(|&child| _ = self.synced(child));
        self.unlink(slot, own);
        self.orders += 1;
        let record = &mut self.all[slot];
        record.clock.update(|it| *it = state);
        (record.order, record.offered, record.owed) = (self.orders, arrears.0, arrears.1);
        self.link(slot, parent);
        for child in children {
            self.all[child].anchor.set(state.now);
            self.post(child, own);
        }
        self.post(slot, own);
    }

    /// Makes all later ids greater than those of a relative of this messenger.
    pub(super) fn overtake(&mut self, progress: Progress) {
        self.all.stamps_mut().overtake(progress);
    }

    /// Forgets which stamps it has drawn. It must draw none until it has [overtaken](Self::overtake) the game that it copies.
    pub(super) fn forget_progress(&mut self) {
        *self.all.stamps_mut() = Stamps::default();
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.all.shrink_to_fit();
        self.children.shrink_to(self.all.end());
        self.by_listener.shrink_to_fit();
        self.driven.shrink_to_fit();
        *self.lineage.get_mut() = Vec::new();
        self.deadlines.shrink_to_fit();
    }
}

/// Moving through a frame.
impl Clocks {
    /// Begins a frame in which the main clock alone takes a turn, and does all of it if nothing falls due. For any other
    /// frame it changes nothing. `first` is the first deadline among the main clock's own timers.
    #[inline]
    pub(super) fn begin_lone_frame(
        &mut self,
        length: Nanos,
        first: Option<Deadline>,
        advance: u64,
    ) -> Option<LoneFrame> {
        let (real, nested) = (self.real + length, self.first_nested(ClockSlot::MAIN));
        let main = &mut self.all[ClockSlot::MAIN];
        let is_alone =
            self.driven.len() == 1 && self.deadlines.first(None).is_none_or(|((moment, _), _)| moment > real);
        if !is_alone || self.touched.is_some() || main.offered > 0 || main.owed > Nanos::ZERO || real.0 > u64::MAX / 2 {
            return None;
        }
        let mut state = main.clock.state();
        let scaled = state.scale(length.0.into());
        let gained = state.gain(scaled);
        if state.is_stopped() {
            return None;
        }
        let end = state.now + gained;
        main.ran_in = advance;
        if first.is_some_and(|(moment, _)| moment <= end) || nested.is_some_and(|((moment, _), _)| moment <= end) {
            main.clock.update(|it| *it = state);
            (main.owed, self.frame) = (gained, Some(Advance { length: real - self.real, turn: main.order + 1 }));
            return Some(LoneFrame::Begun);
        }
        main.clock.update(|it| *it = ClockState { now: end, ..state });
        self.real = real;
        Some(LoneFrame::Over(end))
    }

    /// Scales a frame's time for each driven clock, before any timer can change a speed.
    pub(super) fn begin_frame(&mut self, length: u128) {
        // Parked clocks count real time in 64 bits, so it starts again long before it could overflow.
        if u128::from(self.real.0) + length > u128::from(u64::MAX / 2) {
            self.drive_all();
            self.real = Nanos::ZERO;
        }
        let until = self.real + Nanos::saturating(length);
        while let Some((_, parked)) = self.deadlines.first(None).filter(|&((moment, _), _)| moment <= until) {
            self.drive(parked);
        }
        for &slot in &self.driven {
            let record = &mut self.all[slot];
            if record.parent.is_none() {
                record.offered = record.offered.saturating_add(record.clock.update(|state| state.scale(length)));
            }
        }
        self.frame = Some(Advance { length: until - self.real, turn: 0 });
    }

    fn drive_all(&mut self) {
        for slot in self.in_order() {
            if self.all[slot].is_parked {
                self.drive(slot);
            }
        }
    }

    /// A clock at or above this one that is paused until it is [touched](Self::touch), where that also ensures that
    /// the topmost one takes its turn.
    pub(super) fn paused_above(&self, slot: ClockSlot) -> Option<ClockSlot> {
        let paused = self.lineage(slot).filter(|&it| self.all[it].clock.state().paused).last()?;
        self.lineage(paused).last().filter(|&top| top == paused || top == ClockSlot::MAIN).and(Some(paused))
    }

    /// Has the topmost clock above this one take its turn in the coming frame.
    pub(super) fn rouse(&mut self, slot: ClockSlot) {
        let top = self.lineage(slot).last().unwrap_or(slot);
        if self.all[top].is_parked {
            self.drive(top);
        }
    }

    /// The next clock that runs in this frame, which has now taken on its time.
    pub(super) fn next_turn(&mut self, advance: u64) -> Option<ClockSlot> {
        loop {
            let frame = self.frame.as_mut()?;
            let next = self.driven.get(self.driven.partition_point(|&it| self.all[it].order < frame.turn));
            let Some(&slot) = next else {
                frame.turn = u64::MAX;
                return None;
            };
            frame.turn = self.all[slot].order + 1;
            // The `pause_for` of a nested one may have run out earlier in this frame.
            self.synced(slot);
            let record = &mut self.all[slot];
            let gained = record.clock.update(|state| {
                let gained = state.gain(std::mem::take(&mut record.offered));
                state.sit_out(gained)
            });
            if !record.clock.state().is_stopped() {
                self.owe(slot, gained, advance);
                return Some(slot);
            }
        }
    }

    /// Gives a clock time to move through in this `advance`.
    pub(super) fn owe(&mut self, slot: ClockSlot, time: Nanos, advance: u64) {
        if self.all[slot].is_parked || self.parent(slot).is_some() {
            self.synced(slot);
            self.drive(slot);
        }
        let record = &mut self.all[slot];
        (record.owed, record.ran_in) = (record.owed + time, advance);
    }

    /// Moves a clock that has its turn, at the cost of what it is owed. Gives its time.
    #[inline]
    pub(super) fn move_to(&mut self, slot: ClockSlot, moment: Nanos) -> Nanos {
        let record = &mut self.all[slot];
        let before = record.clock.state().now;
        record.clock.set_now(before.max(moment));
        record.owed = record.owed - (moment - before);
        before.max(moment)
    }

    /// Spends what a topmost clock is owed on a pause that has just begun. Says whether it runs again in this turn.
    pub(super) fn sit_out(&mut self, slot: ClockSlot) -> bool {
        let record = &mut self.all[slot];
        if record.parent.is_none() {
            record.owed = record.clock.update(|state| state.sit_out(record.owed));
        }
        !record.clock.state().is_stopped()
    }

    pub(super) fn forfeit(&mut self, slot: ClockSlot) {
        self.all[slot].owed = Nanos::ZERO;
    }

    /// Makes a nested clock read no later than `moment`; `NEVER` lets it go.
    pub(super) fn hold_at(&mut self, slot: ClockSlot, moment: Nanos) {
        if self.exists(slot) {
            self.all[slot].clock.hold_at(moment);
        }
    }

    /// The place in the order of turns of the clock by which this one has run in an `advance`, if it has.
    pub(super) fn turn_in(&self, slot: ClockSlot, advance: u64) -> Option<u64> {
        self.synced(slot);
        let mut lineage = self.lineage(slot).map(|slot| &self.all[slot]);
        let decider = lineage.find(|it| it.ran_in == advance || it.clock.state().is_stopped())?;
        (decider.ran_in == advance).then_some(decider.order)
    }

    /// Ends an `advance`, even one that a panic has cut short, and parks the clocks that are up to date.
    pub(super) fn end_frame(&mut self, own: &impl Fn(ClockSlot) -> Option<Deadline>) {
        if self.frame.is_some_and(|frame| frame.turn != u64::MAX) {
            self.drive_all();
        }
        self.real = self.real + self.frame.take().map_or(Nanos::ZERO, |frame| frame.length);
        if self.driven.len() == 1 {
            return;
        }
        self.commit(own);
        let (mut driven, may_park) = (std::mem::take(&mut self.driven), self.real.0 <= u64::MAX / 2);
        let is_crowded = driven.len() > FEW;
        driven.retain(|&slot| {
            let record = &mut self.all[slot];
            let is_behind = record.owed > Nanos::ZERO || record.offered > 0;
            if is_behind || record.parent.is_some() || slot == ClockSlot::MAIN || !is_crowded || !may_park {
                return is_behind || record.parent.is_none();
            }
            record.is_parked = true;
            record.anchor.set(self.real);
            self.set_entry(slot, self.entry_for(slot, own));
            false
        });
        self.driven = driven;
    }
}
