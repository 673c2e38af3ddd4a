//! What stays when an image is put back, and who takes over what the outgoing listeners had.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::records::Image;
use super::standing::Standing;
use crate::kernel::state::{WireBody, World};
use crate::kernel::world::ops::editor::Editor;
use crate::kernel::world::{Flags, Terms, WireEnds};
use crate::model::address::Address;
use crate::model::id::ListenerId;
use crate::model::index::{Slot, TimerSlot};

/// A rewind needs none of this, since all that comes back has its old id.
#[derive(Default)]
pub(crate) struct Succession {
    pub(crate) is_load: bool,
    /// Whether the clocks that were named from outside the game stay, though the image does not have them.
    pub(crate) keeps_clocks: bool,
    /// Saved nodes that stay, as transient ones do.
    pub(crate) kept: FxHashSet<Slot>,
    /// For each outgoing listener that has one, the incoming one with its path.
    pub(crate) heirs: FxHashMap<Slot, ListenerId>,
    /// New code for the saved wires that stay and were made from the ids of outgoing listeners.
    pub(crate) wires: FxHashMap<Slot, Rc<dyn WireBody>>,
}

impl World {
    #[inline]
    pub(super) fn stays(&self, slot: Slot, succession: &Succession) -> bool {
        self.nodes.is_transient(slot) || !succession.kept.is_empty() && succession.kept.contains(&slot)
    }

    pub(super) fn timer_stays(&self, timer: TimerSlot, succession: &Succession) -> bool {
        let terms = self.timers().terms(timer);
        self.standing_of_timer(timer) != Standing::Saved
            || !succession.kept.is_empty()
                && terms.owner.or(terms.target).is_some_and(|it| succession.kept.contains(&it))
    }

    pub(super) fn queued_stays(&self, address: Address, succession: &Succession) -> bool {
        self.standing_of_queued(address) != Standing::Saved
            || address.target.is_some_and(|target| succession.kept.contains(&target))
    }

    /// The paths that something which stays has, and that a node of the image needs.
    pub(crate) fn clashing_paths(&self, image: &Image, succession: &Succession) -> Vec<String> {
        let (nodes, paths) = (&self.nodes, &self.paths);
        if self
            .last_structure()
            .is_some_and(|(last, changed)| Rc::ptr_eq(&last, &image.structure) && changed.is_empty())
        {
            return Vec::new();
        }
        let stays = |slot| self.stays(slot, succession) && image.node(nodes.id(slot)).is_none();
        let mut staying = paths.keyed().filter(|&slot| !nodes.has_ended(slot) && stays(slot)).peekable();
        if staying.peek().is_none() {
            return Vec::new();
        }
        let mut scopes = FxHashMap::default();
        let keyed = image.structure.nodes.iter().filter_map(|node| Some((node.owner, node.key()?)));
        let mut taken: FxHashSet<_> = keyed.map(|(owner, key)| (image.scope_of(owner, &mut scopes), key)).collect();
        let clashes = |&slot: &Slot| {
            let holder = nodes.lineage(slot).skip(1).find(|&it| !stays(it) || paths.key(it).is_some());
            let holder = holder.map(|it| (stays(it), succession.heirs.get(&it).copied().unwrap_or(nodes.id(it))));
            match (holder, paths.key(slot)) {
                (Some((true, _)), _) | (_, None) => false,
                (Some((_, owner)), _) if !image.structure.nodes.contains(owner) => false,
                (_, Some(key)) => !taken.insert((image.scope_of(holder.map(|(_, owner)| owner), &mut scopes), key)),
            }
        };
        let mut clashing: Vec<_> = staying.filter(clashes).filter_map(|slot| self.path(slot)).collect();
        clashing.sort_unstable();
        clashing
    }
}

