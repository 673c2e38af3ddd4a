//! Describing a wire, step by step.

use std::any::type_name;
use std::fmt;
use std::panic::Location;

use super::connection::{Settings, Turn, Wire};
use crate::handler::DeliverTo;
use crate::id::{Id, ListenerId};
use crate::message::Message;
use crate::origin::Line;
use crate::payload::Payload;
use crate::state::Context;

/// Passes what a message has become to the next step, or gives the line of the filter that refused it.
type Chain<M, T> = Box<dyn FnMut(Payload<'_, M>, &mut dyn FnMut(Payload<'_, T>)) -> Result<(), Line>>;

/// A [`Wire`] that hears `M` and has so far turned it into a `T`.
#[must_use = "end the wire with `.to`, `.call` or `.run`, and give it to `connect`"]
pub struct WireBuilder<M, T = M> {
    settings: Settings,
    chain: Chain<M, T>,
}

impl Wire {
    /// Starts a wire that hears `M`.
    pub fn on<M: Message>() -> WireBuilder<M> {
        let chain: Chain<M, M> = Box::new(|message, next| {
            next(message);
            Ok(())
        });
        WireBuilder { settings: Settings::default(), chain }
    }
}

impl<M: Message, T: 'static> WireBuilder<M, T> {
    /// Hears only what `source`, or anything that it owns, broadcasts. Without this, a wire hears every broadcast, and
    /// direct messages to its owners. A wire has one source: a second call replaces the first.
    pub fn from(mut self, source: impl Into<ListenerId>) -> Self {
        self.settings.source = Some(source.into());
        self
    }

    /// Turns the value into another.
    pub fn map<U: 'static>(self, mut map: impl FnMut(&T) -> U + 'static) -> WireBuilder<M, U> {
        let Self { settings, mut chain } = self;
        let chain: Chain<M, U> =
            Box::new(move |message, next| chain(message, &mut |value| next(Payload::Unique(&mut map(value.get())))));
        WireBuilder { settings: Settings { output: Some(type_name::<U>()), ..settings }, chain }
    }

    /// Goes on only with the values that `keep` accepts.
    #[track_caller]
    pub fn filter(self, mut keep: impl FnMut(&T) -> bool + 'static) -> Self {
        let (Self { settings, mut chain }, line) = (self, Location::caller());
        let chain: Chain<M, T> = Box::new(move |message, next| {
            let mut verdict = Ok(());
            chain(message, &mut |value| if keep(value.get()) { next(value) } else { verdict = Err(line) })?;
            verdict
        });
        Self { settings, chain }
    }

    /// Runs `post` last, for the wire's owner, and tells it whether the wire acted or was refused.
    pub fn post(mut self, post: impl FnMut(bool, &mut Context<'_>) + 'static) -> Self {
        self.settings.posts.push(Box::new(post));
        self
    }

    /// Ends the wire with its first action.
    pub fn once(mut self) -> Self {
        self.settings.once = true;
        self
    }

    /// Orders the wire among the listeners of `M`. Higher runs first; the default is 0.
    pub fn priority(mut self, priority: i32) -> Self {
        self.settings.priority = priority;
        self
    }

    /// Ties the wire to `owner`, in place of the running listener or else its source.
    pub fn owner(mut self, owner: impl Into<ListenerId>) -> Self {
        self.settings.owner = Some(owner.into());
        self
    }

    /// Gives the value to the handler that `target` has for it: at once, as that listener, keeping the sender.
    pub fn to<L: 'static>(self, target: Id<L>) -> Wire
    where
        T: DeliverTo<L>,
    {
        self.end(Some(target.into()), move |value, turn| {
            turn.act_as(target, |listener, cx| T::__deliver(listener, value, cx));
        })
    }

    /// Calls `action` with `target` and the value: at once, as that listener, keeping the sender.
    pub fn call<L: 'static>(
        self,
        target: Id<L>,
        mut action: impl FnMut(&mut L, &T, &mut Context<'_>) + 'static,
    ) -> Wire {
        self.end(Some(target.into()), move |value, turn| {
            turn.act_as(target, |listener, cx| action(listener, value.get(), cx));
        })
    }

    /// Calls `action` with the value, for the wire's owner.
    pub fn run(self, mut action: impl FnMut(&T, &mut Context<'_>) + 'static) -> Wire {
        self.end(None, move |value, turn| turn.act_for_owner(|cx| action(value.get(), cx)))
    }

    fn end(self, target: Option<ListenerId>, mut action: impl FnMut(Payload<'_, T>, &mut Turn<'_>) + 'static) -> Wire {
        let Self { settings, mut chain } = self;
        Wire::new(Settings { target, ..settings }, move |message, turn| {
            chain(message, &mut |value| {
                if turn.begin_action() {
                    action(value, turn);
                }
            })
        })
    }
}

impl<M, T> fmt::Debug for WireBuilder<M, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("WireBuilder").field(&self.settings).finish()
    }
}
