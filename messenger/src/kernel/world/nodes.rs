//! Every listener, wire, tap and task: its id, its role, its owner and what it inherits from that.
//!
//! A node is *live*, then *ended*, then *dropped* when its value goes, and at last *released*.
//!
//! # Invariants
//!
//! 1. A node stays among its owner's parts until it is released, and is released only when it has no parts.
//! 2. Only a live node is in its kind's list, which is in the order of creation.
//! 3. `revision` changes whenever a node that is not transient does. While there is a list of the `changed`, it has each
//!    such node that was live before or after.

use std::cell::RefCell;
use std::iter;

use rustc_hash::FxHashMap;

use super::flags::{Flags, Role};
use crate::collections::{Chains, Counts, Slab, Table};
use crate::hints::cold;
use crate::model::id::{Handle, ListenerId};
use crate::model::index::{ClockSlot, Kind, Slot};
use crate::model::stamp::{Progress, Stamp, Stamps};

/// However few nodes there are, the list of changes may grow this long.
const LEAST_NOTED: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) flags: Flags,
    pub(super) kind: Kind,
    pub(super) role: Role,
}

impl Default for Node {
    fn default() -> Self {
        Self { flags: Flags::ENDED | Flags::DROPPED, kind: ListenerId::NOBODY.kind, role: Role::Listener }
    }
}

#[derive(Default)]
pub(crate) struct Nodes {
    all: Slab<Slot, Node>,
    by_kind: Chains<Kind, Slot>,
    owners: Table<Slot, Option<Slot>>,
    parts: Chains<Slot, Slot>,
    priorities: Table<Slot, i32>,
    /// The default clock of each, inherited or not.
    clocks: Table<Slot, ClockSlot>,
    /// Those that `set_clock` gave.
    assigned_clocks: FxHashMap<Slot, ClockSlot>,
    by_assigned_clock: Chains<ClockSlot, Slot>,
    /// How many queued and kept messages and timers name each.
    references: Counts,
    revision: u64,
    changed: RefCell<Option<Vec<ListenerId>>>,
}

/// Reading.
impl Nodes {
    /// The slot of `id`, unless it has any of the `unwanted` flags.
    #[inline]
    pub(crate) fn find(&self, id: ListenerId, unwanted: Flags) -> Option<Slot> {
        self.find_by_handle(id.handle(), unwanted)
    }

    #[inline]
    pub(in crate::kernel) fn find_by_handle(&self, handle: Handle<Slot>, unwanted: Flags) -> Option<Slot> {
        match self.all.at_home(handle) {
            Some(node) if node.flags.intersects(unwanted) => None,
            Some(_) => Some(handle.home),
            None => self.find_moved(handle.stamp, unwanted),
        }
    }

    /// Where the compiler sees that this only reads, it keeps a crowd's loop from loading each table again.
    #[cold]
    #[inline]
    fn find_moved(&self, stamp: Stamp, unwanted: Flags) -> Option<Slot> {
        self.all.find_moved(stamp).filter(|(_, node)| !node.flags.intersects(unwanted)).map(|(slot, _)| slot)
    }

    /// The slot of `id`, until it is released.
    #[inline]
    pub(crate) fn any(&self, id: ListenerId) -> Option<Slot> {
        self.find(id, Flags::empty())
    }

    /// The slot of `id`, unless it has ended.
    #[inline]
    pub(crate) fn live(&self, id: ListenerId) -> Option<Slot> {
        self.find(id, Flags::ENDED)
    }

    /// The slot of a listener that may be left out, or an error if it is named and has ended.
    #[inline]
    pub(crate) fn all_live(&self, id: Option<ListenerId>) -> Result<Option<Slot>, ()> {
        id.map(|id| self.live(id).ok_or(())).transpose()
    }

    /// As [`live`](Self::live), but it misses the few that a rewind has put in other slots than their ids name.
    #[inline(always)]
    pub(in crate::kernel) fn live_at_home(&self, id: ListenerId) -> Option<Slot> {
        self.all.at_home(id.handle()).filter(|node| !node.flags.contains(Flags::ENDED)).map(|_| id.home)
    }

    #[inline]
    pub(crate) fn id(&self, slot: Slot) -> ListenerId {
        let handle = self.all.handle(slot);
        ListenerId { stamp: handle.stamp, home: handle.home, kind: self.kind(slot) }
    }

    #[inline]
    pub(crate) fn stamp(&self, slot: Slot) -> Stamp {
        self.all.stamp(slot)
    }

    #[inline]
    pub(crate) fn kind(&self, slot: Slot) -> Kind {
        self.all[slot].kind
    }

    #[inline]
    pub(crate) fn role(&self, slot: Slot) -> Role {
        self.all[slot].role
    }

