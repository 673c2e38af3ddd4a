//! What becomes of the messenger's own listeners in a load.

use std::collections::HashSet;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::kernel::image::{Image, Succession};
use crate::kernel::{Flags, Kernel, WireBody};
use crate::model::id::ListenerId;
use crate::model::index::Slot;
use crate::save::copy::SameIds;
use crate::save::declared::OldSaves;
use crate::save::error::RestoreProblem;
use crate::save::game::format::Game;
use crate::save::ids::with_game_codec;
use crate::save::inventory::{ListenerType, WireRecipe};
use crate::save::names::{Named, declared_at};
use crate::save::problems::Problems;
use crate::save::task::stored::catching;
use crate::wire::IntoWire;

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

/// A saved wire that stays passes to the heirs. Its arguments must name those too, or the next save would lose it.
pub(super) fn wires(
    succession: &Succession,
    kernel: &Kernel,
    problems: &mut Problems,
) -> FxHashMap<Slot, Rc<dyn WireBody>> {
    let nodes = kernel.nodes();
    let heir = |id: ListenerId| succession.heirs.get(&nodes.live(id)?).copied().filter(|heir| heir.kind == id.kind);
    let mut kept: Vec<_> = succession.kept.iter().copied().collect();
    kept.sort_unstable_by_key(|&slot| nodes.stamp(slot));
    let rebuilt = |slot| {
        let WireRecipe { function, arguments } = kernel.wires().body(slot)?.recipe()?.downcast_ref()?;
        let (ids, mut text) = (Rc::new(SameIds::default()), String::new());
        let built = with_game_codec(ids.clone(), || {
            arguments.write(&mut text).map_err(|error| error.to_string())?;
            ids.replace(heir).then(|| catching(|| (function.call)(&text))).transpose()
        });
        let built = problems.read(built, "a wire that stays", function.naming().name)??;
        Some((slot, built.into_wire().into_parts().1))
    };
    kept.into_iter().filter_map(rebuilt).collect()
}
