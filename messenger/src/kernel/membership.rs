//! Registering and removing listeners, which games do in bulk.
//!
//! The editor does the work. It is inlined here, into functions that find every store at a fixed distance from one pointer,
//! and that take and give ids as handles, which fit in two registers.

use super::state::Kernel;
use super::world::Flags;
use super::world::ops::Newcomer;
use crate::model::category::CategorySet;
use crate::model::id::{Handle, Id, ListenerId};
use crate::model::index::Slot;

impl Kernel {
    /// With `is_transient`, the listener is so whatever its type.
    ///
    /// # Panics
    ///
    /// If it has no handler in one of the categories.
    #[inline]
    #[track_caller]
    pub(crate) fn register<L: 'static>(
        &mut self,
        owner: Option<ListenerId>,
        listener: L,
        categories: CategorySet,
        is_transient: bool,
    ) -> Id<L> {
        let mut listener = Some(listener);
        let mut newcomer = Newcomer::new(&mut listener, categories, owner, is_transient);
        let (kind, Handle { stamp, home }) = (newcomer.kind(), self.add_listener(&mut newcomer));
        Id::new(ListenerId { stamp, home, kind })
    }

    #[inline(never)]
    #[track_caller]
    fn add_listener(&mut self, newcomer: &mut Newcomer<'_>) -> Handle<Slot> {
        self.editor().add_listener(newcomer)
    }

    /// Says whether there was anything to end. From the game loop, [`tidy`](Self::tidy) must follow.
    #[inline(never)]
    pub(crate) fn remove(&mut self, handle: Handle<Slot>) -> bool {
        if self.frame.is_delivering() || self.pending.signals.has_any() {
            return self.editor().remove(handle);
        }
        let Some(slot) = self.world.nodes.find_by_handle(handle, Flags::ENDED) else { return false };
        self.editor().end_and_drop(slot);
        true
    }
}
