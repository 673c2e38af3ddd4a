//! The records of live nodes, oldest first, in chunks that images share.
//!
//! A frame changes few nodes, so its image copies only their chunks, and a rewind compares only those.
//!
//! # Invariant
//!
//! No chunk is empty, and none has an ended node.

use std::rc::Rc;

use super::node::NodeImage;
use crate::model::id::ListenerId;

pub(super) const CHUNK: usize = 32;

#[derive(Default)]
pub(crate) struct NodeList {
    chunks: Vec<Rc<[NodeImage]>>,
    len: usize,
}

impl NodeList {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = &NodeImage> {
        self.chunks.iter().flat_map(|chunk| chunk.iter())
    }

    /// A loop over each of these is tighter than one over [`iter`](Self::iter).
    #[inline]
    pub(crate) fn chunks(&self) -> &[Rc<[NodeImage]>] {
        &self.chunks
    }

    #[inline]
    pub(crate) fn get(&self, id: ListenerId) -> Option<&NodeImage> {
        let chunk = &self.chunks[self.chunks.partition_point(|chunk| chunk[0].id <= id).checked_sub(1)?];
        chunk.binary_search_by_key(&id, |node| node.id).ok().map(|at| &chunk[at])
    }

    pub(crate) fn contains(&self, id: ListenerId) -> bool {
        self.get(id).is_some()
    }

    /// A copy that has these records, oldest first, in place of its own. An ended one takes its node out.
    pub(super) fn edited(&self, edits: Vec<NodeImage>) -> Self {
        let mut list = Self { chunks: Vec::with_capacity(self.chunks.len() + edits.len() / CHUNK + 1), len: 0 };
        if self.chunks.is_empty() {
            list.append(&mut { edits });
            return list;
        }
        let (mut edits, mut open) = (edits.into_iter(), Vec::new());
        for (at, chunk) in self.chunks.iter().enumerate() {
            let is_here = |edit: &&NodeImage| self.chunks.get(at + 1).is_none_or(|next| edit.id < next[0].id);
            let count = edits.as_slice().iter().take_while(is_here).count();
            if count == 0 && open.is_empty() {
                list.push(Rc::clone(chunk));
                continue;
            }
            let here = edits.by_ref().take(count).map(|edit| (edit.id, edit.is_live().then_some(edit)));
            merge(chunk, here, |node| node.id, &mut open);
            // A smaller remnant joins the next chunk.
            if open.len() >= CHUNK / 2 {
                list.append(&mut open);
            }
        }
        list.append(&mut open);
        list
    }

    /// Moves the nodes into chunks of equal length.
    fn append(&mut self, nodes: &mut Vec<NodeImage>) {
        let mut nodes = nodes.drain(..);
        for chunks_left in (1..=nodes.len().div_ceil(CHUNK)).rev() {
            // Counting tells `collect` the length, so that it allocates once.
            self.push((0..nodes.len() / chunks_left).map(|_| nodes.next().expect("they were counted")).collect());
        }
    }

    /// The nodes must be live, and newer than its own.
    pub(super) fn push(&mut self, chunk: Rc<[NodeImage]>) {
        self.len += chunk.len();
        self.chunks.push(chunk);
    }

    /// The nodes that only one of the lists has, or for which they do not have one record. Oldest first.
    pub(super) fn differences(&self, other: &Self) -> Vec<ListenerId> {
        let (mut ids, mut others) = (Vec::new(), other.unshared_with(self).peekable());
        for node in self.unshared_with(other) {
            while let Some(older) = others.next_if(|it| it.id < node.id) {
                ids.push(older.id);
            }
            if others.next_if(|it| it.id == node.id) != Some(node) {
                ids.push(node.id);
            }
        }
        ids.extend(others.map(|node| node.id));
        ids
    }

    fn unshared_with(&self, other: &Self) -> impl Iterator<Item = &NodeImage> {
        let mut others = other.chunks.iter().peekable();
        let is_unshared = move |chunk: &&Rc<[NodeImage]>| {
            while let Some(other) = others.next_if(|other| other[0].id <= chunk[0].id) {
                if Rc::ptr_eq(other, chunk) {
                    return false;
                }
            }
            true
        };
        self.chunks.iter().filter(is_unshared).flat_map(|chunk| chunk.iter())
    }
}

/// Adds `old` to `all`, with what `edits` has under an id in place of what `old` has. Both must be oldest first.
pub(super) fn merge<T: Clone>(
    mut old: &[T],
    edits: impl Iterator<Item = (ListenerId, Option<T>)>,
    id_of: impl Fn(&T) -> ListenerId,
    all: &mut Vec<T>,
) {
    all.reserve(old.len() + edits.size_hint().0);
    for (id, new) in edits {
        if !old.is_empty() {
            let (older, rest) = old.split_at(old.partition_point(|it| id_of(it) < id));
            all.extend_from_slice(older);
            old = &rest[usize::from(rest.first().is_some_and(|it| id_of(it) == id))..];
        }
        all.extend(new);
    }
    all.extend_from_slice(old);
}
