//! What belongs to one message on its way, and messages that are delivered inside a handler.

use std::collections::{BTreeMap, VecDeque};

use super::audience::Recipient;
use super::clocks::Nanos;
use super::delivery::{FollowUp, Letter, Origin};
use super::listeners::Life;
use super::occasions::Occasion;
use super::{Model, Unwinds};
use crate::cast::Body;
use crate::log::{Delivery, Entry, Number};

/// One run of a handler or a closure, by the order in which they began.
pub type CallNumber = usize;

#[derive(Default)]
pub struct Frame {
    /// What the running code is told. `None` in the game loop.
    pub moment: Option<Moment>,
    /// The message being delivered, those who have yet to hear it, and what has come of it.
    pub current: Option<Letter>,
    pub audience: VecDeque<Recipient>,
    pub delivery: Delivery,
    pub follow_ups: VecDeque<FollowUp>,
    pub woken: VecDeque<usize>,
    /// While a task runs: all that it does for one listener between two waits is one call.
    pub task_calls: Option<BTreeMap<Option<Number>, CallNumber>>,
}

/// For whom code runs, and on what occasion.
#[derive(Clone, Copy)]
pub struct Moment {
    pub call: CallNumber,
    pub acting: Option<Number>,
    /// Whether the code has that listener as `self`, so that its `Context` cannot reach it.
    pub borrowed: bool,
    pub posthumous: bool,
    pub sender: Option<Number>,
    pub target: Option<Number>,
    pub sent_at: Nanos,
    pub periods: u64,
}

impl Model {
    pub fn acting(&self) -> Option<Number> {
        self.frame.moment.and_then(|moment| moment.acting)
    }

    pub fn current_call(&self) -> Option<CallNumber> {
        self.frame.moment.map(|moment| moment.call)
    }

    pub fn frames(&self) -> impl Iterator<Item = &Frame> {
        self.outer.iter().chain([&self.frame])
    }

    /// Runs users' code for a listener.
    pub fn act<T>(&mut self, acting: Option<Number>, borrowed: bool, code: impl FnOnce(&mut Self) -> T) -> T {
        let (sender, target, sent_at, periods) = match self.frame.current {
            Some(letter) => (letter.sender, letter.target, letter.sent_at, letter.periods),
            None => (None, None, self.clocks[0].now, 1),
        };
        self.calls += 1;
        let call = self.frame.task_calls.as_mut().map_or(self.calls, |it| *it.entry(acting).or_insert(self.calls));
        let posthumous = acting.is_some_and(|it| self.listeners[it].life == Life::Gone);
        self.frame.moment = Some(Moment { call, acting, borrowed, posthumous, sender, target, sent_at, periods });
        let result = code(self);
        self.frame.moment = None;
        result
    }

    /// Delivers a message and all that it causes, while what was waiting goes on waiting.
    pub fn resolve(&mut self, letter: Letter) -> Unwinds<(Body, Delivery)> {
        if !self.may_nest() {
            return Ok((letter.body, Delivery::default()));
        }
        let me = self.acting().filter(|&me| self.is_borrowed(me));
        let before = me.map(|me| self.listeners[me].handled);
        self.outer.push(std::mem::take(&mut self.frame));
        let result = self.settle_nested().and_then(|()| {
            let outcome = self.deliver(Letter { origin: Origin::Nested, ..letter }, None)?;
            self.settle_nested().map(|()| outcome)
        });
        let nested = std::mem::replace(&mut self.frame, self.outer.pop().expect("it was pushed"));
        // Only a panic or a runaway leaves any.
        self.frame.follow_ups.extend(nested.follow_ups);
        self.frame.woken.extend(nested.woken);
        let outcome = result?;
        if let Some(after) = me.map(|me| self.listeners[me].handled).filter(|&after| Some(after) != before) {
            self.interpreter.note(Entry::Handled(after));
        }
        self.count_if(!self.frame.follow_ups.is_empty(), Occasion::NestedPastFollowUps);
        self.count_if(me.is_some_and(|me| !self.exists(me)), Occasion::RemovedWhileWaiting);
        Ok(outcome)
    }

    fn may_nest(&mut self) -> bool {
        if !self.is_too_deep && self.outer.len() >= self.depth_limit {
            (self.is_too_deep, self.unsettled) = (true, true);
            self.count(&Occasion::TooDeep);
            self.interpreter.note(Entry::Runaway { dropped: 1 });
        }
        !self.is_too_deep && self.count_step()
    }

    pub fn is_borrowed(&self, listener: Number) -> bool {
        self.frame.moment.is_some_and(|moment| moment.borrowed && moment.acting == Some(listener))
    }
}
