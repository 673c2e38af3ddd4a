//! Whether anyone watches for a listener's coming or going.

use crate::kernel::state::World;
use crate::kernel::world::Awaited;
use crate::model::index::{Kind, RouteId};
use crate::model::lifecycle::LifeEvent;

impl World {
    /// The route of a listener type's `Added` or `Removed`, if any handler, wire or task watches for it.
    #[inline]
    pub(in crate::kernel) fn watched_life_route(&self, kind: Kind, event: LifeEvent) -> Option<RouteId> {
        let is_awaited = |route| self.tasks.waits_for(Awaited::Message(route)).next().is_some();
        self.registry()
            .life_route(kind, event)
            .filter(|&route| self.routing.plans.is_wanted(route) || is_awaited(route))
    }
}
