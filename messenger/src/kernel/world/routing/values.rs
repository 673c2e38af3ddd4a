//! Putting listeners' values in the arena, and taking them out.

use std::mem;
use std::rc::Rc;

use super::interests::Interest;
use super::listening::Listening;
use super::setup::{Persistence, Setup};
use crate::kernel::raw::{KindOf, NewValue, holder};
use crate::kernel::state::{Kernel, Routing};
use crate::kernel::world::Nodes;
use crate::model::id::ListenerId;
use crate::model::index::{Kind, Slot};

// The kernel promises `raw` never to swap this field for another arena while a listener is lent out.
holder!(Kernel { world.routing.arena, is_stopped: |kernel| kernel.frame.is_stopped() });

impl Routing {
    #[inline]
    pub(in crate::kernel) fn value_mut<L: 'static>(&mut self, slot: Slot) -> Option<&mut L> {
        self.arena.get_mut(slot)
    }

    /// No slot may come twice.
    pub(in crate::kernel) fn values_mut<L: 'static>(
        &mut self,
        slots: impl Iterator<Item = Slot>,
    ) -> impl Iterator<Item = (Slot, &mut L)> {
        self.arena.each_mut(slots)
    }

    /// Gives a node that has just been made its value, its interests and its categories. It is in no list yet.
    #[inline(always)]
    pub(in crate::kernel::world) fn insert_value(&mut self, slot: Slot, value: &mut NewValue<'_>, setup: &Setup) {
        let index = self.arena.insert(slot, value);
        setup.interests.iter().for_each(|&(binding, interest)| self.interests.set(binding, index, interest));
        if setup.persistence == Persistence::Saved {
            self.choices.begin(slot, setup.categories);
        }
    }

    /// The listener must have ended.
    pub(in crate::kernel::world) fn take_value<L: 'static>(&mut self, slot: Slot) -> Option<L> {
        self.arena.take(slot)
    }

    /// The listener must have ended.
    #[inline]
    pub(in crate::kernel::world) fn drop_value(&mut self, slot: Slot) {
        self.arena.drop_value(slot);
    }

    /// For a listener that is in no list, and is not counted.
    #[inline]
    pub(in crate::kernel::world) fn forget_interests(&mut self, slot: Slot, kind: Kind) {
        if let Some(index) = self.arena.pool_index(slot) {
            let bindings = self.registry.bindings_of(kind);
            bindings.iter().for_each(|&binding| self.interests.set(binding, index, Interest::None));
        }
    }

    /// See [`Arena::empty`](crate::kernel::raw::Arena::empty). No listener that has ended may still have its value.
    pub(in crate::kernel::world) fn empty_values(&mut self) {
        self.arena.empty();
    }

    /// Gives a listener a value in place of the one that was [emptied](Self::empty_values), or else hands it back.
    #[inline]
    pub(in crate::kernel::world) fn refill_value<L: 'static>(&mut self, slot: Slot, listener: L) -> Result<(), L> {
        self.arena.refill(slot, listener)
    }

    /// Gives each listener its value, and leaves in `values` those that it replaces.
    pub(in crate::kernel::world) fn exchange_values<L: 'static>(
        &mut self,
        nodes: &Nodes,
        ids: &Rc<[ListenerId]>,
        values: &mut Vec<L>,
    ) {
        if let Some(slices) = self.arena.slices_mut::<L>(ids, |id| nodes.any(id)) {
            let mut rest = &mut values[..];
            return slices.for_each(|slice| {
                slice.swap_with_slice(rest.split_off_mut(..slice.len()).expect("each id has a value"))
            });
        }
        let kind = KindOf::new();
        let exchange = |(value, &id): (L, &ListenerId)| {
            let slot = nodes.any(id).expect("every node of the image has been placed");
            match self.arena.get_mut(slot) {
                Some(former) => return Some(mem::replace(former, value)),
                None => self.arena.insert(slot, &mut NewValue::new(&kind, &mut Some(value))),
            };
            // They are still those of the last listener to have had this pool index.
            self.forget_interests(slot, id.kind);
            None
        };
        *values = mem::take(values).into_iter().zip(ids.iter()).filter_map(exchange).collect();
    }
}

impl Listening<'_> {
    /// The listeners that have been given no value now hear nothing, and must be ended.
    pub(in crate::kernel::world) fn end_refill(&mut self) {
        let Routing { arena, registry, plans, interests, .. } = &mut *self.routing;
        arena.end_refill(|kind, index| {
            for &binding in registry.bindings_of(kind) {
                if interests.get(binding, index) == Interest::Listening {
                    plans.count_listener(registry.binding(binding).spec.message, -1);
                    self.pending.defer_compaction(registry.route_of(binding));
                }
            }
        });
    }
}
