//! What each message type's deliveries need, kept so that a broadcast need not look for it.

use crate::collections::Table;
use crate::model::id::ListenerId;
use crate::model::index::{BindingId, RouteId, Slot};
use crate::model::message::MessageType;

#[derive(Default)]
struct Plan {
    /// How many live wires hear it from one source, and from any.
    sourced: u32,
    unsourced: u32,
    /// How many live listeners have asked for it, disabled or not, if it is generic.
    listeners: u32,
    /// The taps and observers that cover it; `None` until they are worked out again.
    taps: Option<Vec<Slot>>,
    /// Listeners whose place in the dispatch list waits for the outer message to be done.
    joining: Vec<(ListenerId, BindingId)>,
    is_reordered: bool,
}

#[derive(Default)]
pub(crate) struct Plans(Table<RouteId, Plan>);

impl Plans {
    #[inline]
    pub(in crate::kernel) fn has_sourced_wires(&self, route: RouteId) -> bool {
        self.0.peek(route).is_some_and(|plan| plan.sourced > 0)
    }

    #[inline]
    pub(in crate::kernel) fn has_unsourced_wires(&self, route: RouteId) -> bool {
        self.0.peek(route).is_some_and(|plan| plan.unsourced > 0)
    }

    /// Whether any listener or wire has asked for a generic message.
    pub(in crate::kernel) fn is_wanted(&self, route: RouteId) -> bool {
        self.0.peek(route).is_some_and(|plan| plan.listeners > 0 || plan.sourced > 0 || plan.unsourced > 0)
    }

    #[inline]
    pub(in crate::kernel) fn taps(&self, route: RouteId) -> Option<&[Slot]> {
        self.0.peek(route)?.taps.as_deref()
    }

    #[inline]
    pub(in crate::kernel) fn joining(&self, route: RouteId) -> &[(ListenerId, BindingId)] {
        self.0.peek(route).map_or(&[], |plan| &plan.joining)
    }

    #[inline]
    pub(in crate::kernel) fn is_reordered(&self, route: RouteId) -> bool {
        self.0.peek(route).is_some_and(|plan| plan.is_reordered)
    }

    #[inline]
    pub(super) fn count_listener(&mut self, message: MessageType, change: i32) {
        if message.info.options.generic {
            let count = &mut self.0.entry(message.route).listeners;
            *count = count.wrapping_add_signed(change);
        }
    }

    /// Says whether it is the first of its sort, or was the last.
    pub(super) fn count_wire(&mut self, route: RouteId, is_sourced: bool, change: i32) -> bool {
        let plan = self.0.entry(route);
        let count = if is_sourced { &mut plan.sourced } else { &mut plan.unsourced };
        let before = std::mem::replace(count, count.wrapping_add_signed(change));
        before == 0 || *count == 0
    }

    pub(super) fn set_taps(&mut self, route: RouteId, taps: Option<Vec<Slot>>) {
        self.0.entry(route).taps = taps;
    }

    #[inline]
    pub(super) fn joining_mut(&mut self, route: RouteId) -> &mut Vec<(ListenerId, BindingId)> {
        &mut self.0.entry(route).joining
    }

    /// Says whether it was before.
    pub(super) fn set_reordered(&mut self, route: RouteId, is_reordered: bool) -> bool {
        std::mem::replace(&mut self.0.entry(route).is_reordered, is_reordered)
    }
}
