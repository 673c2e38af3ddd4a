//! Timers.

use std::time::Duration;

use super::on_messenger_and_context;
use crate::model::id::TimerId;
use crate::model::message::Message;
use crate::model::timer::{Timer, TimerInfo, Timers};

on_messenger_and_context! {
    "Timers"

    /// Sends a message when a timer fires.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # use std::time::Duration;
    /// # #[derive(Message)] struct Stab;
    /// # let mut messenger = Messenger::new();
    /// # let orc = messenger.group();
    /// let stab = messenger.schedule(Stab, Timer::after(Duration::from_secs(3)).owner(orc));
    /// messenger.advance(Duration::from_secs(1));
    /// assert_eq!(messenger.timer(stab).unwrap().remaining, Duration::from_secs(2));
    /// assert_eq!(messenger.cancel(Timers::of(orc).kind::<Stab>()), 1);
    /// ```
    /// ```
    /// // The running listener owns it, so it ends with that.
    /// let stab = cx.schedule(Hit(3), Timer::after(Duration::from_secs(2)).to(target));
    /// assert_eq!(cx.timer(stab).unwrap().remaining, Duration::from_secs(2));
    /// ```
    ///
    /// # Panics
    ///
    /// If the timer names a clock of another messenger, or repeats a `mutable` message that is not `Clone`.
    #[inline]
    #[track_caller]
    pub fn schedule<M: Message>(&mut self, message: M, timer: Timer) -> TimerId {
        let kernel = self.for_change();
        let accepting = kernel.begin_accepting_edit();
        let id = kernel.schedule(message, timer);
        kernel.end_accepting(accepting);
        id
    }

    /// Ends a timer or a selection of them, drops their messages, and says how many there were.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # use std::time::Duration;
    /// # #[derive(Message, Clone)] struct Hit(u32);
    /// # let mut messenger = Messenger::new();
    /// let orc = messenger.group();
    /// messenger.schedule(Hit(3), Timer::every(Duration::from_secs(1)).owner(orc).key("stab"));
    /// assert_eq!(messenger.cancel(Timers::of(orc).key("stab")), 1);
    /// ```
    /// ```
    /// cx.schedule(Hit(3), Timer::every(Duration::from_secs(1)).to(target).key("stab"));
    /// assert_eq!(cx.cancel(Timers::of(cx.id()).key("stab")), 1);
    /// ```
    #[inline]
    pub fn cancel(&mut self, timers: impl Into<Timers>) -> usize {
        let cancelled = self.edit().editor().cancel(&timers.into());
        self.done(cancelled)
    }

    /// Pauses a timer or a selection of them, and says how many were running. Each keeps its remaining time.
    ///
    /// Tasks' sleeps in the selection are paused too, but not counted.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # use std::time::Duration;
    /// # #[derive(Message, Clone)] struct Hit(u32);
    /// # let mut messenger = Messenger::new();
    /// let fuse = messenger.schedule(Hit(3), Timer::after(Duration::from_secs(2)));
    /// messenger.pause(fuse);
    /// messenger.advance(Duration::from_secs(60));
    /// messenger.resume(fuse);
    /// assert_eq!(messenger.next_due(), Some(Duration::from_secs(2)));
    /// ```
    /// ```
    /// cx.schedule(Hit(3), Timer::every(Duration::from_secs(1)).to(target));
    /// assert_eq!(cx.pause(Timers::of(cx.id())), 1);
    /// ```
    pub fn pause(&mut self, timers: impl Into<Timers>) -> usize {
        self.edit().editor().set_paused(&timers.into(), true)
    }

    /// Resumes a timer or a selection of them, and says how many were paused.
    pub fn resume(&mut self, timers: impl Into<Timers>) -> usize {
        self.edit().editor().set_paused(&timers.into(), false)
    }

    /// Restarts a timer with a new delay, or period if it repeats, and says whether it exists. It keeps its pause and
    /// the repeats left.
    ///
    /// # Panics
    ///
    /// If the timer repeats and `span` is zero.
    #[track_caller]
    pub fn reset(&mut self, id: TimerId, span: Duration) -> bool {
        self.edit().editor().set_span(id, span, false)
    }

    /// Gives a timer a new delay or period that keeps the time already elapsed, and says whether it exists. If that much
    /// has elapsed, it is due now. A zero delay waits for the next `advance`, as always.
    ///
    /// # Panics
    ///
    /// If the timer repeats and `span` is zero.
    #[track_caller]
    pub fn retime(&mut self, id: TimerId, span: Duration) -> bool {
        self.edit().editor().set_span(id, span, true)
    }

    /// A timer, unless it has ended.
    #[must_use]
    pub fn timer(&self, id: TimerId) -> Option<TimerInfo> {
        self.kernel.world().timer_info(self.kernel.timers().find(id)?)
    }

    /// The timers of a selection, in the order they were scheduled.
    pub fn timers<S: Into<Timers>>(&self, timers: S) -> impl Iterator<Item = TimerInfo> + use<S> {
        let slots = self.kernel.world().select_messages(&timers.into());
        slots.into_iter().filter_map(|slot| self.kernel.world().timer_info(slot)).collect::<Vec<_>>().into_iter()
    }

    /// How long an idle loop may sleep: zero while any work waits, and `None` if nothing will ever fall due.
    #[must_use]
    pub fn next_due(&self) -> Option<Duration> {
        self.kernel.next_due()
    }
}
