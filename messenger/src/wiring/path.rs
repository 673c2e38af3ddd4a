//! A path as a file writes it, and the listener that has it at the moment.

use unicode_normalization::UnicodeNormalization;

use crate::kernel::{Kernel, World};
use crate::model::index::Slot;

#[derive(Clone)]
pub(super) struct Path {
    written: Box<str>,
    /// Some systems store `é` as a letter and an accent, which a key typed into a program never is.
    composed: Option<Box<str>>,
}

impl Path {
    pub(super) fn new(written: &str) -> Self {
        let composed: String = written.nfc().collect();
        Self { composed: (composed != written).then(|| composed.into()), written: written.into() }
    }

    pub(super) fn written(&self) -> &str {
        &self.written
    }

    pub(super) fn is_object(&self) -> bool {
        self.written() == "."
    }

    /// Whether it is the lone `/`, which as a source means any sender.
    pub(super) fn is_root(&self) -> bool {
        self.written() == "/"
    }

    /// The object inside which it must lead, if any, when its file wires `object`.
    pub(super) fn within(&self, object: Option<Slot>) -> Option<Slot> {
        object.filter(|_| !self.written.starts_with('/'))
    }

    /// Its keys, parted by slashes, in each spelling.
    pub(super) fn spellings(&self) -> impl Iterator<Item = &str> {
        let spellings = [&self.written].into_iter().chain(&self.composed);
        spellings.map(|path| path.strip_prefix('/').or(path.strip_prefix("./")).unwrap_or(path))
    }

    /// The live listener that has it.
    pub(super) fn find(&self, world: &World, object: Option<Slot>) -> Option<Slot> {
        self.find_with(world, object, |scope, key| world.paths.holder(scope, key))
    }

    /// As [`find`](Self::find), where `holder` says who has a key in a scope.
    pub(super) fn find_with(
        &self,
        world: &World,
        object: Option<Slot>,
        holder: impl Fn(Option<Slot>, &str) -> Option<Slot>,
    ) -> Option<Slot> {
        if self.is_object() {
            return object;
        }
        let within = self.within(object);
        let start = scope_of(world, within);
        let follow = |keys: &str| keys.split('/').try_fold(start, |scope, key| holder(scope, key).map(Some))?;
        self.spellings().find_map(follow).filter(|&slot| is_inside(world, slot, within))
    }

    /// Whether the current message is a broadcast from a listener that has this path, or had it when it ended, or from
    /// one of its parts.
    pub(super) fn has_sent(&self, kernel: &Kernel, object: Option<Slot>) -> bool {
        let (address, paths, within) = (kernel.frame().address(), kernel.paths(), self.within(object));
        let Some(sender) = address.sender.filter(|_| address.is_broadcast()) else { return false };
        let start = scope_of(kernel.world(), within);
        let leads_to = |keys: &str, slot| {
            let outwards = |slot: Option<Slot>, key: &str| {
                slot.filter(|&it| paths.key(it).is_some_and(|own| **own == *key)).map(|it| paths.scope(it))
            };
            keys.rsplit('/').try_fold(Some(slot), outwards) == Some(start)
        };
        paths.outwards(paths.nearest_keyed(sender)).any(|source| {
            self.spellings().any(|keys| leads_to(keys, source))
                && is_inside(kernel.world(), source, within)
                && kernel.speaks_for(source)
        })
    }
}

/// Where the keys of an object's parts are filed.
pub(super) fn scope_of(world: &World, object: Option<Slot>) -> Option<Slot> {
    world.paths.nearest_keyed(object?)
}

/// An object with no key files its parts' keys beside those of its neighbours, so a path alone does not tell.
pub(super) fn is_inside(world: &World, slot: Slot, object: Option<Slot>) -> bool {
    object.is_none_or(|object| world.nodes.is_within(slot, object))
}
