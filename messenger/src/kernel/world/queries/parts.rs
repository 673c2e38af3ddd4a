//! Finding things among an owner's parts, by an index where there are many.

use crate::kernel::pending::{Call, LastWords};
use crate::kernel::state::World;
use crate::kernel::world::{Awaited, Flags, PartIndex, PartQuery, Persistence, Role};
use crate::model::id::ListenerId;
use crate::model::index::{Kind, RouteId, Slot};

/// Past this many owners, keeping their indexes right costs more than making them again.
const DEEPEST_INDEXED: usize = 64;
/// The same, for the nodes that move with their owner.
const MOST_MOVED: usize = 1024;

impl World {
    /// The oldest of an owner's [`parts`](Self::parts) of one type.
    pub(crate) fn part_of_kind(&self, owner: Slot, kind: Kind) -> Option<ListenerId> {
        let (nodes, query) = (&self.nodes, PartQuery::OfKind(kind));
        if nodes.has_ended(owner) {
            return self.parts(owner).into_iter().find(|part| part.kind == kind);
        }
        let is_part = |id| nodes.live(id).is_some_and(|slot| self.answers(slot, owner, query));
        self.part_index.first(owner, query, is_part).unwrap_or_else(|| {
            let mut first = None;
            self.each_part(owner, query, |part| {
                first = first.into_iter().chain((!nodes.has_ended(part)).then(|| nodes.id(part))).min();
            });
            first
        })
    }

    /// The live listeners among an owner's direct parts, oldest first. For one that has ended, those that can still be read.
    pub(crate) fn parts(&self, owner: Slot) -> Vec<ListenerId> {
        let nodes = &self.nodes;
        let gone = if nodes.has_ended(owner) { Flags::DROPPED } else { Flags::ENDED };
        let listeners = nodes.parts(owner).filter(|&part| nodes.role(part) == Role::Listener && !nodes.has(part, gone));
        let mut parts: Vec<_> = listeners.map(|part| nodes.id(part)).collect();
        parts.sort_unstable();
        parts
    }

    /// A wire that has outlived a keyed owner has no path: nothing could find it.
    pub(crate) fn path(&self, slot: Slot) -> Option<String> {
        let key = self.paths.key(slot)?;
        let is_cut_off = self.paths.outwards(Some(slot)).any(|it| self.nodes.has_ended(it));
        (!is_cut_off).then(|| self.paths.path_in(self.paths.scope(slot), key))
    }

    /// Whether a node is live, or was removed by the call whose last words are being delivered.
    #[inline]
    pub(in crate::kernel) fn is_present(&self, slot: Slot, last_words: &LastWords, of: Option<Call>) -> bool {
        !self.nodes.has_ended(slot) || of.is_some_and(|call| last_words.was_ended_by(slot, call))
    }

    /// Whether this is a live wire that has lost its owner but not its source. It ends when the outer message is done.
    #[inline]
    pub(in crate::kernel) fn is_orphan(&self, wire: Slot, last_words: &LastWords, of: Option<Call>) -> bool {
        self.nodes.owner(wire).is_some_and(|owner| !self.is_present(owner, last_words, of))
            && self.wires().ends(wire).and_then(|ends| ends.source).is_some_and(|it| !self.nodes.has_ended(it))
    }

    pub(in crate::kernel) fn may_hear_direct(&self, slot: Slot, route: RouteId) -> bool {
        let tasks = &self.tasks;
        match self.nodes.role(slot) {
            Role::Listener => self.registry().find_binding(self.nodes.kind(slot), route).is_some(),
            Role::Wire => self.wires().ends(slot).is_some_and(|ends| ends.route == route && ends.source.is_none()),
            Role::Task => tasks.waits_of(slot).any(|wait| tasks.wait(wait).awaited == Awaited::Message(route)),
            Role::Tap | Role::Observer => false,
        }
    }

