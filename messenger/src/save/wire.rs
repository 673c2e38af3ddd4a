//! Wires that are saved as the name and arguments of the function that builds them.
//!
//! Their closures are `Fn` and are never borrowed mutably, so they can be entered again, and shared with a fork.

use std::fmt;

use super::declared::WireArguments;
use super::inventory::wire_recipe;
use crate::kernel::Context;
use crate::kernel::handler::DeliverTo;
use crate::model::id::{Id, ListenerId};
use crate::model::message::{Message, MutableMessage};
use crate::model::payload::Payload;
use crate::wire::{IntoWire, Wire, WireBuilder};

/// What a [`#[wire(save)]`](macro@crate::wire) function gives: a [`Wire`] whose closures keep no state.
///
/// A load builds the wire anew, so a counter in a closure would start again. That is why the closures are `Fn + Sync`.
/// Keep such state in a listener: an atomic or a lock would compile, but its value would not be saved.
///
/// Only the attribute makes it saved. One that is built elsewhere works, but is undeclared, as a plain `Wire` is.
#[derive(Debug)]
#[must_use = "a wire does nothing until it is given to `connect`"]
pub struct SavedWire(Wire);

/// A [`SavedWire`] that hears `M` and has so far turned it into a `T`.
#[must_use = "end the wire with `.to`, `.call`, `.run` or `.modify`"]
pub struct SavedWireBuilder<M, T = M>(WireBuilder<M, T>);

impl SavedWire {
    /// Starts a wire that hears `M`.
    pub fn on<M: Message>() -> SavedWireBuilder<M> {
        SavedWireBuilder(Wire::on())
    }

    #[doc(hidden)]
    pub fn __call<A: WireArguments>(arguments: A) -> Self {
        Self(arguments.clone().build().0.with_recipe(wire_recipe(arguments)))
    }
}

impl IntoWire for SavedWire {
    fn into_wire(self) -> Wire {
        self.0
    }
}

impl<M: Message, T: 'static> SavedWireBuilder<M, T> {
    /// Hears only what `source`, or anything that it owns, broadcasts. See [`WireBuilder::from`].
    pub fn from(self, source: impl Into<ListenerId>) -> Self {
        Self(self.0.from(source))
    }

    /// Turns the value into another.
    pub fn map<U: 'static>(self, map: impl Fn(&T) -> U + Sync + 'static) -> SavedWireBuilder<M, U> {
        SavedWireBuilder(self.0.map_with(map))
    }

    /// Goes on only with the values that `keep` accepts.
    #[track_caller]
    pub fn filter(self, keep: impl Fn(&T) -> bool + Sync + 'static) -> Self {
        Self(self.0.filter_with(keep))
    }

    /// Runs `post` last, for the wire's owner, and tells it whether the wire acted or was refused.
    pub fn post(self, post: impl Fn(bool, &mut Context<'_>) + Sync + 'static) -> Self {
        Self(self.0.post_with(move |turn| {
            let acted = turn.has_acted();
            turn.act_for_owner(|cx| post(acted, cx));
        }))
    }

    /// Ends the wire with its first action.
    pub fn once(self) -> Self {
        Self(self.0.once())
    }

    /// Orders the wire among the listeners of `M`. Higher runs first; the default is 0.
    pub fn priority(self, priority: i32) -> Self {
        Self(self.0.priority(priority))
    }

    /// Ties the wire to `owner`, in place of the running listener or else its source.
    pub fn owner(self, owner: impl Into<ListenerId>) -> Self {
        Self(self.0.owner(owner))
    }

    /// Gives the value to the handler that `target` has for it: at once, as that listener, keeping the sender.
    #[track_caller]
    pub fn to<L: 'static>(self, target: Id<L>) -> SavedWire
    where
        T: DeliverTo<L>,
    {
        SavedWire(self.0.to(target))
    }

    /// Calls `action` with `target` and the value: at once, as that listener, keeping the sender.
    #[track_caller]
    pub fn call<L: 'static>(
        self,
        target: Id<L>,
        action: impl Fn(&mut L, &T, &mut Context<'_>) + Sync + 'static,
    ) -> SavedWire {
        SavedWire(self.0.end(Some(target.into()), move |value, turn| {
            turn.act_as_target(|listener, cx| action(listener, value.get(), cx));
        }))
    }

    /// Calls `action` with the value, for the wire's owner.
    #[track_caller]
    pub fn run(self, action: impl Fn(&T, &mut Context<'_>) + Sync + 'static) -> SavedWire {
        self.end_for_owner(move |value, cx| action(value.get(), cx))
    }

    #[track_caller]
    fn end_for_owner(self, action: impl Fn(Payload<'_, T>, &mut Context<'_>) + 'static) -> SavedWire {
        SavedWire(self.0.end(None, move |value, turn| {
            if turn.begin_action(None) {
                turn.act_for_owner(|cx| action(value, cx));
            }
        }))
    }
}

impl<M: Message> SavedWireBuilder<M> {
    /// Changes the message itself, for the wire's owner. Later listeners see the change.
    ///
    /// # Panics
    ///
    /// If the wire has a `map`, after which it would change only its own copy.
    #[track_caller]
    pub fn modify(self, change: impl Fn(&mut M, &mut Context<'_>) + Sync + 'static) -> SavedWire
    where
        M: MutableMessage,
    {
        self.0.check_unmapped();
        self.end_for_owner(move |mut message, cx| change(message.get_mut(), cx))
    }
}

impl<M, T> fmt::Debug for SavedWireBuilder<M, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SavedWireBuilder").field(&self.0).finish()
    }
}
