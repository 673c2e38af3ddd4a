//! All that writing needs to know of the nodes, found in one pass, since their records seldom fit in a cache.

use std::iter;
use std::ops::Range;
use std::rc::Rc;

use crate::collections::Table;
use crate::kernel::Flags;
use crate::kernel::image::{Body, Hearing, NodeImage, Structure};
use crate::model::id::ListenerId;
use crate::model::index::{Kind, Slot};

pub(super) struct Survey<'a> {
    pub(super) listeners: Table<Kind, OfKind<'a>>,
    /// The nodes that need more than a setup and a value, with their numbers.
    pub(super) others: Vec<(&'a NodeImage, u32)>,
}

/// The listeners of one type, oldest first.
#[derive(Default)]
pub(super) struct OfKind<'a> {
    numbers: Vec<u32>,
    /// Where each stretch with one hearing starts.
    starts: Vec<(usize, &'a Rc<Hearing>)>,
}

impl<'a> OfKind<'a> {
    /// Each stretch with one hearing: its positions among them, and its numbers.
    pub(super) fn stretches(&self) -> impl Iterator<Item = (&'a Rc<Hearing>, Range<usize>, &[u32])> {
        let ends = self.starts.iter().skip(1).map(|it| it.0).chain(iter::once(self.numbers.len()));
        self.starts.iter().zip(ends).map(|(&(start, hearing), end)| (hearing, start..end, &self.numbers[start..end]))
    }
}

/// The live saved nodes, numbered from the oldest.
pub(super) struct Live {
    ids: Vec<ListenerId>,
    /// Two nodes may have one home, so this is only a guess.
    by_home: Table<Slot, u32>,
}

impl Live {
    pub(super) fn ids(&self) -> &[ListenerId] {
        &self.ids
    }

    #[inline]
    pub(super) fn number(&self, id: ListenerId) -> Option<usize> {
        let guess = self.by_home.get(id.home) as usize;
        if self.ids.get(guess) == Some(&id) { Some(guess) } else { self.ids.binary_search(&id).ok() }
    }
}

/// `end` is past the homes of most.
pub(super) fn survey(structure: &Structure, end: Slot) -> (Survey<'_>, Live) {
    let (mut listeners, mut others) = (Table::<Kind, OfKind<'_>>::default(), Vec::new());
    let (mut ids, mut by_home, mut number) = (Vec::with_capacity(structure.nodes.len()), Table::with_room(end), 0);
    structure.kinds.iter().for_each(|(kind, ids)| listeners.entry(*kind).numbers.reserve_exact(ids.len()));
    for nodes in structure.nodes.chunks() {
        ids.extend(nodes.iter().map(|node| node.id));
        for node in nodes {
            *by_home.entry(node.id.home) = number;
            if let Body::Listener(hearing) = &node.body {
                let OfKind { numbers, starts } = listeners.entry(node.id.kind);
                if starts.last().is_none_or(|last| !Rc::ptr_eq(last.1, hearing)) {
                    starts.push((numbers.len(), hearing));
                }
                numbers.push(number);
            }
            if !matches!(node.body, Body::Listener(_)) || has_place(node) {
                others.push((node, number));
            }
            number += 1;
        }
    }
    (Survey { listeners, others }, Live { ids, by_home })
}

#[inline]
pub(super) fn has_place(node: &NodeImage) -> bool {
    let NodeImage { flags, owner, key, priority, clock, .. } = node;
    flags.contains(Flags::OFF) || owner.is_some() || key.is_some() || priority.is_some() || clock.is_some()
}