    #[inline(always)]
    pub(crate) fn flags(&self, slot: Slot) -> Flags {
        self.all[slot].flags
    }

    #[inline(always)]
    pub(crate) fn has(&self, slot: Slot, any_of: Flags) -> bool {
        self.flags(slot).intersects(any_of)
    }

    #[inline]
    pub(crate) fn has_ended(&self, slot: Slot) -> bool {
        self.has(slot, Flags::ENDED)
    }

    #[inline]
    pub(crate) fn is_transient(&self, slot: Slot) -> bool {
        self.has(slot, Flags::TRANSIENT)
    }

    /// Whether the slot holds a node that has ended, and not a later one or none.
    #[inline]
    pub(crate) fn holds_ended(&self, slot: Slot) -> bool {
        self.ended(slot).is_some()
    }

    /// The node in a slot, if there is one and it has ended.
    #[inline]
    pub(super) fn ended(&self, slot: Slot) -> Option<&Node> {
        self.all.get(slot).filter(|node| node.flags.contains(Flags::ENDED))
    }

    /// All that have not been released, in no useful order.
    pub(crate) fn all(&self) -> impl Iterator<Item = Slot> {
        self.all.iter().map(|(slot, _)| slot)
    }

    /// The same, with their stamps and roles.
    #[inline]
    pub(super) fn stamped(&self) -> impl Iterator<Item = (Slot, Stamp, Role)> {
        self.all.stamped().map(|(slot, stamp, node)| (slot, stamp, node.role))
    }

    /// The live ones that are transient, in no useful order.
    pub(crate) fn transient(&self) -> impl Iterator<Item = Slot> {
        let is_wanted = |(_, node): &(_, &Node)| node.flags & (Flags::TRANSIENT | Flags::ENDED) == Flags::TRANSIENT;
        self.all.iter().filter(is_wanted).map(|(slot, _)| slot)
    }

    /// The live ones, oldest first.
    pub(crate) fn oldest_first(&self) -> Vec<Slot> {
        let mut slots: Vec<_> = self.all().filter(|&slot| !self.has_ended(slot)).collect();
        slots.sort_unstable_by_key(|&slot| self.stamp(slot));
        slots
    }

    /// The live ones of one type, oldest first.
    #[inline]
    pub(crate) fn of_kind(&self, kind: Kind) -> impl Iterator<Item = Slot> {
        self.by_kind.iter(kind)
    }

    #[inline]
    pub(crate) fn owner(&self, slot: Slot) -> Option<Slot> {
        self.owners.get(slot)
    }

    /// Its direct parts, ended ones too.
    #[inline]
    pub(crate) fn parts(&self, owner: Slot) -> impl Iterator<Item = Slot> {
        self.parts.iter(owner)
    }

    /// `slot`, its owner, that one's owner, and so on.
    #[inline]
    pub(crate) fn lineage(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        iter::successors(Some(slot), |&slot| self.owner(slot))
    }

    pub(crate) fn is_within(&self, slot: Slot, owner: Slot) -> bool {
        self.lineage(slot).any(|it| it == owner)
    }

    /// The node after `slot` in a depth-first walk of the tree under `root`. With `descend` off, it skips those under
    /// `slot`. The walk needs no stack, so any depth will do.
    #[inline]
    pub(crate) fn after(&self, slot: Slot, root: Slot, descend: bool) -> Option<Slot> {
        let below = self.parts.first(slot).filter(|_| descend);
        below.or_else(|| self.lineage(slot).take_while(|&slot| slot != root).find_map(|slot| self.parts.next(slot)))
    }

    /// `root` and all under it, but for those that have any of the `unwanted` flags and all under them.
    #[inline]
    pub(crate) fn tree(&self, root: Slot, unwanted: Flags) -> impl Iterator<Item = Slot> {
        let walk = iter::successors(Some(root), move |&slot| self.after(slot, root, !self.has(slot, unwanted)));
        walk.filter(move |&slot| !self.has(slot, unwanted))
    }

    /// The priority that overrides its handlers'.
    #[inline]
    pub(crate) fn priority(&self, slot: Slot) -> Option<i32> {
        self.has(slot, Flags::HAS_PRIORITY).then(|| self.priorities.get(slot))
    }

    #[inline]
    pub(crate) fn clock(&self, slot: Slot) -> ClockSlot {
        self.clocks.get(slot)
    }

    #[inline]
    pub(crate) fn assigned_clock(&self, slot: Slot) -> Option<ClockSlot> {
        if self.assigned_clocks.is_empty() { None } else { self.assigned_clocks.get(&slot).copied() }
    }

    pub(crate) fn assigned_to(&self, clock: ClockSlot) -> impl Iterator<Item = Slot> {
        self.by_assigned_clock.iter(clock)
    }

    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// Those that have changed since noting began, some of them many times. It is `None` if noting has stopped.
    pub(super) fn changed(&self) -> Option<Vec<ListenerId>> {
        self.changed.borrow().clone()
    }

