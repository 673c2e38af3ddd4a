//! The calls that deliver before they return, on the messenger and on a loan of state.

use std::panic::Location;
use std::time::Duration;

use super::{Lend, Lent, Messenger};
use crate::kernel::{Context, Kernel};
use crate::model::budget::IntoBudget;
use crate::model::id::{ClockId, Id};
use crate::model::message::{Message, MutableMessage};
use crate::model::outcome::{Delivery, Report};
use crate::model::target::Target;

impl Messenger {
    #[inline(always)]
    #[track_caller]
    pub(crate) fn outer_call<R>(&mut self, work: impl FnOnce(&mut Kernel) -> R) -> R {
        let kernel = &mut *self.kernel;
        let result = work(kernel);
        kernel.end_outer_call();
        result
    }

    fn kernel(&self) -> &Kernel {
        &self.kernel
    }
}

macro_rules! on_messenger_and_lend {
    ($($methods:item)*) => {
        /// # Delivering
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
        self.outer_call(#[inline(always)] |kernel| kernel.broadcast_now(message, line))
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
    #[inline(always)]
    #[track_caller]
    pub fn send_to<M: Message>(&mut self, target: impl Into<Target>, message: M) -> Delivery {
        let (target, line) = (target.into(), Location::caller());
        // Field by field, or else it would be copied through memory.
        let (heard, stopped, failed) = self.outer_call(#[inline(always)] |kernel| {
            let Delivery { heard, stopped, failed } = kernel.send_now(target, message, line);
            (heard, stopped, failed)
        });
        Delivery { heard, stopped, failed }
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
        self.ask_of(None, message)
    }

    /// As [`ask`](Self::ask), for one listener and all that it owns, or for another [`Target`].
    #[must_use = "use `send_to` if the answer does not matter"]
    #[track_caller]
    pub fn ask_to<M: MutableMessage>(&mut self, target: impl Into<Target>, message: M) -> M {
        self.ask_of(Some(target.into()), message)
    }

    #[inline]
    #[track_caller]
    fn ask_of<M: MutableMessage>(&mut self, target: Option<Target>, message: M) -> M {
        let line = Location::caller();
        self.outer_call(|kernel| kernel.ask(target, message, line))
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
        self.outer_call(Kernel::process_all)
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
        let mut is_spent = budget.start();
        self.outer_call(|kernel| kernel.process(&mut is_spent))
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
        self.outer_call(|kernel| kernel.advance(frame));
    }

    /// Moves one clock, and those nested in it, by exactly `step`, whatever its speed and even if it is paused: for turn-based time.
    ///
    /// # Panics
    ///
    /// If the clock belongs to another messenger.
    #[track_caller]
    pub fn advance_clock(&mut self, clock: ClockId, step: Duration) {
        self.kernel().clocks().find(clock);
        self.outer_call(|kernel| kernel.advance_clock(clock, step));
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
        self.outer_call(|kernel| kernel.with(id.into(), work))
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
        self.outer_call(|kernel| kernel.run(work))
    }
}