impl Editor<'_> {
    /// Hands what stays from the outgoing listeners to their heirs, which must exist.
    pub(super) fn pass_to_heirs(&mut self, succession: &Succession) {
        let heir = |(&old, &new): (&Slot, &ListenerId)| Some((old, self.world.nodes.live(new)?));
        let heirs: FxHashMap<_, _> = succession.heirs.iter().filter_map(heir).collect();
        let heir = |slot: Slot| heirs.get(&slot).copied().unwrap_or(slot);
        if heirs.is_empty() {
            return;
        }
        for slot in self.world.nodes.oldest_first() {
            if !self.world.stays(slot, succession) {
                continue;
            }
            if let Some(owner) = self.world.nodes.owner(slot).filter(|owner| heirs.contains_key(owner)) {
                self.world.nodes.set_owner(slot, Some(heir(owner)));
            }
            if let Some(listener) = self.world.tasks.listener(slot).filter(|listener| heirs.contains_key(listener)) {
                self.world.tasks.set_listener(slot, heir(listener));
            }
            if let Some(ends) = self.world.wires().ends(slot) {
                let nodes = &self.world.nodes;
                let alike = |it| if nodes.kind(it) == nodes.kind(heir(it)) { heir(it) } else { it };
                // A wire's action is written for its target's type, and a `#[wire(save)]` function for its source's too.
                let has_arguments = !nodes.is_transient(slot)
                    && self.world.wires().body(slot).is_some_and(|it| it.file_line().is_none());
                let source = ends.source.map(|it| if has_arguments { alike(it) } else { heir(it) });
                let ends = WireEnds { source, target: ends.target.map(alike), ..ends };
                self.move_wire(slot, ends, succession.wires.get(&slot));
            }
        }
        for timer in self.world.timers().all().collect::<Vec<_>>() {
            let terms = *self.world.timers().terms(timer);
            self.move_timer(timer, terms.map(|slot| Some(heir(slot)), terms.clock));
        }
    }

    /// A timer that has passed to an heir follows that one's clock, unless it named its own.
    pub(super) fn move_timers_of_heirs(&mut self, succession: &Succession) {
        let heirs = succession.heirs.values().filter_map(|&heir| self.world.nodes.live(heir)).collect();
        self.timing().move_timers_of(heirs);
    }

    /// Gives a live wire these ends, and perhaps other code.
    pub(super) fn move_wire(&mut self, wire: Slot, ends: WireEnds, code: Option<&Rc<dyn WireBody>>) {
        let Some(former) = self.world.wires().body(wire).map(|it| it.to_rc()) else { return };
        let code = Rc::clone(code.unwrap_or(&former));
        if self.world.wires().ends(wire) != Some(ends) || !Rc::ptr_eq(&code, &former) {
            self.listening().unlink_wire(wire);
            self.link_wire(wire, ends, code);
            self.pending.discard(former);
        }
    }

    fn move_timer(&mut self, timer: TimerSlot, terms: Terms) {
        if *self.world.timers().terms(timer) != terms {
            let image = self.world.timer_image(timer);
            let value = self.timing().end_timer(timer);
            let timer = self.timing().add_timer(Some(image.id), terms, image.key.clone(), value, image.origin.line);
            self.timing().set_timer(timer, &image);
        }
    }

    /// Ends the transient things that saved listeners have made since an image was taken.
    pub(crate) fn end_effects_since(&mut self, image: &Image) {
        let (nodes, timers) = (&self.world.nodes, self.world.timers());
        let is_effect = |&timer: &TimerSlot| {
            image.numbering.timers.is_before(timers.id(timer).0.stamp)
                && timers.terms(timer).sender.is_some_and(|sender| !nodes.is_transient(sender))
                && self.world.standing_of_timer(timer) == Standing::Transient
        };
        let effects: Vec<_> = timers.all().filter(is_effect).collect();
        let newer = nodes.stamped().filter(|it| image.numbering.nodes.is_before(it.1)).map(|(slot, ..)| slot);
        let made: Vec<_> = newer.filter(|&slot| nodes.has(slot, Flags::MADE_BY_THE_GAME)).collect();
        self.timing().discard_timers(effects);
        made.into_iter().for_each(|slot| self.end_unnoticed(slot, |_, _| false));
    }
}

impl Image {
    /// The nearest node with a key, among `id` and its owners. `known` spares a long chain from being walked again.
    pub(crate) fn scope_of(
        &self,
        id: Option<ListenerId>,
        known: &mut FxHashMap<ListenerId, Option<ListenerId>>,
    ) -> Option<ListenerId> {
        let (mut unkeyed, mut next) = (Vec::new(), id.and_then(|id| self.node(id)));
        while let Some(node) = next.filter(|node| node.key().is_none() && !known.contains_key(&node.id)) {
            unkeyed.push(node.id);
            next = node.owner.and_then(|owner| self.node(owner));
        }
        let scope = next.and_then(|node| known.get(&node.id).copied().unwrap_or(Some(node.id)));
        known.extend(unkeyed.into_iter().map(|id| (id, scope)));
        scope
    }
}
