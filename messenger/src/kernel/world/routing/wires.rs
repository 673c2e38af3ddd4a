//! Wires, indexed by what they hear and by the listeners that they end with.
//!
//! # Invariant
//!
//! A wire is in the indexes from [`Wires::insert`] until [`Wires::unlink`], and its record stays until it is removed.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::collections::{Chains, Counts, Links, Table};
use crate::model::index::{RouteId, Slot};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WireEnds {
    pub(crate) route: RouteId,
    pub(crate) source: Option<Slot>,
    pub(crate) target: Option<Slot>,
    pub(crate) once: bool,
}

/// It is shared, so that a wire can be removed while it acts.
pub(crate) struct WireRecord<B> {
    pub(crate) wire: Slot,
    pub(crate) ends: WireEnds,
    /// Its target, unless it acts only once.
    pub(crate) lasting_target: Option<Slot>,
    pub(crate) body: B,
}

/// The wires from one node.
struct SourceWires<B> {
    oldest: Option<Slot>,
    /// The same, unless another from there hears the same message type.
    sole: Option<Rc<WireRecord<B>>>,
}

impl<B> Default for SourceWires<B> {
    fn default() -> Self {
        Self { oldest: None, sole: None }
    }
}

/// `B` is the code of one.
pub(crate) struct Wires<B> {
    /// It stands first, so that `records` decides the order in which wires are dropped.
    sources: Table<Slot, SourceWires<B>>,
    records: Table<Slot, Option<Rc<WireRecord<B>>>>,
    /// The first wire for each message type and source, unless it is the oldest of its source. Most sources have wires for
    /// one message type, and so need no hashing.
    firsts: FxHashMap<(RouteId, Option<Slot>), Slot>,
    alike: Links<Slot>,
    by_source: Links<Slot>,
    by_target: Chains<Slot, Slot>,
    /// Each node's queued broadcasts, and its ended parts that have some. Wires from it wait for these.
    unheard: Counts,
}

impl<B> Default for Wires<B> {
    fn default() -> Self {
        Self {
            records: Table::default(),
            firsts: FxHashMap::default(),
            alike: Links::default(),
            by_source: Links::default(),
            sources: Table::default(),
            by_target: Chains::default(),
            unheard: Counts::default(),
        }
    }
}

impl<B> Wires<B> {
    /// Whether there has been no wire since it was made or shrunk.
    pub(in crate::kernel::world) fn is_unused(&self) -> bool {
        self.records.items().next().is_none()
    }

    #[inline]
    pub(crate) fn ends(&self, wire: Slot) -> Option<WireEnds> {
        self.records.find(wire).map(|record| record.ends)
    }

    #[inline]
    pub(in crate::kernel) fn record(&self, wire: Slot) -> Option<&Rc<WireRecord<B>>> {
        self.records.find(wire)
    }

    #[inline]
    pub(crate) fn body(&self, wire: Slot) -> Option<&B> {
        self.records.find(wire).map(|record| &record.body)
    }

    /// The oldest live wire that hears a message type from this source, or from any sender.
    #[inline]
    pub(in crate::kernel) fn first_hearing(&self, route: RouteId, source: Option<Slot>) -> Option<Slot> {
        match source.and_then(|it| self.oldest_from(it)) {
            Some(oldest) if self.ends(oldest).is_some_and(|ends| ends.route == route) => Some(oldest),
            _ => self.look_up(route, source),
        }
    }

    /// The oldest live wire from a source, if no other from there hears the same message type.
    #[inline]
    pub(in crate::kernel) fn sole_from(&self, source: Slot) -> Option<&Rc<WireRecord<B>>> {
        self.sources.peek(source)?.sole.as_ref()
    }

    #[inline]
    fn oldest_from(&self, source: Slot) -> Option<Slot> {
        self.sources.peek(source)?.oldest
    }

    /// The next that hears what this one does.
    #[inline]
    pub(in crate::kernel) fn next_hearing(&self, wire: Slot) -> Option<Slot> {
        self.alike.next(wire)
    }

    #[cold]
    #[inline(never)]
    fn look_up(&self, route: RouteId, source: Option<Slot>) -> Option<Slot> {
        self.firsts.get(&(route, source)).copied()
    }

    #[inline]
    pub(crate) fn from(&self, source: Slot) -> impl Iterator<Item = Slot> {
        self.by_source.iter(self.oldest_from(source))
    }

    #[inline]
    pub(crate) fn to(&self, target: Slot) -> impl Iterator<Item = Slot> {
        self.by_target.iter(target)
    }

