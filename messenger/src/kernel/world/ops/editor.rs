//! The way in to every change of the world, and the narrower borrows that are made from it.

use super::keys::Naming;
use super::timers::Timing;
use crate::kernel::pending::{Call, Frame};
use crate::kernel::state::{Host, Kernel, Pending, World};
use crate::kernel::world::routing::listening::Listening;
use crate::model::index::Slot;

/// Makes, moves and ends nodes, which touches every part of the world.
pub(crate) struct Editor<'k> {
    pub(in crate::kernel::world) world: &'k mut World,
    pub(in crate::kernel::world) pending: &'k mut Pending,
    pub(in crate::kernel::world) frame: &'k Frame,
    pub(in crate::kernel::world) host: &'k Host,
}

impl Kernel {
    #[inline]
    pub(crate) fn editor(&mut self) -> Editor<'_> {
        Editor { world: &mut self.world, pending: &mut self.pending, frame: &self.frame, host: &self.host }
    }

    #[inline]
    pub(crate) fn listening(&mut self) -> Listening<'_> {
        self.editor().into_listening()
    }

    #[inline]
    pub(crate) fn timing(&mut self) -> Timing<'_> {
        self.editor().into_timing()
    }
}

impl<'k> Editor<'k> {
    #[inline]
    fn into_listening(self) -> Listening<'k> {
        let Self { world: World { routing, nodes, .. }, pending, frame, host } = self;
        Listening { routing, nodes, pending, frame, limits: &host.limits }
    }

    #[inline]
    fn into_timing(self) -> Timing<'k> {
        let Self { world: World { time, nodes, .. }, pending, frame, host } = self;
        Timing { time, nodes, pending, frame, host }
    }

    /// A method that is not inlined takes one of these by value, so that its caller's can stay in registers.
    #[inline]
    pub(super) fn reborrow(&mut self) -> Editor<'_> {
        Editor { world: self.world, pending: self.pending, frame: self.frame, host: self.host }
    }

    #[inline]
    pub(in crate::kernel::world) fn listening(&mut self) -> Listening<'_> {
        self.reborrow().into_listening()
    }

    #[inline]
    pub(in crate::kernel::world) fn timing(&mut self) -> Timing<'_> {
        self.reborrow().into_timing()
    }

    pub(in crate::kernel::world) fn naming(&mut self) -> Naming<'_> {
        Naming { paths: &mut self.world.paths, nodes: &self.world.nodes }
    }

    #[inline]
    pub(super) fn acting(&self) -> Option<Slot> {
        self.world.acting(self.frame)
    }

    #[inline]
    pub(super) fn current_call(&self) -> Option<Call> {
        self.world.current_call(self.frame)
    }
}
