//! Telling that a listener has been born again: it is the one of its type with the same number in the same frame.

use rustc_hash::FxHashMap;

use crate::kernel::Kernel;
use crate::model::id::ListenerId;
use crate::model::index::Kind;
use crate::save::ids::AnyId;

/// What a listener is called in every playing of a frame: the stamp that it first had.
pub(super) type Name = u64;

/// Those born in one frame, in order, by type.
pub(super) type Births = FxHashMap<Kind, Vec<Name>>;

/// The names of listeners that have been born again.
#[derive(Default)]
pub(super) struct Aliases(FxHashMap<ListenerId, Alias>);

struct Alias {
    name: Name,
    /// For a listener that has ended, the first frame in which it no longer holds. Each frame keeps one answer.
    until: u64,
}

impl Aliases {
    pub(super) fn name(&self, id: AnyId, frame: u64) -> Name {
        match id {
            AnyId::Listener(node) | AnyId::Task(node) => {
                self.0.get(&node).filter(|alias| frame < alias.until).map_or(id.stamp(), |alias| alias.name)
            }
            // These too are made anew in each playing, and say nothing that could be heard.
            AnyId::Timer(_) | AnyId::Clock(_) => 0,
        }
    }

    /// Notes a birth in a frame that had the `earlier` ones when it was last played.
    pub(super) fn note(&mut self, id: ListenerId, births: &mut Births, earlier: &Births) {
        let alike = births.entry(id.kind).or_default();
        let name = earlier.get(&id.kind).and_then(|names| names.get(alike.len())).copied();
        self.0.extend(name.map(|name| (id, Alias { name, until: u64::MAX })));
        alike.push(name.unwrap_or(id.stamp.get()));
    }

    /// Forgets those that have ended, once no frame from `oldest` on needs them. None from `unplayed` on has been played.
    pub(super) fn prune(&mut self, kernel: &Kernel, oldest: u64, unplayed: u64) {
        self.0.retain(|&id, alias| {
            if alias.until == u64::MAX && kernel.nodes().live(id).is_none() {
                alias.until = unplayed + (unplayed - oldest);
            }
            alias.until > oldest
        });
    }
}
