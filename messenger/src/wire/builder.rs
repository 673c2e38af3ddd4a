//! Describing a wire, step by step.

use std::any::type_name;
use std::cell::RefCell;
use std::fmt;
use std::panic::Location;

use super::chain::{Chain, Step, WireDetails, with_posts};
use super::connection::{Wire, WireSettings, reentered};
use crate::kernel::handler::DeliverTo;
use crate::kernel::{Context, Turn};
use crate::model::id::{Id, ListenerId};
use crate::model::message::{Message, MessageType, MutableMessage};
use crate::model::payload::Payload;

/// A [`Wire`] that hears `M` and has so far turned it into a `T`.
#[must_use = "end the wire with `.to`, `.call` or `.run`, and give it to `connect`"]
pub struct WireBuilder<M, T = M> {
    settings: WireSettings,
    chain: Chain<M, T>,
}

impl Wire {
    /// Starts a wire that hears `M`.
    pub fn on<M: Message>() -> WireBuilder<M> {
        WireBuilder { settings: WireSettings::on(MessageType::of::<M>()), chain: Chain::start() }
    }
}

impl<M: Message, T: 'static> WireBuilder<M, T> {
    /// Hears only what `source`, or anything that it owns, broadcasts. Without this, a wire hears every broadcast, and
    /// direct messages to its owners. A wire has one source: a second call replaces the first.
    pub fn from(mut self, source: impl Into<ListenerId>) -> Self {
        self.settings.wire.source = Some(source.into());
        self
    }

    /// Turns the value into another.
    pub fn map<U: 'static>(self, map: impl FnMut(&T) -> U + 'static) -> WireBuilder<M, U> {
        let map = RefCell::new(map);
        self.map_with(move |value| map.borrow_mut()(value))
    }

    pub(crate) fn map_with<U: 'static>(self, map: impl Fn(&T) -> U + 'static) -> WireBuilder<M, U> {
        let chain = self.chain.then(move |value: Payload<'_, T>, turn: &mut Turn<'_>, next: &Step<U>| {
            let mut mapped = map(value.get());
            next(Payload::Unique(&mut mapped), turn);
        });
        WireBuilder { settings: WireSettings { output: Some(type_name::<U>()), ..self.settings }, chain }
    }

    /// Goes on only with the values that `keep` accepts.
    #[track_caller]
    pub fn filter(self, keep: impl FnMut(&T) -> bool + 'static) -> Self {
        let keep = RefCell::new(keep);
        self.filter_with(move |value| keep.borrow_mut()(value))
    }

    #[track_caller]
    pub(crate) fn filter_with(self, keep: impl Fn(&T) -> bool + 'static) -> Self {
        let line = Location::caller();
        let chain = self.chain.then(
            move |value: Payload<'_, T>, turn: &mut Turn<'_>, next: &Step<T>| {
                if keep(value.get()) { next(value, turn) } else { turn.refuse(true, Some(line)) }
            },
        );
        Self { chain, ..self }
    }

    /// Runs `post` last, for the wire's owner, and tells it whether the wire acted or was refused.
    #[track_caller]
    pub fn post(self, post: impl FnMut(bool, &mut Context<'_>) + 'static) -> Self {
        let (post, line) = (RefCell::new(post), Location::caller());
        self.post_with(move |turn| match post.try_borrow_mut() {
            Ok(mut post) => {
                let acted = turn.has_acted();
                turn.act_for_owner(|cx| post(acted, cx));
            }
            Err(_) => reentered(turn, line),
        })
    }

    pub(crate) fn post_with(mut self, post: impl Fn(&mut Turn<'_>) + 'static) -> Self {
        self.settings.posts.push(Box::new(post));
        self
    }

    /// Marks the wire as one that only shows the game. It is never saved, and stays through a load or a rewind.
    pub fn transient(mut self) -> Self {
        self.settings.wire.is_transient = true;
        self
    }

    /// Ends the wire with its first action.
    pub fn once(mut self) -> Self {
        self.settings.wire.once = true;
        self
    }

    /// Orders the wire among the listeners of `M`. Higher runs first; the default is 0.
    pub fn priority(mut self, priority: i32) -> Self {
        self.settings.wire.priority = priority;
        self
    }

    /// Ties the wire to `owner`, in place of the running listener or else its source.
    pub fn owner(mut self, owner: impl Into<ListenerId>) -> Self {
        self.settings.wire.owner = Some(owner.into());
        self
    }

    /// Gives the value to the handler that `target` has for it: at once, as that listener, keeping the sender.
    #[track_caller]
    pub fn to<L: 'static>(self, target: Id<L>) -> Wire
    where
        T: DeliverTo<L>,
    {
        self.end(Some(target.into()), move |value, turn| {
            turn.act_as_target(|listener, cx| T::__deliver(listener, value, cx));
        })
    }

    /// Calls `action` with `target` and the value: at once, as that listener, keeping the sender.
    #[track_caller]
    pub fn call<L: 'static>(self, target: Id<L>, action: impl FnMut(&mut L, &T, &mut Context<'_>) + 'static) -> Wire {
        let (action, line) = (RefCell::new(action), Location::caller());
        self.end(Some(target.into()), move |value, turn| match action.try_borrow_mut() {
            Ok(mut action) => turn.act_as_target(|listener, cx| action(listener, value.get(), cx)),
            Err(_) => reentered(turn, line),
        })
    }

    /// Calls `action` with the value, for the wire's owner.
    #[track_caller]
    pub fn run(self, mut action: impl FnMut(&T, &mut Context<'_>) + 'static) -> Wire {
        self.end_for_owner(move |value, cx| action(value.get(), cx))
    }

    #[track_caller]
    fn end_for_owner(self, action: impl FnMut(Payload<'_, T>, &mut Context<'_>) + 'static) -> Wire {
        let (action, line) = (RefCell::new(action), Location::caller());
        self.end(None, move |value, turn| match action.try_borrow_mut() {
            Ok(mut action) if turn.begin_action(None) => turn.act_for_owner(|cx| action(value, cx)),
            Ok(_) => {}
            Err(_) => reentered(turn, line),
        })
    }

    #[track_caller]
    pub(crate) fn end(
        mut self,
        target: Option<ListenerId>,
        action: impl Fn(Payload<'_, T>, &mut Turn<'_>) + 'static,
    ) -> Wire {
        self.settings.wire.target = target;
        let WireSettings { wire, output, posts } = self.settings;
        let details = WireDetails { output, line: Location::caller() };
        let steps = self.chain.end(action, details);
        Wire::new(wire, if posts.is_empty() { steps } else { with_posts(steps, posts, details) })
    }
}

impl<M: Message> WireBuilder<M> {
    /// Changes the message itself, for the wire's owner. Later listeners see the change.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # let mut messenger = Messenger::new();
    /// #[derive(Message)]
    /// #[message(mutable)]
    /// struct Damage(u32);
    ///
    /// messenger.connect(Wire::on::<Damage>().modify(|damage, _| damage.0 *= 2));
    /// assert_eq!(messenger.ask(Damage(3)).0, 6);
    /// ```
    ///
    /// # Panics
    ///
    /// If the wire has a `map`, after which it would change only its own copy.
    #[track_caller]
    pub fn modify(self, mut change: impl FnMut(&mut M, &mut Context<'_>) + 'static) -> Wire
    where
        M: MutableMessage,
    {
        self.check_unmapped();
        self.end_for_owner(move |mut message, cx| change(message.get_mut(), cx))
    }

    #[track_caller]
    pub(crate) fn check_unmapped(&self) {
        assert!(
            self.settings.output.is_none(),
            "`.modify` changes the message that the wire hears, so it cannot follow `.map`"
        );
    }
}

impl<M, T> fmt::Debug for WireBuilder<M, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("WireBuilder").field(&self.settings).finish()
    }
}
