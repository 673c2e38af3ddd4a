//! Finding the path that a designer meant, at a cost that does not grow with the number of listeners.

use std::collections::BTreeSet;

use super::mistakes::nearest;
use super::path::{Path, is_inside, scope_of};
use crate::kernel::{Flags, Kernel};
use crate::model::index::Slot;

/// How many listeners are looked at in any one place.
pub(super) const MOST_SEARCHED: usize = 500;
/// No path of more keys than this is suggested.
const DEEPEST: usize = 64;
/// In bytes. A longer key has too many possible slips to try.
const LONGEST_MENDED: usize = 64;

/// The end of a sentence about an unknown path.
pub(super) fn suggest(kernel: &Kernel, object: Option<Slot>, path: &Path) -> String {
    let (paths, keys) = (kernel.paths(), path.spellings().last().unwrap_or_default());
    // In a small game this is everyone. In a crowd, the likely places are searched too.
    let mut candidates: BTreeSet<_> = paths.keyed().take(MOST_SEARCHED).collect();
    candidates.extend(paths.namesakes(keys.rsplit('/').next().unwrap_or_default()).take(MOST_SEARCHED));
    let (mut reached, mut scope) = (path.within(object), scope_of(kernel.world(), path.within(object)));
    for key in keys.split('/').take(DEEPEST) {
        let mended = || slips(key).iter().find_map(|key| paths.holder(scope, key));
        let Some(next) = paths.holder(scope, key).or_else(mended) else { break };
        (reached, scope) = (Some(next), Some(next));
    }
    candidates.extend(paths.find(None, keys));
    for owner in reached.into_iter().chain(object) {
        candidates.extend(kernel.nodes().tree(owner, Flags::ENDED).take(MOST_SEARCHED));
    }
    let known: Vec<_> = candidates.into_iter().filter_map(|slot| written(kernel, object, slot)).collect();
    if known.is_empty() {
        return "no listener has one yet, so call `set_key` before loading".to_owned();
    }
    nearest(path.written(), known.iter().map(String::as_str))
}

/// The keys that one slip of the fingers would turn into `key`.
fn slips(key: &str) -> Vec<String> {
    if key.len() > LONGEST_MENDED {
        return Vec::new();
    }
    let mut slips = vec![key.to_lowercase()];
    for at in (0..=key.len()).filter(|&at| key.is_char_boundary(at)) {
        let (before, after) = key.split_at(at);
        let mut rest = after.chars();
        let (first, tail) = (rest.next(), rest.as_str());
        slips.push(format!("{before}{tail}"));
        slips.extend(first.zip(rest.next()).map(|(first, second)| format!("{before}{second}{first}{}", rest.as_str())));
        for letter in ('a'..='z').chain('0'..='9').chain(['-', '_']) {
            slips.extend([after, tail].map(|end| format!("{before}{letter}{end}")));
        }
    }
    slips
}

/// The path by which a file that wires `object` would name a live listener, if that has a key.
pub(super) fn written(kernel: &Kernel, object: Option<Slot>, slot: Slot) -> Option<String> {
    if kernel.paths().outwards(Some(slot)).nth(DEEPEST).is_some() {
        return None;
    }
    let path = kernel.world().path(slot)?;
    Some(match scope_of(kernel.world(), object).and_then(|scope| kernel.world().path(scope)) {
        _ if Some(slot) == object => ".".to_owned(),
        _ if !is_inside(kernel.world(), slot, object) => format!("/{path}"),
        Some(scope) => path[scope.len() + 1..].to_owned(),
        None => path,
    })
}