    pub(super) fn begin_noting_changes(&self) {
        self.changed.borrow_mut().get_or_insert_default().clear();
    }

    pub(crate) fn progress(&self) -> Progress {
        self.all.stamps().progress()
    }

    /// The slots that are not in use, without end.
    pub(crate) fn vacant(&self) -> impl Iterator<Item = Slot> {
        self.all.vacant()
    }

    pub(crate) fn is_in_use(&self, slot: Slot) -> bool {
        self.all.get(slot).is_some()
    }

    /// Whether any is in another slot than its id names, where it takes longer to find.
    pub(crate) fn has_moved(&self) -> bool {
        self.all.has_moved()
    }

    /// Whether a message or a timer names it.
    #[inline]
    pub(super) fn is_retained(&self, slot: Slot) -> bool {
        !self.references.is_zero(slot)
    }

    /// The first slot past all that are in use.
    pub(crate) fn end_of_slots(&self) -> Slot {
        self.all.end()
    }
}

/// Changing.
impl Nodes {
    /// Adds a node with no owner: under a new id, or under one that it has had before.
    #[inline(always)]
    pub(super) fn insert(&mut self, id: Option<ListenerId>, kind: Kind, role: Role, flags: Flags) -> (Slot, Stamp) {
        let node = Node { flags, kind, role };
        let (slot, stamp) = match id {
            Some(id) => (self.all.insert_as(id.handle(), node), id.stamp),
            None => self.all.insert_with(|| node),
        };
        self.by_kind.push(kind, slot);
        self.revise(slot, flags);
        (slot, stamp)
    }

    /// Makes an ended node live again, with no flags but these and those that say nothing of the game.
    pub(super) fn revive(&mut self, slot: Slot, flags: Flags) {
        let node = &mut self.all[slot];
        node.flags = node.flags & Flags::INCIDENTAL | flags;
        self.by_kind.push(node.kind, slot);
        self.set_priority(slot, None);
    }

    /// Gives a live node another stamp, so that its former id is stale. Changes must not be being noted, and its kind must
    /// then be [sorted](Self::sort_kind).
    #[inline]
    pub(super) fn renew(&mut self, slot: Slot, stamp: Stamp) {
        let node = self.all.renew_as(slot, stamp);
        node.flags |= Flags::HAD_OTHER_PART;
        node.flags.set(Flags::UNSORTED, node.flags.contains(Flags::HAS_PARTS));
        self.touch(slot);
    }

    /// Restores invariant 2 after nodes have been put back under old ids.
    pub(super) fn sort_kind(&mut self, kind: Kind) {
        self.by_kind.sort_by_key(kind, |slot| self.all.stamp(slot));
    }

    /// An id that has already gone stale.
    pub(super) fn stale_id(&mut self, kind: Kind) -> ListenerId {
        ListenerId { stamp: self.all.stamps_mut().draw(), kind, ..ListenerId::NOBODY }
    }

    /// Notes a change to a node, here or in another store.
    #[inline]
    pub(super) fn touch(&mut self, slot: Slot) {
        self.revise(slot, self.flags(slot));
    }

    /// Keeps invariant 3 for a change to a node with these flags.
    #[inline]
    fn revise(&mut self, slot: Slot, flags: Flags) {
        self.count_revision(flags);
        if self.changed.get_mut().is_some() && !flags.intersects(Flags::TRANSIENT | Flags::ENDED) {
            self.note_change(slot);
        }
    }

    /// All that it takes for a node that has ended.
    #[inline]
    fn count_revision(&mut self, flags: Flags) {
        if !flags.contains(Flags::TRANSIENT) {
            self.revision += 1;
        }
    }

    #[inline(never)]
    fn note_change(&mut self, slot: Slot) {
        let (id, most) = (self.id(slot), self.all.len() + LEAST_NOTED);
        match self.changed.get_mut() {
            Some(changed) if changed.last() == Some(&id) => {}
            Some(changed) if changed.len() < most => changed.push(id),
            // Looking at every node now costs no more.
            _ => self.stop_noting_changes(),
        }
    }

    pub(super) fn stop_noting_changes(&mut self) {
        self.changed.take();
    }

    #[inline]
    pub(super) fn set(&mut self, slot: Slot, flags: Flags, on: bool) {
        let node = &mut self.all[slot];
        let before = node.flags;
        node.flags.set(flags, on);
        let after = node.flags;
        if before != after && !Flags::INCIDENTAL.contains(flags) {
            self.revise(slot, before & after);
        }
    }