    /// Whether a node answers a query of one of its owners. Only [`PartQuery::Hearing`] takes it on trust that it is one.
    fn answers(&self, slot: Slot, owner: Slot, query: PartQuery) -> bool {
        match query {
            PartQuery::Hearing(route) => self.may_hear_direct(slot, route),
            PartQuery::AttachedHearing(route) => match self.nodes.role(slot) {
                Role::Wire => self.step_of(slot) == Some(owner) && self.may_hear_direct(slot, route),
                Role::Task => self.tasks.listener(slot) == Some(owner) && self.may_hear_direct(slot, route),
                _ => false,
            },
            PartQuery::OfKind(kind) => self.nodes.owner(slot) == Some(owner) && self.nodes.kind(slot) == kind,
        }
    }

    /// The listener at whose step a wire hears an upward message. A file's wires look past the group that holds them.
    fn step_of(&self, wire: Slot) -> Option<Slot> {
        let owner = self.nodes.owner(wire)?;
        let is_from_file = self.wires().body(wire).is_some_and(|body| body.file_line().is_some());
        self.nodes.owner(owner).filter(|_| is_from_file).or(Some(owner))
    }

    /// Shows `each` the parts that answer a query. Some may have ended.
    pub(in crate::kernel) fn each_part(&self, owner: Slot, query: PartQuery, mut each: impl FnMut(Slot)) {
        let (nodes, index) = (&self.nodes, &self.part_index);
        let mut visit = |slot| {
            let answers = self.answers(slot, owner, query);
            if answers {
                each(slot);
            }
            answers
        };
        if index.visit(owner, query, |&id| nodes.find(id, Flags::DROPPED).is_some_and(&mut visit)) {
            return;
        }
        let is_group = |slot| self.registry().listener_type(nodes.kind(slot)).persistence == Persistence::Group;
        let descends = |slot| match query {
            PartQuery::Hearing(_) => true,
            PartQuery::AttachedHearing(_) => {
                nodes.role(slot) == Role::Task || nodes.owner(slot) == Some(owner) && is_group(slot)
            }
            PartQuery::OfKind(_) => false,
        };
        let parts = || std::iter::successors(nodes.parts(owner).next(), |&it| nodes.after(it, owner, descends(it)));
        if parts().map(&mut visit).count() > PartIndex::LONG_WALK {
            let answering = parts().filter(|&it| self.answers(it, owner, query));
            index.insert(owner, query, answering.map(|it| nodes.id(it)).collect());
        }
    }

    /// Must be called when a node may have come to answer a query of one of its owners.
    #[inline]
    pub(in crate::kernel::world) fn offer_to_indexes(&mut self, slot: Slot) {
        if self.part_index.has_any() {
            self.offer_to_owners(slot);
        }
    }

    #[inline(never)]
    fn offer_to_owners(&self, slot: Slot) {
        let id = self.nodes.id(slot);
        self.each_indexed_owner(slot, |owner| {
            self.part_index.offer(owner, id, |query| self.answers(slot, owner, query))
        });
    }

    /// Must be called before a node leaves its owner.
    pub(in crate::kernel::world) fn withdraw_tree_from_indexes(&self, root: Slot) {
        self.each_indexed_move(root, |owner, part| self.part_index.withdraw(owner, self.nodes.id(part)));
    }

    /// Must be called once it has joined another.
    pub(in crate::kernel::world) fn offer_tree_to_indexes(&self, root: Slot) {
        self.each_indexed_move(root, |owner, part| {
            self.part_index.offer(owner, self.nodes.id(part), |query| self.answers(part, owner, query));
        });
    }

    /// Shows `each` every owner of `root` that has indexes, with every node that moves with `root`.
    fn each_indexed_move(&self, root: Slot, each: impl Fn(Slot, Slot)) {
        let moving = || self.nodes.tree(root, Flags::empty());
        self.each_indexed_owner(root, |owner| match moving().nth(MOST_MOVED) {
            None => moving().for_each(|part| each(owner, part)),
            Some(_) => self.part_index.discard(owner),
        });
    }

    /// Where there are too many to look at, it discards all indexes.
    fn each_indexed_owner(&self, slot: Slot, each: impl FnMut(Slot)) {
        let mut owners = self.nodes.lineage(slot).skip(1);
        owners.by_ref().take(DEEPEST_INDEXED).filter(|&owner| self.part_index.has(owner)).for_each(each);
        if owners.next().is_some() {
            self.part_index.clear();
        }
    }
}
