//! How a snapshot names listeners.
//!
//! A whole messenger's snapshot uses their plain paths. In an object's, `.` is the object, `sword` is a part of it and
//! `/warrior` is outside it. No key is `.` or empty, so these cannot be confused.

use std::iter;

use rustc_hash::FxHashSet;

use crate::kernel::{Flags, Kernel};
use crate::model::id::ListenerId;
use crate::model::index::Slot;

const OBJECT: &str = ".";
/// Ends the path of a sender, which was a part of that listener and has been removed.
const GONE_PART: &str = "//gone";

#[derive(Clone, Copy)]
pub(super) enum Sender {
    Live(Slot),
    GonePartOf(Slot),
}

pub(super) struct SnapshotPaths<'a> {
    pub(super) kernel: &'a Kernel,
    object: Option<Slot>,
    /// The object and all that it owns.
    inside: FxHashSet<Slot>,
    /// Listeners that will have been removed before anything is delivered, because a guard has been dropped.
    doomed: FxHashSet<Slot>,
}

impl<'a> SnapshotPaths<'a> {
    /// Those of one object, or else of the whole messenger. Gives `None` if the object is gone.
    pub(super) fn new(kernel: &'a Kernel, object: Option<ListenerId>) -> Option<Self> {
        let (nodes, mut doomed) = (kernel.nodes(), FxHashSet::default());
        for root in kernel.signals().unguarded().into_iter().filter_map(|id| nodes.live(id)) {
            let mut next = Some(root);
            while let Some(slot) = next {
                next = nodes.after(slot, root, doomed.insert(slot));
            }
        }
        let whole = Self { kernel, object: None, inside: FxHashSet::default(), doomed };
        let Some(object) = object else { return Some(whole) };
        let object = whole.living(object)?;
        Some(Self { object: Some(object), inside: nodes.tree(object, Flags::empty()).collect(), ..whole })
    }

    /// The nodes of the object or of the messenger that are not gone, in no useful order.
    pub(super) fn nodes(&self) -> Vec<Slot> {
        let mut nodes: Vec<_> = match self.object {
            Some(_) => self.inside.iter().copied().collect(),
            None => self.kernel.nodes().all().collect(),
        };
        nodes.retain(|&node| !self.is_gone(node));
        nodes
    }

    pub(super) fn object(&self) -> Option<Slot> {
        self.object
    }

    pub(super) fn is_inside(&self, slot: Slot) -> bool {
        self.inside.contains(&slot)
    }

    pub(super) fn living(&self, id: ListenerId) -> Option<Slot> {
        self.kernel.nodes().live(id).filter(|slot| !self.doomed.contains(slot))
    }

    pub(super) fn is_gone(&self, slot: Slot) -> bool {
        self.kernel.nodes().has_ended(slot) || self.doomed.contains(&slot)
    }

    /// Gives `None` for a listener that has no key.
    pub(super) fn name(&self, slot: Slot) -> Option<String> {
        let Some(object) = self.object else { return self.kernel.world().path(slot) };
        if slot == object {
            return Some(OBJECT.to_owned());
        }
        if !self.is_inside(slot) {
            return self.kernel.world().path(slot).map(|path| format!("/{path}"));
        }
        let keys = self.kernel.paths();
        let scopes = iter::successors(Some(slot), |&slot| keys.scope(slot));
        let below = scopes.take_while(|&scope| scope != object && self.is_inside(scope));
        let mut path = below.map(|scope| keys.key(scope).map(|key| &**key)).collect::<Option<Vec<_>>>()?;
        path.reverse();
        Some(path.join("/"))
    }

    /// A sender is stored as the nearest of itself and its owners that has a path. With none, it is nobody.
    pub(super) fn sender(&self, sender: Option<Slot>) -> Option<String> {
        let mut living = self.kernel.nodes().lineage(sender?).filter(|&it| !self.is_gone(it));
        let path = living.find_map(|it| self.name(it))?;
        Some(if self.is_gone(sender?) { path + GONE_PART } else { path })
    }

    /// The error is the path that names nobody.
    pub(super) fn find_sender<'t>(&self, text: &'t str) -> Result<Sender, &'t str> {
        match text.strip_suffix(GONE_PART) {
            Some(path) => self.find(path).map(Sender::GonePartOf).ok_or(path),
            None => self.find(text).map(Sender::Live).ok_or(text),
        }
    }

    pub(super) fn find(&self, path: &str) -> Option<Slot> {
        let keys = self.kernel.paths();
        let Some(object) = self.object else { return keys.find(None, path) };
        match path.strip_prefix('/') {
            Some(outside) => keys.find(None, outside),
            None if path == OBJECT => Some(object),
            // An object with no key shares its scope with its neighbours.
            None => keys.find(keys.nearest_keyed(object), path).filter(|&slot| self.is_inside(slot)),
        }
    }
}