    pub(super) fn set_owner(&mut self, slot: Slot, owner: Option<Slot>) {
        if let Some(former) = self.owners.take(slot) {
            self.leave_parts(former, slot);
        }
        self.touch(slot);
        owner.into_iter().for_each(|owner| self.join_owner(slot, owner, false));
    }

    /// Says whether it was the last.
    #[inline]
    fn leave_parts(&mut self, owner: Slot, part: Slot) -> bool {
        let is_last = self.parts.remove(owner, part);
        if is_last {
            self.all[owner].flags -= Flags::HAS_PARTS;
        }
        is_last
    }

    /// It must have no owner, and must have been added or [touched](Self::touch) just now. With `is_new`, its stamp
    /// has just been drawn.
    #[inline(always)]
    pub(super) fn join_owner(&mut self, slot: Slot, owner: Slot, is_new: bool) {
        let is_newest = is_new || self.parts.last(owner).is_none_or(|last| self.stamp(last) < self.stamp(slot));
        self.owners.set(slot, Some(owner));
        self.parts.push(owner, slot);
        self.all[owner].flags |= if is_newest { Flags::HAS_PARTS } else { Flags::HAS_PARTS | Flags::UNSORTED };
    }

    /// Puts its parts in the order of their creation, which a save keeps.
    #[inline]
    pub(super) fn sort_parts(&mut self, owner: Slot) {
        if self.has(owner, Flags::UNSORTED) {
            self.parts.sort_by_key(owner, |slot| self.all.stamp(slot));
            self.set(owner, Flags::UNSORTED, false);
        }
    }

    pub(super) fn set_priority(&mut self, slot: Slot, priority: Option<i32>) {
        self.priorities.set(slot, priority.unwrap_or(0));
        self.set(slot, Flags::HAS_PRIORITY, priority.is_some());
        self.touch(slot);
    }

    #[inline]
    pub(super) fn set_clock(&mut self, slot: Slot, clock: ClockSlot) {
        self.clocks.set(slot, clock);
    }

    pub(super) fn assign_clock(&mut self, slot: Slot, clock: Option<ClockSlot>) {
        if let Some(former) = self.assigned_clocks.remove(&slot) {
            self.by_assigned_clock.remove(former, slot);
        }
        if let Some(clock) = clock {
            self.assigned_clocks.insert(slot, clock);
            self.by_assigned_clock.push(clock, slot);
        }
        self.touch(slot);
    }

    /// Gives it as it was.
    #[inline(always)]
    pub(super) fn end(&mut self, slot: Slot) -> Node {
        let node = &mut self.all[slot];
        let before = *node;
        node.flags |= Flags::ENDED;
        self.revise(slot, before.flags);
        self.by_kind.remove(before.kind, slot);
        before
    }

    /// Notes that one thing more names a slot, which must then not be reused.
    #[inline]
    pub(super) fn retain(&mut self, slot: Option<Slot>) {
        if let Some(slot) = slot {
            self.references.add(slot);
        }
    }

    /// Gives the slot back if that was the last thing to name a node that has ended.
    #[inline]
    #[must_use]
    pub(super) fn release(&mut self, slot: Option<Slot>) -> Option<Slot> {
        slot.filter(|&slot| self.references.subtract(slot) && self.has_ended(slot))
    }

    /// Notes that the value of an ended node is about to be dropped.
    #[inline]
    pub(super) fn set_dropped(&mut self, slot: Slot) {
        let node = &mut self.all[slot];
        node.flags |= Flags::DROPPED;
        let flags = node.flags;
        self.count_revision(flags);
    }

    /// Whether a node has been dropped, and nothing names it.
    #[inline]
    pub(super) fn is_unused(&self, slot: Slot) -> bool {
        self.flags(slot) & (Flags::DROPPED | Flags::HAS_PARTS | Flags::HAS_WIRES) == Flags::DROPPED
            && !self.is_retained(slot)
    }

    /// Frees the slot of a node that [is unused](Self::is_unused). Gives its owner, if that now has no parts.
    #[inline(always)]
    pub(super) fn free(&mut self, slot: Slot) -> Option<Slot> {
        if self.assigned_clock(slot).is_some() {
            cold(|| self.assign_clock(slot, None));
        }
        self.clocks.set(slot, ClockSlot::MAIN);
        let flags = self.all.vacate(slot).flags;
        let owner = self.owners.take(slot)?;
        self.count_revision(flags);
        self.leave_parts(owner, slot).then_some(owner)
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
        let end = self.all.end();
        self.by_kind.shrink_to(end);
        self.parts.shrink_to(end);
        self.by_assigned_clock.shrink_to(end);
        self.owners.truncate(end);
        self.priorities.truncate(end);
        self.clocks.truncate(end);
        self.references.truncate(end);
        self.assigned_clocks.shrink_to_fit();
    }
}
