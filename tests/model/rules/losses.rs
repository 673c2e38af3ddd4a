//! Timers and tasks that end in the very call that made them.

use std::mem::take;

use super::Model;
use super::occasions::Occasion;
use crate::log::{Entry, Loss, Number};

/// A fault that waits for the outer message to be done.
pub struct Lost {
    fault: Entry,
    /// A timer's target. If that has ended too, the intent is plain.
    target: Option<Number>,
}

impl Model {
    pub fn lose(&mut self, loss: Loss, message: &'static str, target: Option<Number>) {
        self.lose_for(self.acting(), loss, message, target);
    }

    pub fn lose_for(&mut self, listener: Option<Number>, loss: Loss, message: &'static str, target: Option<Number>) {
        self.losses.push(Lost { fault: Entry::Lost { listener: listener.unwrap_or(0), message, loss }, target });
    }

    /// The running call is about to remove its own listener.
    pub fn lose_what_this_call_made(&mut self) {
        let (call, me) = (self.current_call(), self.acting());
        let timers = self.timers.iter().filter(|it| it.live && it.made_by == call && it.owner == me);
        for letter in timers.filter_map(|timer| timer.letter()).collect::<Vec<_>>() {
            self.lose(Loss::Timer, letter.kind.name(), letter.target);
        }
        for _ in 0..self.tasks.iter().filter(|it| it.running && it.made_by == call).count() {
            self.lose(Loss::Task, "task", None);
        }
    }

    pub fn report_losses(&mut self) {
        for Lost { fault, target } in take(&mut self.losses) {
            if self.all_exist([target]) {
                self.interpreter.note(fault);
            } else {
                self.count(&Occasion::LostWithItsTarget);
            }
        }
    }
}
