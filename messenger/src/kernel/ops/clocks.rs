//! Making, nesting and removing clocks, and which clock each listener and timer has by default.

use std::rc::Rc;
use std::time::Duration;

use crate::kernel::Kernel;
use crate::kernel::pending::Work;
use crate::kernel::world::{Clock, ClockKind, Flags};
use crate::model::id::{ClockId, ListenerId};
use crate::model::index::{ClockSlot, Slot};
use crate::model::time::Nanos;

impl Kernel {
    /// Finds the clock with this name, or starts one at zero.
    pub(crate) fn add_clock(&mut self, name: &str, is_transient: bool) -> ClockSlot {
        if self.acting().is_none_or(|it| self.world.nodes.is_transient(it)) && !self.is_named_from_outside(name) {
            self.host.clock_names.insert(Rc::from(name));
        }
        self.clocks().named(name).unwrap_or_else(|| {
            self.changing(|_| !is_transient);
            self.world.time.add_clock(None, ClockKind::Named { name: Rc::from(name), is_transient }, None, Nanos::ZERO)
        })
    }

    /// Whether the game loop, or something transient, has asked for the clock and may hold its id.
    pub(crate) fn is_named_from_outside(&self, name: &str) -> bool {
        self.host.clock_names.contains(name)
    }

    #[track_caller]
    pub(crate) fn add_clock_in(&mut self, parent: ClockId, name: &str) -> ClockId {
        let Some(parent) = self.clocks().find(parent) else { return self.world.time.stale_clock_id() };
        let clock = self.add_clock(name, self.is_transient_clock(parent));
        assert!(clock != ClockSlot::MAIN, "the main clock cannot be nested in another");
        assert!(!self.clocks().lineage(parent).any(|it| it == clock), "the clock `{name}` would be nested in itself");
        self.changing(|kernel| !kernel.is_transient_clock(clock));
        self.world.time.set_parent(clock, Some(parent));
        self.clocks().id(clock)
    }

    #[inline]
    pub(crate) fn is_transient_clock(&self, clock: ClockSlot) -> bool {
        clock != ClockSlot::MAIN
            && match *self.clocks().kind(clock) {
                ClockKind::Main => false,
                ClockKind::Named { is_transient, .. } => is_transient,
                ClockKind::Own(listener) => self.world.nodes.is_transient(listener),
            }
    }

    pub(crate) fn own_clock(&mut self, id: ListenerId) -> ClockId {
        let Some(slot) = self.world.nodes.live(id) else { return self.world.time.stale_clock_id() };
        let clock = self.clocks().own(slot).unwrap_or_else(|| {
            self.changing(|kernel| !kernel.world.nodes.is_transient(slot));
            let parent = self.world.nodes.clock(slot);
            let clock = self.world.time.add_clock(None, ClockKind::Own(slot), Some(parent), self.clocks().now(parent));
            self.hand_down(slot);
            clock
        });
        self.clocks().id(clock)
    }

    #[track_caller]
    pub(crate) fn clock_mut(&mut self, id: ClockId) -> &mut Clock {
        let clock = self.clocks().find(id);
        self.changing(|kernel| clock.is_some_and(|clock| !kernel.is_transient_clock(clock)));
        self.world.time.clock_mut(clock)
    }

    #[track_caller]
    pub(crate) fn set_clock(&mut self, id: ListenerId, clock: ClockId) {
        let (Some(clock), Some(slot)) = (self.clocks().find(clock), self.world.nodes.live(id)) else { return };
        if self.clocks().own(slot) != Some(clock) {
            assert!(
                !self.is_clock_cycle(slot, clock),
                "this would nest a listener's own clock in itself: that is a cycle"
            );
            self.world.nodes.assign_clock(slot, Some(clock));
            self.hand_down(slot);
        }
    }

    /// Whether giving `clock` to a listener would nest its own clock, or that of one of its parts, in itself.
    pub(super) fn is_clock_cycle(&self, slot: Slot, clock: ClockSlot) -> bool {
        let nodes = &self.world.nodes;
        // What has ended keeps the clock that it had.
        let decides = |&it: &Slot| it == slot || nodes.assigned_clock(it).is_some() || nodes.has_ended(it);
        let follows = |holder| nodes.lineage(holder).find(decides) == Some(slot);
        self.clocks()
            .lineage(clock)
            .any(|it| matches!(*self.clocks().kind(it), ClockKind::Own(holder) if follows(holder)))
    }

    #[track_caller]
    pub(crate) fn remove_clock(&mut self, id: ClockId) -> bool {
        let clock = self.clocks().find(id).filter(|&clock| clock != ClockSlot::MAIN);
        clock.map(|clock| self.remove_clock_slot(clock)).is_some()
    }

