//! All that writing needs to know of the nodes. It is found in one pass, since their records seldom fit in a cache, and
//! lasts for as long as none of them changes.

use std::iter;
use std::ops::Range;
use std::rc::Rc;

use crate::collections::Table;
use crate::kernel::Flags;
use crate::kernel::image::{Body, Hearing, NodeImage, Structure};
use crate::model::id::ListenerId;
use crate::model::index::{Kind, Slot};

/// The live saved nodes, numbered from the oldest.
pub(super) struct Survey {
    ids: Vec<ListenerId>,
    /// Two nodes may have one home, so this is only a guess.
    by_home: Table<Slot, u32>,
    listeners: Table<Kind, OfKind>,
    /// Those that need more than a setup and a value: the number of each, its chunk and its place there.
    others: Vec<[u32; 3]>,
}

/// The listeners of one type, oldest first.
#[derive(Default)]
struct OfKind {
    numbers: Vec<u32>,
    /// Where each stretch with one hearing starts.
    starts: Vec<(usize, Rc<Hearing>)>,
}

impl Survey {
    /// `end` is past the homes of most.
    pub(super) fn of(structure: &Structure, end: Slot) -> Rc<Self> {
        structure.derived.find_or_add(|| Self::new(structure, end))
    }

    fn new(structure: &Structure, end: Slot) -> Self {
        let (mut listeners, mut others) = (Table::<Kind, OfKind>::default(), Vec::new());
        let (mut ids, mut by_home) = (Vec::with_capacity(structure.nodes.len()), Table::with_room(end));
        structure.kinds.iter().for_each(|(kind, ids)| listeners.entry(*kind).numbers.reserve_exact(ids.len()));
        for (nodes, chunk) in structure.nodes.chunks().iter().zip(0..) {
            for (node, place) in nodes.iter().zip(0..) {
                let number = ids.len() as u32;
                ids.push(node.id);
                *by_home.entry(node.id.home) = number;
                if let Body::Listener(hearing) = &node.body {
                    let OfKind { numbers, starts } = listeners.entry(node.id.kind);
                    if starts.last().is_none_or(|last| !Rc::ptr_eq(&last.1, hearing)) {
                        starts.push((numbers.len(), Rc::clone(hearing)));
                    }
                    numbers.push(number);
                }
                if !matches!(node.body, Body::Listener(_)) || has_place(node) {
                    others.push([number, chunk, place]);
                }
            }
        }
        Self { ids, by_home, listeners, others }
    }

    pub(super) fn ids(&self) -> &[ListenerId] {
        &self.ids
    }

    #[inline]
    pub(super) fn number(&self, id: ListenerId) -> Option<usize> {
        let guess = self.by_home.get(id.home) as usize;
        if self.ids.get(guess) == Some(&id) { Some(guess) } else { self.ids.binary_search(&id).ok() }
    }

    /// Each stretch of a type's listeners with one hearing: its positions among them, and its numbers.
    pub(super) fn stretches(&self, kind: Kind) -> impl Iterator<Item = (&Rc<Hearing>, Range<usize>, &[u32])> {
        self.listeners.peek(kind).into_iter().flat_map(|OfKind { numbers, starts }| {
            let ends = starts.iter().skip(1).map(|it| it.0).chain(iter::once(numbers.len()));
            starts.iter().zip(ends).map(|((start, hearing), end)| (hearing, *start..end, &numbers[*start..end]))
        })
    }

    /// The nodes of its structure that need more than a setup and a value, with their numbers.
    pub(super) fn others<'s>(&self, structure: &'s Structure) -> impl Iterator<Item = (&'s NodeImage, u32)> {
        let chunks = structure.nodes.chunks();
        self.others.iter().map(|&[number, chunk, place]| (&chunks[chunk as usize][place as usize], number))
    }
}

#[inline]
pub(super) fn has_place(node: &NodeImage) -> bool {
    node.flags.contains(Flags::OFF) || node.owner.is_some() || node.settings.is_some()
}
