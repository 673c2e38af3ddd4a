//! Which broadcasts each listener has asked for.

use crate::collections::Table;
use crate::model::index::{BindingId, PoolIndex};

/// Where one listener stands towards one of its type's handlers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Interest {
    /// It has never listened.
    #[default]
    None,
    Listening,
    /// It listened, and stopped.
    CarvedOut,
}

/// A listener that has ended keeps its interests, since it may yet hear last words. The next to have its pool index sets them all.
#[derive(Default)]
pub(crate) struct Interests(Table<BindingId, Table<PoolIndex, Interest>>);

impl Interests {
    #[inline]
    pub(crate) fn get(&self, binding: BindingId, listener: PoolIndex) -> Interest {
        self.0.peek(binding).map_or(Interest::None, |interests| interests.get(listener))
    }

    #[inline]
    pub(super) fn set(&mut self, binding: BindingId, listener: PoolIndex, interest: Interest) {
        self.0.entry(binding).set(listener, interest);
    }

    pub(super) fn shrink_to(&mut self, binding: BindingId, end: PoolIndex) {
        self.0.entry(binding).truncate(end);
    }
}
