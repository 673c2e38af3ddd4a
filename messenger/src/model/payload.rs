//! A message on loan to its handlers.

use crate::model::message::AnyMessage;

/// Only a `mutable` message is sure to be `Unique`: a sticky one is shared with the copy that is kept.
#[derive(Debug)]
#[doc(hidden)]
pub enum Payload<'a, M: ?Sized> {
    Shared(&'a M),
    Unique(&'a mut M),
}

pub(crate) type AnyPayload<'a> = Payload<'a, dyn AnyMessage>;

impl<M: ?Sized> Payload<'_, M> {
    #[inline(always)]
    #[must_use]
    pub fn get(&self) -> &M {
        match self {
            Self::Shared(message) => message,
            Self::Unique(message) => message,
        }
    }

    /// # Panics
    ///
    /// If the message is shared, which a `mutable` one never is.
    #[inline]
    pub fn get_mut(&mut self) -> &mut M {
        match self {
            Self::Shared(_) => unreachable!("a mutable message is never shared"),
            Self::Unique(message) => message,
        }
    }

    #[inline]
    pub(crate) fn reborrow(&mut self) -> Payload<'_, M> {
        match self {
            Self::Shared(message) => Payload::Shared(message),
            Self::Unique(message) => Payload::Unique(message),
        }
    }
}
