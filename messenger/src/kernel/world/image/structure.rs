//! The live saved nodes of an image, and the lists that follow from them.

use std::mem;
use std::rc::Rc;

use super::node::NodeImage;
use super::node_list::{CHUNK, NodeList, merge};
use crate::collections::{OneOfEach, Table};
use crate::kernel::world::Role;
use crate::model::id::{ClockId, ListenerId};
use crate::model::index::Kind;

/// Images share it for as long as none of its nodes changes. Every list is oldest first.
#[derive(Default)]
pub(crate) struct Structure {
    pub(crate) nodes: NodeList,
    /// The listeners of each type. A type is as old as its oldest.
    pub(crate) kinds: Vec<(Kind, Rc<[ListenerId]>)>,
    pub(crate) tasks: Vec<ListenerId>,
    /// Each node that has been given a clock, and that clock.
    pub(crate) clocked: Vec<(ListenerId, ClockId)>,
    /// The owners and sources of its wires that have ended.
    pub(crate) ended: Vec<ListenerId>,
    /// Whatever a layer above has worked out from it.
    pub(crate) derived: OneOfEach,
}

/// Makes a structure with no list of all its nodes beside it.
#[derive(Default)]
pub(crate) struct StructureBuilder {
    structure: Structure,
    open: Vec<NodeImage>,
    listeners: Table<Kind, Vec<ListenerId>>,
}

impl StructureBuilder {
    /// The node must be live, and newer than the last.
    #[inline(always)]
    pub(crate) fn push(&mut self, node: NodeImage) {
        match node.role {
            Role::Listener => self.listeners.entry(node.id.kind).push(node.id),
            Role::Task => self.structure.tasks.push(node.id),
            Role::Wire | Role::Tap | Role::Observer => {}
        }
        if let Some(clock) = node.clock() {
            self.structure.clocked.push((node.id, clock));
        }
        self.open.push(node);
        if self.open.len() == CHUNK {
            self.close_chunk();
        }
    }

    fn close_chunk(&mut self) {
        self.structure.nodes.push(mem::replace(&mut self.open, Vec::with_capacity(CHUNK)).into());
    }

    pub(crate) fn finish(mut self) -> Structure {
        if !self.open.is_empty() {
            self.close_chunk();
        }
        let kinds = self.listeners.items().filter(|(_, ids)| !ids.is_empty());
        self.structure.kinds = kinds.map(|(kind, ids)| (kind, Rc::from(&**ids))).collect();
        self.structure.kinds.sort_unstable_by_key(|(_, ids)| ids[0]);
        self.structure
    }
}

impl Structure {
    pub(super) fn has_wires(&self) -> bool {
        self.nodes.len() > self.kinds.iter().map(|(_, ids)| ids.len()).sum::<usize>() + self.tasks.len()
    }

    /// As [`NodeList::edited`]. Each ended node must be one of its own.
    pub(super) fn edited(&self, edits: Vec<NodeImage>, ended: Vec<ListenerId>) -> Self {
        let (mut listeners, mut task_edits, mut clock_edits) =
            (Table::<Kind, Option<Vec<_>>>::default(), vec![], vec![]);
        for node in &edits {
            let (id, former) = (node.id, self.nodes.get(node.id));
            if node.clock().is_some() || former.is_some_and(|it| it.clock().is_some()) {
                clock_edits.push((id, node.clock().filter(|_| node.is_live()).map(|clock| (id, clock))));
            }
            let members = match node.role {
                _ if former.is_some() == node.is_live() => continue,
                Role::Listener => listeners.entry(id.kind).get_or_insert_default(),
                Role::Task => &mut task_edits,
                Role::Wire | Role::Tap | Role::Observer => continue,
            };
            members.push((id, node.is_live()));
        }
        let mut kinds: Vec<_> = self.kinds.iter().filter(|it| listeners.find(it.0).is_none()).cloned().collect();
        for (kind, edits) in listeners.iter() {
            let ids = with_members(self.kinds.iter().find(|it| it.0 == kind).map_or(&[], |it| &it.1), edits);
            kinds.extend((!ids.is_empty()).then(|| (kind, ids.into())));
        }
        kinds.sort_unstable_by_key(|(_, ids)| ids[0]);
        let (tasks, mut clocked) = (with_members(&self.tasks, &task_edits), Vec::new());
        merge(&self.clocked, clock_edits.into_iter(), |it| it.0, &mut clocked);
        Self { nodes: self.nodes.edited(edits), kinds, tasks, clocked, ended, derived: OneOfEach::default() }
    }
}

/// Each edit says whether an id is now in the list.
fn with_members(old: &[ListenerId], edits: &[(ListenerId, bool)]) -> Vec<ListenerId> {
    let mut ids = Vec::new();
    merge(old, edits.iter().map(|&(id, is_in)| (id, is_in.then_some(id))), |&id| id, &mut ids);
    ids
}