    /// Removes the own clocks of a listener that has ended, and of its parts.
    pub(in crate::kernel) fn end_own_clocks(&mut self, root: Slot) {
        let ended = self.world.nodes.tree(root, Flags::empty()).filter(|&it| self.world.nodes.has_ended(it));
        let clocks: Vec<_> = ended.filter_map(|it| self.clocks().own(it)).collect();
        clocks.into_iter().for_each(|clock| self.remove_clock_slot(clock));
    }

    /// Passes all that is on a clock to its parent, or to the main clock.
    pub(in crate::kernel) fn remove_clock_slot(&mut self, clock: ClockSlot) {
        self.changing(|kernel| !kernel.is_transient_clock(clock));
        if let ClockKind::Named { name, .. } = self.world.time.clocks().kind(clock) {
            self.host.clock_names.remove(name);
        }
        let heir = self.clocks().parent(clock).unwrap_or(ClockSlot::MAIN);
        let mut users: Vec<_> = self.world.nodes.assigned_to(clock).collect();
        users.iter().for_each(|&slot| self.world.nodes.assign_clock(slot, Some(heir)));
        users.extend(if let ClockKind::Own(listener) = *self.clocks().kind(clock) { Some(listener) } else { None });
        self.world.time.remove_clock(clock, heir);
        // Ended nodes are among these, so that none is left naming the slot.
        let mut reclocked = Vec::new();
        for root in users {
            let mut next = Some(root);
            while let Some(slot) = next {
                let had_it = self.world.nodes.clock(slot) == clock;
                if had_it {
                    self.world.nodes.set_clock(slot, heir);
                    reclocked.push(slot);
                }
                next = self.world.nodes.after(slot, root, had_it || self.world.nodes.has(slot, Flags::ENDED));
            }
        }
        reclocked.into_iter().for_each(|slot| self.move_timers_of(slot));
    }

    /// Works out a node's default clock again, and nests its own in the right one. Says whether the default changed.
    pub(in crate::kernel) fn inherit_clock(&mut self, slot: Slot) -> bool {
        let nodes = &self.world.nodes;
        let base = nodes.assigned_clock(slot).or(nodes.owner(slot).map(|owner| nodes.clock(owner))).unwrap_or_default();
        let (before, own) = (nodes.clock(slot), self.clocks().own(slot));
        if let Some(own) = own {
            self.world.time.set_parent(own, Some(base));
        }
        self.world.nodes.set_clock(slot, own.unwrap_or(base));
        own.unwrap_or(base) != before
    }

    /// Gives an ended node the clock that its owner no longer has, so that removing that clock finds it.
    pub(in crate::kernel) fn keep_clock(&mut self, slot: Slot) {
        let (nodes, clock) = (&self.world.nodes, self.world.nodes.clock(slot));
        let is_inherited = nodes.assigned_clock(slot).is_none() && self.clocks().own(slot).is_none();
        if is_inherited && nodes.owner(slot).is_some_and(|owner| nodes.clock(owner) != clock) {
            self.world.nodes.assign_clock(slot, Some(clock));
        }
    }

    /// The clock of a timer that names none.
    #[inline]
    pub(crate) fn default_clock(&self, owner: Option<Slot>, target: Option<Slot>) -> ClockSlot {
        let [owners, targets] = [owner, target].map(|slot| slot.map(|slot| self.world.nodes.clock(slot)));
        let is_own =
            |&clock: &ClockSlot| clock != ClockSlot::MAIN && matches!(self.clocks().kind(clock), ClockKind::Own(_));
        owners.filter(is_own).or(targets).or(owners).unwrap_or_default()
    }

    /// Moves the timers and sleeps that took their clock from a node whose default has changed.
    pub(in crate::kernel) fn move_timers_of(&mut self, slot: Slot) {
        let timers = self.timers();
        for timer in timers.tied_to(slot).filter(|&timer| timers.has_default_clock(timer)).collect::<Vec<_>>() {
            let terms = self.timers().terms(timer);
            self.world.time.move_to_clock(timer, self.default_clock(terms.owner, terms.target));
        }
    }

    pub(crate) fn next_due(&self) -> Option<Duration> {
        const BUSY: Work = Work::GUARDS.union(Work::REPLAYS).union(Work::CASCADE).union(Work::NOTICES);
        let is_busy = self.pending.signals.has(BUSY)
            || self.world.queue.len() > 0
            || self.host.inboxes.all().iter().any(|inbox| inbox.has_mail())
            || self.host.inboxes.has_woken_tasks()
            || self.pending.carried.has_woken();
        if is_busy { Some(Duration::ZERO) } else { self.world.time.next_due() }
    }
}