    pub(super) fn insert(&mut self, wire: Slot, ends: WireEnds, body: B) {
        let is_oldest = ends.source.is_some_and(|source| self.oldest_from(source).is_none());
        let mut first = if is_oldest { None } else { self.first_hearing(ends.route, ends.source) };
        if first.is_none() && !is_oldest {
            self.firsts.insert((ends.route, ends.source), wire);
        }
        self.alike.push(&mut first, wire);
        if let Some(source) = ends.source {
            self.by_source.push(&mut self.sources.entry(source).oldest, wire);
        }
        if let Some(target) = ends.target {
            self.by_target.push(target, wire);
        }
        let lasting_target = ends.target.filter(|_| !ends.once);
        *self.records.entry(wire) = Some(Rc::new(WireRecord { wire, ends, lasting_target, body }));
        self.update_sole(ends.source);
    }

    pub(super) fn unlink(&mut self, wire: Slot) -> WireEnds {
        let ends = self.records[wire].ends;
        let before = self.first_hearing(ends.route, ends.source);
        let mut first = before;
        self.alike.remove(&mut first, wire);
        let was_oldest = ends.source.is_some_and(|source| self.oldest_from(source) == Some(wire));
        match first {
            _ if first == before => {}
            Some(first) => _ = self.firsts.insert((ends.route, ends.source), first),
            None if was_oldest => {}
            None => _ = self.firsts.remove(&(ends.route, ends.source)),
        }
        if let Some(source) = ends.source {
            self.by_source.remove(&mut self.sources.entry(source).oldest, wire);
            if let Some(oldest) = self.oldest_from(source).filter(|_| was_oldest) {
                self.firsts.remove(&(self.records[oldest].ends.route, ends.source));
            }
        }
        if let Some(target) = ends.target {
            self.by_target.remove(target, wire);
        }
        self.update_sole(ends.source);
        ends
    }

    fn update_sole(&mut self, source: Option<Slot>) {
        if let Some(source) = source {
            let sole = self.oldest_from(source).filter(|&oldest| self.next_hearing(oldest).is_none());
            self.sources.entry(source).sole = sole.map(|wire| Rc::clone(&self.records[wire]));
        }
    }

    pub(super) fn remove(&mut self, wire: Slot) -> Option<Rc<WireRecord<B>>> {
        self.records.take(wire)
    }

    #[inline]
    pub(in crate::kernel) fn has_unheard(&self, source: Slot) -> bool {
        !self.unheard.is_zero(source)
    }

    /// Says whether this is the first.
    #[inline]
    pub(super) fn add_unheard(&mut self, source: Slot) -> bool {
        self.unheard.add(source)
    }

    /// Says whether this was the last.
    #[inline]
    pub(super) fn subtract_unheard(&mut self, source: Slot) -> bool {
        self.unheard.subtract(source)
    }

    pub(super) fn shrink_to(&mut self, end: Slot) {
        self.records.shrink_to_fit();
        self.firsts.shrink_to_fit();
        self.alike.truncate(end);
        self.by_source.truncate(end);
        self.sources.shrink_while(|source| source.oldest.is_none());
        self.by_target.shrink_to(end);
        self.unheard.truncate(end);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::index::Index;

    #[test]
    fn each_message_type_and_source_has_its_wires_oldest_first() {
        let (mut wires, mut live) = (Wires::<()>::default(), Vec::<(Slot, WireEnds)>::new());
        let (routes, sources) = ([0, 1, 2].map(RouteId::at), [None, Some(Slot::at(0)), Some(Slot::at(1))]);
        for step in 0..5_000 {
            let random = ((step ^ step >> 3) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15).swap_bytes() as usize;
            if random % 12 < live.len() {
                wires.unlink(live.remove((random >> 8) % live.len()).0);
            } else {
                let (route, source) = (routes[(random >> 8) % 3], sources[(random >> 16) % 3]);
                let (wire, ends) = (Slot::at(step + 2), WireEnds { route, source, target: None, once: false });
                wires.insert(wire, ends, ());
                live.push((wire, ends));
            }
            for (route, source) in routes.into_iter().flat_map(|route| sources.map(|source| (route, source))) {
                let expected = live.iter().filter(|(_, ends)| (ends.route, ends.source) == (route, source));
                assert!(
                    wires.alike.iter(wires.first_hearing(route, source)).eq(expected.map(|it| it.0)),
                    "step {step}"
                );
            }
            assert!(wires.firsts.values().all(|first| live.iter().any(|(wire, _)| wire == first)), "step {step}");
        }
    }
}
