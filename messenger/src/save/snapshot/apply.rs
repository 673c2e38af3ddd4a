//! Carrying out a plan. Nothing here fails or runs users' code: chores drop what is replaced, once the state is whole.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::format::SavedClock;
use super::plan::{Loaded, Plan, Queued, Sticky, Timed, Timing};
use crate::clock::Clock;
use crate::model::index::{RouteId, TimerSlot};
use crate::model::origin::{Line, Origin};
use crate::model::time::Nanos;
use crate::model::timer::Timers;
use crate::raw::Flags;
use crate::save::calls::Calls;
use crate::save::types;
use crate::state::{Chore, State};
use crate::store::queue::{Address, Entry, Marks};
use crate::store::timers::{Phase, Terms};

impl State {
    pub(super) fn apply(&mut self, plan: Plan<'_>, line: Line) {
        let origin = self.watch.records.then_some(Origin::outside(line));
        match plan {
            Plan::Messenger { clocks, timers, queue, sticky } => {
                self.end_saved_timers(&Timers::all());
                self.unqueue_saved();
                self.forget_saved();
                self.set_clocks(clocks);
                timers.into_iter().for_each(|timer| self.restore_timer(timer, origin));
                queue.into_iter().for_each(|queued| self.restore_queued(queued, origin));
                sticky.into_iter().for_each(|sticky| self.restore_sticky(sticky, Origin::outside(line)));
            }
            Plan::Object { object, clocks, timers } => {
                self.end_saved_timers(&Timers::of(self.arena.id(object)));
                for name in clocks {
                    self.add_clock(name);
                }
                timers.into_iter().for_each(|timer| self.restore_timer(timer, origin));
            }
        }
    }

    fn is_saved_type(&self, route: RouteId) -> bool {
        self.routes[route].message.info.options.save
    }

    /// Whether `save` would save a queued message.
    pub(super) fn is_saved(&self, entry: &Entry) -> bool {
        let Address { target, marks, .. } = entry.address;
        let is_lost = marks.contains(Marks::UNDELIVERABLE) || target.is_some_and(|target| self.is_dead(target));
        self.is_saved_type(entry.route) && !is_lost
    }

    fn end_saved_timers(&mut self, selection: &Timers) {
        let mut slots = self.select_messages(selection);
        slots.retain(|&slot| self.timers[slot].terms.route.is_some_and(|route| self.is_saved_type(route)));
        self.discard_timers(slots);
    }

    fn discard_timers(&mut self, slots: impl IntoIterator<Item = TimerSlot>) {
        let alarms: Vec<_> = slots.into_iter().map(|slot| self.end_timer(slot)).collect();
        if !alarms.is_empty() {
            self.add_chore(Chore::Discard(Box::new(alarms)));
        }
    }

    /// Messages whose target is gone stay. Nothing can coalesce with those, so their values may move up their lanes.
    fn unqueue_saved(&mut self) {
        let goes: Vec<_> = self.queue.iter().map(|entry| self.is_saved(&entry)).collect();
        let mut lanes = FxHashMap::<RouteId, Vec<bool>>::default();
        for (entry, &goes) in self.queue.iter().zip(&goes) {
            lanes.entry(entry.route).or_default().push(goes);
        }
        let mut emptied = FxHashSet::default();
        for saved in types::all() {
            if let Some(lane) = lanes.get(&saved.message.route) {
                let values = (saved.calls::<Calls>().take_queued)(self, lane);
                self.add_chore(Chore::Discard(values));
                emptied.insert(saved.message.route);
            }
        }
        let mut goes = goes.into_iter();
        for entry in self.queue.remove_where(|entry| goes.next() == Some(true) && emptied.contains(&entry.route)) {
            self.let_go(entry.address);
        }
        self.publish_room();
    }

    fn forget_saved(&mut self) {
        for route in self.sticky.clone() {
            if self.is_saved_type(route) {
                let kept = self.forget(route);
                self.add_chore(Chore::Discard(Box::new(kept)));
            }
        }
    }

    /// Moves clocks, backwards too. What is transient keeps its remaining time, or its age.
    fn set_clocks(&mut self, clocks: &[SavedClock]) {
        let waits_for_moment = |&slot: &TimerSlot| self.timers[slot].phase == Phase::Moment;
        let time_of = |state: &Self, slot: TimerSlot| state.clocks[state.timers[slot].terms.clock].now;
        let remaining = |slot| (slot, self.timers[slot].remaining(time_of(self, slot)));
        let timers: Vec<_> = self.timers.all().filter(waits_for_moment).map(remaining).collect();
        let then = self.main_time();
        for saved in clocks {
            let mut clock = Clock::new(saved.name.clone());
            (clock.now, clock.remainder) = (Nanos(saved.now_ns), saved.remainder);
            (clock.speed, clock.paused) = (saved.speed_billionths, saved.paused);
            let slot = self.add_clock(&saved.name).slot;
            self.clocks[slot] = clock;
        }
        for (slot, remaining) in timers {
            self.timers.set(slot, Phase::Moment, remaining, time_of(self, slot));
        }
        let now = self.main_time();
        let kept = self.routes.values_mut().filter_map(|route| Some(&mut route.kept.as_mut()?.sent_at));
        for sent_at in self.queue.timestamps_mut().chain(kept) {
            *sent_at = now - (then - *sent_at);
        }
    }

    fn restore_timer(&mut self, Timed { message, target, owner, timing, saved }: Timed<'_>, origin: Option<Origin>) {
        let Loaded { route, calls, value, sender } = message;
        let Timing { phase, remaining, span, repeat, left, missed } = timing;
        let (clock, key) = (self.add_clock(&saved.clock).slot, saved.key.as_deref().map(Rc::from));
        // As in `schedule`, a key in use passes to the newer timer.
        self.discard_timers(key.as_ref().and_then(|key| self.timers.keys.find(owner, key)));
        self.route(value.message_type());
        let terms = Terms { span, route: Some(route), sender, owner, target, clock, left, repeat, missed };
        let slot = self.add_timer(terms, key, (calls.alarm)(value, target.is_none()), origin);
        self.timers[slot].paused = saved.paused;
        self.timers.set(slot, phase, remaining, self.clocks[clock].now);
    }

    /// Nothing coalesces here: two such messages were saved only if both were going to be delivered.
    fn restore_queued(&mut self, Queued { message, target, sent_at, marks }: Queued, origin: Option<Origin>) {
        let entry = Entry { sent_at, route: message.route, address: Address { sender: message.sender, target, marks } };
        (message.calls.append)(self, entry, message.value, origin);
    }

    /// Everyone who listens is late for the value. One that is disabled becomes so when it is enabled.
    fn restore_sticky(&mut self, Sticky { message, sent_at }: Sticky, origin: Origin) {
        self.keep(message.value.into(), message.sender, sent_at, origin);
        let awake = self.arena.living().filter(|&slot| !self.arena.has(slot, Flags::ASLEEP));
        let handlers = awake.filter_map(|slot| Some((slot, self.binding(self.arena.id(slot).kind, message.route)?)));
        let listening: Vec<_> = handlers.filter(|&(slot, binding)| self.is_listening(slot, binding)).collect();
        for (slot, binding) in listening {
            self.arrive_late(slot, binding);
        }
    }
}
