//! The calls that deliver before they return, on the messenger and on a loan of state.

use std::panic::Location;
use std::time::Duration;

use super::{Lend, Lent, Messenger};
use crate::budget::IntoBudget;
use crate::id::{ClockId, Id, ListenerId};
use crate::message::{Message, MutableMessage};
use crate::outcome::{Delivery, Report};
use crate::state::{Context, State};

impl Messenger {
    #[inline(always)]
    #[track_caller]
    pub(super) fn outer_call<R>(&mut self, work: impl FnOnce(&mut State) -> R) -> R {
        let result = work(&mut self.state);
        self.state.raise_unhandled_fault();
        result
    }

    fn state(&self) -> &State {
        &self.state
    }
}

macro_rules! on_messenger_and_lend {
    ($($methods:item)*) => {
        impl Messenger {
            $($methods)*
        }

        impl<S: Lent> Lend<'_, S> {
            $($methods)*
        }
    };
}

on_messenger_and_lend! {
    /// Delivers a message now to everyone who listens to its category, and then its follow-ups.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # #[derive(Message, Clone)] struct Hit(u32);
    /// # struct Orc { health: u32 }
    /// # #[handler] impl OnHit for Orc { fn _on_hit(&mut self, hit: &Hit, _: &mut Context) { self.health -= hit.0; } }
    /// # let mut messenger = Messenger::new();
    /// let orc = messenger.register(Orc { health: 10 }, All);
    /// assert_eq!(messenger.broadcast(Hit(3)).heard, 1);
    /// assert_eq!(messenger[orc].health, 7);
    /// ```
    #[inline]
    #[track_caller]
    pub fn broadcast<M: Message>(&mut self, message: M) -> Delivery {
        let line = Location::caller();
        self.outer_call(#[inline(always)] |state| state.send_now(None, message, line))
    }

    /// Delivers a message now to one listener and all that it owns, whatever they listen to.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # #[derive(Message, Clone)] struct Hit(u32);
    /// # struct Orc { health: u32 }
    /// # #[handler] impl OnHit for Orc { fn _on_hit(&mut self, hit: &Hit, _: &mut Context) { self.health -= hit.0; } }
    /// # let mut messenger = Messenger::new();
    /// let [near, far] = [10, 10].map(|health| messenger.register(Orc { health }, ()));
    /// messenger.send_to(near, Hit(3));
    /// assert_eq!((messenger[near].health, messenger[far].health), (7, 10));
    /// ```
    #[inline]
    #[track_caller]
    pub fn send_to<M: Message>(&mut self, target: impl Into<ListenerId>, message: M) -> Delivery {
        let (target, line) = (target.into(), Location::caller());
        self.outer_call(#[inline(always)] |state| state.send_now(Some(target), message, line))
    }

    /// Broadcasts a `mutable` message and returns it as its handlers left it: a vote, a veto or a list of answers.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # let mut messenger = Messenger::new();
    /// #[derive(Message)]
    /// #[message(mutable)]
    /// struct Price(u32);
    ///
    /// struct Coupon;
    ///
    /// #[handler]
    /// impl OnPrice for Coupon {
    ///     fn _on_price(&mut self, price: &mut Price, _: &mut Context) {
    ///         price.0 -= 5;
    ///     }
    /// }
    ///
    /// messenger.register(Coupon, All);
    /// assert_eq!(messenger.ask(Price(20)).0, 15);
    /// ```
    #[must_use = "use `broadcast` if the answer does not matter"]
    #[track_caller]
    pub fn ask<M: MutableMessage>(&mut self, message: M) -> M {
        let line = Location::caller();
        self.outer_call(|state| state.ask(message, line))
    }

    /// Delivers every message that is queued as it begins. Those queued meanwhile wait for the next, so it always ends.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # #[derive(Message, Clone)] struct Hit(u32);
    /// # let mut messenger = Messenger::new();
    /// messenger.enqueue(Hit(3));
    /// assert_eq!(messenger.process().delivered, 1);
    /// ```
    #[track_caller]
    pub fn process(&mut self) -> Report {
        self.outer_call(State::process_all)
    }

    /// Delivers the queue until the budget is spent: a `Duration` of real time, or a [`Budget`](crate::Budget).
    ///
    /// At least one message is delivered, and what is left goes first next time.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # use std::time::Duration;
    /// # #[derive(Message, Clone)] struct Hit(u32);
    /// # let mut messenger = Messenger::new();
    /// (0..100).for_each(|damage| messenger.enqueue(Hit(damage)));
    /// assert_eq!(messenger.process_within(Budget::messages(10)).remaining, 90);
    /// messenger.process_within(Duration::from_millis(2));
    /// ```
    ///
    /// # Panics
    ///
    /// With a `Duration` on `wasm32-unknown-unknown`, unless the feature `web` is on.
    #[track_caller]
    pub fn process_within(&mut self, budget: impl IntoBudget) -> Report {
        let is_spent = budget.start();
        self.outer_call(|state| state.process(is_spent))
    }

    /// Moves each running clock by `frame` times its speed, firing the timers and waking the tasks that fall due.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # use std::time::Duration;
    /// # #[derive(Message, Clone)] struct Hit(u32);
    /// # struct Orc { health: u32 }
    /// # #[handler] impl OnHit for Orc { fn _on_hit(&mut self, hit: &Hit, _: &mut Context) { self.health -= hit.0; } }
    /// # let mut messenger = Messenger::new();
    /// let orc = messenger.register(Orc { health: 10 }, All);
    /// messenger.schedule(Hit(1), Timer::every(Duration::from_secs(1)));
    /// messenger.advance(Duration::from_millis(2500));
    /// assert_eq!(messenger[orc].health, 8);
    /// ```
    #[track_caller]
    pub fn advance(&mut self, frame: Duration) {
        self.outer_call(|state| state.advance(frame));
    }

    /// Moves one clock alone by exactly `step`, whatever its speed and even if it is paused: for turn-based time.
    ///
    /// # Panics
    ///
    /// If the clock belongs to another messenger.
    #[track_caller]
    pub fn advance_clock(&mut self, clock: ClockId, step: Duration) {
        let clock = self.state().clock_slot(clock);
        self.outer_call(|state| state.advance_clock(clock, step));
    }

    /// Acts as a listener, by a handler's rules: what `work` sends is delivered after it returns.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # #[derive(Message, Clone)] struct Hit(u32);
    /// # struct Orc { health: u32 }
    /// # #[handler] impl OnHit for Orc { fn _on_hit(&mut self, hit: &Hit, _: &mut Context) { self.health -= hit.0; } }
    /// # let mut messenger = Messenger::new();
    /// let orc = messenger.register(Orc { health: 10 }, All);
    /// messenger.with(orc, |orc, cx| cx.broadcast(Hit(orc.health / 2)));
    /// assert_eq!(messenger[orc].health, 5);
    /// ```
    #[track_caller]
    pub fn with<L: 'static, R>(&mut self, id: Id<L>, work: impl FnOnce(&mut L, &mut Context<'_>) -> R) -> Option<R> {
        self.outer_call(|state| state.act_outside(|state| state.act_as(state.alive(id.into())?, work)))
    }

    /// Acts as nobody, by a handler's rules: what `work` sends is delivered after it returns.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # let mut messenger = Messenger::new();
    /// let task = messenger.run(|cx| cx.spawn(async |task| task.next_frame().await));
    /// assert!(messenger.is_running(task));
    /// ```
    #[track_caller]
    pub fn run<R>(&mut self, work: impl FnOnce(&mut Context<'_>) -> R) -> R {
        self.outer_call(|state| state.act_outside(|state| work(&mut Context::new(state))))
    }
}
