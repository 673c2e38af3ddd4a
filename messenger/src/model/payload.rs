//! A message on loan to its handlers.

use crate::model::message::{AnyMessage, Message};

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
    #[inline(always)]
    pub fn get_mut(&mut self) -> &mut M {
        match self {
            Self::Shared(_) => unreachable!("a mutable message is never shared"),
            Self::Unique(message) => message,
        }
    }

    #[inline(always)]
    pub(crate) fn reborrow(&mut self) -> Payload<'_, M> {
        match self {
            Self::Shared(message) => Payload::Shared(message),
            Self::Unique(message) => Payload::Unique(message),
        }
    }
}

impl AnyPayload<'_> {
    /// The same message with its type, which must be `M`.
    #[inline]
    pub(crate) fn typed<M: Message>(&mut self) -> Payload<'_, M> {
        let typed = match self {
            Self::Shared(message) => message.downcast_ref().map(Payload::Shared),
            Self::Unique(message) => (&mut **message as &mut dyn std::any::Any).downcast_mut().map(Payload::Unique),
        };
        typed.expect("a wire is given only the messages that it hears")
    }
}
