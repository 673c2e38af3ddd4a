//! Naming a listener by type and path, at a cost that does not grow with the depth of its owners.

use std::fmt;

use super::text::{ELLIPSIS, one_line, tail};
use crate::kernel::World;
use crate::model::id::ListenerId;
use crate::model::index::Slot;
use crate::model::names::short_type_name;

/// In bytes.
const LONGEST_PATH: usize = 200;

/// A listener as reports name it: `Health "orc-17/health"`, or `Health #4` for one without a key.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListenerName {
    /// Its id, which may have gone stale since.
    pub id: ListenerId,
    /// Its type, without module paths; `Wire`, `Tap` or `Task` for one of those.
    pub type_name: String,
    /// Its path. One of more than 200 bytes loses its beginning to a `…`.
    pub path: Option<String>,
    /// For a listener without a key, the path of its nearest owner that has one.
    pub within: Option<String>,
    /// A wire's target, or the listener of a task.
    pub acts_for: Option<Box<ListenerName>>,
}

impl fmt::Display for ListenerName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.type_name)?;
        match (&self.path, &self.within) {
            (Some(path), _) => write!(f, " \"{}\"", one_line(path))?,
            (None, Some(owner)) if self.acts_for.is_none() => {
                write!(f, " {:?} in \"{}\"", self.id.stamp, one_line(owner))?;
            }
            (None, _) => write!(f, " {:?}", self.id.stamp)?,
        }
        self.acts_for.as_ref().map_or(Ok(()), |listener| write!(f, " for {listener}"))
    }
}

impl ListenerName {
    pub(super) fn of(world: &World, slot: Slot) -> Self {
        let acts_for = world.tasks.listener(slot).or(wire_ends(world, slot)[1]);
        Self { acts_for: acts_for.map(|listener| Box::new(Self::alone(world, listener))), ..Self::alone(world, slot) }
    }

    fn alone(world: &World, slot: Slot) -> Self {
        let scope = world.paths.nearest_keyed(slot);
        let nearest_path = scope.map(|scope| path(world, scope));
        let (path, within) = if scope == Some(slot) { (nearest_path, None) } else { (None, nearest_path) };
        Self { id: world.nodes.id(slot), type_name: type_label(world, slot), path, within, acts_for: None }
    }
}

/// The path that a keyed listener has or had, without its beginning if it is long.
fn path(world: &World, slot: Slot) -> String {
    let mut path = String::new();
    for part in world.paths.outwards(Some(slot)).filter_map(|keyed| world.paths.key(keyed)) {
        if !path.is_empty() {
            path.insert(0, '/');
        }
        let shown = tail(part, LONGEST_PATH.saturating_sub(path.len()));
        path.insert_str(0, shown);
        if shown.len() < part.len() {
            return format!("{ELLIPSIS}{path}");
        }
    }
    path
}

/// A wire's source and target; none for anything else.
pub(super) fn wire_ends(world: &World, slot: Slot) -> [Option<Slot>; 2] {
    let Some((ends, body)) = world.wires().ends(slot).zip(world.wires().body(slot)) else { return [None; 2] };
    body.present_ends(world, slot).unwrap_or([ends.source, ends.target])
}

pub(super) fn type_label(world: &World, slot: Slot) -> String {
    short_type_name(world.type_name(slot))
}
