//! A timer's message, with its type erased.

use std::rc::Rc;

use super::raw::{Capsule, Erase};
use crate::collections::PushGently;
use crate::model::message::{AnyMessage, Message};

trait Stored: 'static {
    fn message(&self) -> &dyn AnyMessage;
    fn lent(&mut self, repeats: bool) -> Option<&mut dyn AnyMessage>;
    fn lend_copy(&self, _: &mut dyn FnMut(&mut dyn AnyMessage)) {}
    fn copy_into(&self, copies: &mut Vec<TimerValue>) -> bool;

    fn shared(&self) -> Option<&Rc<dyn AnyMessage>> {
        None
    }
}

impl<S: Stored> Erase<dyn Stored> for S {
    fn erase(&self) -> &dyn Stored {
        self
    }

    fn erase_mut(&mut self) -> &mut dyn Stored {
        self
    }
}

struct TypedMessage<M>(M);

impl<M: Message> Stored for TypedMessage<M> {
    fn message(&self) -> &dyn AnyMessage {
        &self.0
    }

    fn lent(&mut self, repeats: bool) -> Option<&mut dyn AnyMessage> {
        if M::__OPTIONS.mutable && repeats && M::__cloner().is_some() { None } else { Some(&mut self.0) }
    }

    fn lend_copy(&self, deliver: &mut dyn FnMut(&mut dyn AnyMessage)) {
        M::__cloner().filter(|_| M::__OPTIONS.mutable).inspect(|clone| deliver(&mut clone(&self.0)));
    }

    fn copy_into(&self, copies: &mut Vec<TimerValue>) -> bool {
        M::__cloner().map(|clone| copies.push_gently(TimerValue(Capsule::new(Self(clone(&self.0)))))).is_some()
    }
}

struct SharedMessage(Rc<dyn AnyMessage>);

impl Stored for SharedMessage {
    fn message(&self) -> &dyn AnyMessage {
        &*self.0
    }

    fn lent(&mut self, _: bool) -> Option<&mut dyn AnyMessage> {
        None
    }

    fn shared(&self) -> Option<&Rc<dyn AnyMessage>> {
        Some(&self.0)
    }

    fn copy_into(&self, copies: &mut Vec<TimerValue>) -> bool {
        self.0.duplicate().map(|value| copies.push_gently(TimerValue(Capsule::new(Self(value.into()))))).is_some()
    }
}

/// Copies a message that need not be `Clone`.
pub(crate) type Copier = fn(&dyn AnyMessage) -> Box<dyn AnyMessage>;

struct BoxedMessage(Box<dyn AnyMessage>, Copier);

impl Stored for BoxedMessage {
    fn message(&self) -> &dyn AnyMessage {
        &*self.0
    }

    fn lent(&mut self, repeats: bool) -> Option<&mut dyn AnyMessage> {
        if repeats && self.0.is_mutable() { None } else { Some(&mut *self.0) }
    }

    fn lend_copy(&self, deliver: &mut dyn FnMut(&mut dyn AnyMessage)) {
        deliver(&mut *(self.1)(&*self.0));
    }

    fn copy_into(&self, copies: &mut Vec<TimerValue>) -> bool {
        self.0.duplicate().map(|value| copies.push_gently(TimerValue(Capsule::new(Self(value, self.1))))).is_some()
    }
}

pub(crate) struct TimerValue(Capsule<dyn Stored>);

impl TimerValue {
    #[inline]
    pub(crate) fn new<M: Message>(message: M, is_broadcast: bool) -> Self {
        match M::__OPTIONS.sticky && is_broadcast {
            true => Self(Capsule::new(SharedMessage(Rc::new(message)))),
            false => Self(Capsule::new(TypedMessage(message))),
        }
    }

    pub(crate) fn boxed(message: Box<dyn AnyMessage>, is_broadcast: bool, copy: Copier) -> Self {
        match message.message_type().info.options.sticky && is_broadcast {
            true => Self(Capsule::new(SharedMessage(message.into()))),
            false => Self(Capsule::new(BoxedMessage(message, copy))),
        }
    }

    #[inline]
    pub(crate) fn message(&self) -> &dyn AnyMessage {
        self.0.get().message()
    }

    /// Whether it is a sticky broadcast.
    pub(crate) fn is_shared(&self) -> bool {
        self.shared().is_some()
    }

    /// A sticky broadcast shares its value with the copy that is kept, since it may not be `Clone`.
    pub(super) fn shared(&self) -> Option<&Rc<dyn AnyMessage>> {
        self.0.get().shared()
    }

    /// Adds a copy to a list if the message is `Clone`, and says whether it is. Returning the copy would stall the processor.
    #[inline]
    pub(crate) fn copy_into(&self, copies: &mut Vec<Self>) -> bool {
        self.0.get().copy_into(copies)
    }

    /// The message itself, unless it is shared, or handlers could change it and it `repeats`.
    #[inline]
    pub(super) fn lent(&mut self, repeats: bool) -> Option<&mut dyn AnyMessage> {
        self.0.get_mut().lent(repeats)
    }

    /// For one that is neither [`lent`](Self::lent) nor [`shared`](Self::shared).
    pub(super) fn lend_copy(&self, deliver: &mut dyn FnMut(&mut dyn AnyMessage)) {
        self.0.get().lend_copy(deliver);
    }
}
