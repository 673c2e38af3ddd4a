//! The stores that say who hears what.

use super::choices::Choices;
use super::interests::Interests;
use super::plans::Plans;
use super::registry::Registry;
use super::sticky::Sticky;
use super::taps::Taps;
use super::wires::Wires;
use crate::kernel::raw::{Arena, Holder, WalkOthers};
use crate::model::hearers::Hearers;
use crate::model::index::RouteId;

/// `H` is what a handler is given beside its message. `W` is the code of a wire, and `T` that of a tap.
pub(crate) struct RoutingStores<H, W, T> {
    pub(in crate::kernel) registry: Registry<H>,
    pub(in crate::kernel) plans: Plans,
    pub(in crate::kernel) wires: Wires<W>,
    pub(in crate::kernel) taps: Taps<T>,
    pub(in crate::kernel) sticky: Sticky,
    pub(super) interests: Interests,
    pub(super) choices: Choices,
    /// The listeners' values, and the dispatch lists that point to them. Last, so that listeners are dropped last.
    pub(super) arena: Arena<H>,
}

impl<H: Holder, W, T> RoutingStores<H, W, T> {
    pub(in crate::kernel) fn new() -> Self {
        let (registry, plans, wires, taps, sticky, interests, choices) = Default::default();
        Self { registry, plans, wires, taps, sticky, interests, choices, arena: Arena::new() }
    }

    #[inline(always)]
    pub(in crate::kernel) fn arena(&self) -> &Arena<H> {
        &self.arena
    }

    /// See [`Arena::set_hearers`].
    pub(in crate::kernel) fn set_hearers(&mut self, route: RouteId, others: Hearers) {
        self.arena.set_hearers(route, others);
    }

    /// See [`Arena::leave_to`].
    pub(in crate::kernel) fn leave_to<Walk: WalkOthers<H>>(&mut self, route: RouteId) {
        self.arena.leave_to::<Walk>(route);
    }
}
