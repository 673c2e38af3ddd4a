//! What becomes of the messenger's own listeners in a load.

use std::collections::HashSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::kernel::image::Image;
use crate::kernel::{Flags, Kernel};
use crate::model::id::ListenerId;
use crate::model::index::Slot;
use crate::save::declared::OldSaves;
use crate::save::error::RestoreProblem;
use crate::save::game::format::Game;
use crate::save::inventory::ListenerType;
use crate::save::names::{Named, declared_at};
use crate::save::problems::Problems;

/// The listeners that stay because the game was saved before their types existed, with all that they own.
pub(super) fn kept(game: &Game, kernel: &Kernel, problems: &mut Problems) -> FxHashSet<Slot> {
    let (nodes, mut kept) = (kernel.nodes(), FxHashSet::default());
    let known: HashSet<&str> = game.types.iter().map(String::as_str).collect();
    let is_new =
        |of: &&ListenerType| !of.naming().aliases.iter().chain([&of.naming().name]).any(|name| known.contains(name));
    for of in ListenerType::names().all().filter(is_new) {
        let mut roots =
            nodes.of_kind(of.kind()).filter(|&slot| nodes.owner(slot).is_none() && !nodes.is_transient(slot));
        match of.old_saves {
            OldSaves::Keep => kept.extend(roots.flat_map(|root| nodes.tree(root, Flags::ENDED))),
            OldSaves::Unsaid if roots.next().is_some() => {
                problems.add(RestoreProblem::NewType { listener: declared_at(of.naming()) })
            }
            OldSaves::Unsaid | OldSaves::End => {}
        }
    }
    kept
}

/// For each outgoing listener with a path that the image has too, the one that has it there.
pub(super) fn heirs(image: &Image, kernel: &Kernel, kept: &FxHashSet<Slot>) -> FxHashMap<Slot, ListenerId> {
    let (nodes, paths, mut scopes) = (kernel.nodes(), kernel.paths(), FxHashMap::default());
    let keyed = image.structure.nodes.iter().filter_map(|node| Some((node, node.key()?)));
    let incoming: std::collections::HashMap<_, _> =
        keyed.map(|(node, key)| ((image.scope_of(node.owner, &mut scopes), key), node.id)).collect();
    let mut heirs = FxHashMap::<Slot, Option<ListenerId>>::default();
    for slot in paths.keyed().filter(|&slot| !nodes.has(slot, Flags::ENDED | Flags::TRANSIENT) && !kept.contains(&slot))
    {
        let unknown: Vec<_> = paths.outwards(Some(slot)).take_while(|scope| !heirs.contains_key(scope)).collect();
        for &slot in unknown.iter().rev() {
            let scope = paths.scope(slot).map_or(Some(None), |scope| heirs[&scope].map(Some));
            heirs.insert(slot, scope.zip(paths.key(slot)).and_then(|path| incoming.get(&path).copied()));
        }
    }
    heirs.into_iter().filter_map(|(slot, heir)| Some((slot, heir?))).collect()
}
