//! The queue.

use std::mem::take;
use std::time::Duration;

use super::delivery::{Letter, Origin};
use super::occasions::Occasion;
use super::{Model, Unwinds};
use crate::cast::Kind;
use crate::log::{Answer, Entry};
use crate::program::QueueCall;

pub struct Queued {
    pub letter: Letter,
    pub in_batch: bool,
    /// A `process` that was cut short has left it waiting, so it can expire.
    pub left_waiting: bool,
    /// Its sender has since queued something that does not coalesce.
    pub sealed: bool,
}

impl Model {
    pub fn queue_call(&mut self, call: &QueueCall) -> Answer {
        self.count_call(call);
        match *call {
            QueueCall::Enqueue(kind, target) => {
                if !self.enqueue(self.letter(kind, target), self.has_room()) {
                    self.interpreter.note(Entry::Full(kind.name()));
                }
                Answer::Done
            }
            QueueCall::TryEnqueue(kind) => Answer::Bool(self.enqueue(self.letter(kind, None), self.has_room())),
            QueueCall::Remote(kind, target) => {
                let (letter, has_room) =
                    (Letter { sender: None, posthumous: false, ..self.letter(kind, target) }, self.has_room());
                self.from_remotes.extend(has_room.then_some(letter));
                Answer::Bool(has_room)
            }
            QueueCall::Clear(categories) => {
                let before = self.queue.len();
                self.queue.retain(|queued| !categories.hold(queued.letter.kind));
                Answer::Count(before - self.queue.len())
            }
            QueueCall::Forget(kind) => {
                self.kept.retain(|kept| kept.letter.kind != kind);
                Answer::Done
            }
        }
    }

    fn has_room(&self) -> bool {
        self.queue.len() + self.from_remotes.len() < self.backlog_limit
    }

    /// Says whether it was accepted. A full queue still coalesces.
    fn enqueue(&mut self, letter: Letter, has_room: bool) -> bool {
        let address = |letter: &Letter| (letter.kind, letter.sender, letter.target, letter.reach);
        let coalesces = Kind::COALESCING.contains(&letter.kind) && self.all_exist([letter.target]);
        let older =
            self.queue.iter().rposition(|it| coalesces && !it.in_batch && address(&it.letter) == address(&letter));
        let is_sealed = older.is_some_and(|older| self.queue[older].sealed);
        self.count_if(is_sealed, if letter.kind == Kind::Aim { Occasion::Overtook } else { Occasion::KeptInOrder });
        match older {
            Some(older) if !is_sealed || letter.kind == Kind::Aim => {
                let older = &mut self.queue[older].letter;
                older.body = if letter.kind == Kind::Scroll { older.body.merged(letter.body) } else { letter.body };
                older.sent_at = letter.sent_at;
                self.coalesced += 1;
                self.count(if letter.kind == Kind::Scroll { &Occasion::Merged } else { &Occasion::Coalesced });
            }
            _ if has_room => {
                self.queue.iter_mut().for_each(|it| it.sealed |= !coalesces && it.letter.sender == letter.sender);
                self.queue.push_back(Queued { letter, in_batch: false, left_waiting: false, sealed: false });
            }
            _ => return false,
        }
        true
    }

    pub fn admit_remote_messages(&mut self) {
        for letter in take(&mut self.from_remotes) {
            self.enqueue(Letter { sent_at: self.clocks[0].now, ..letter }, true);
        }
    }

    pub fn process(&mut self, budget: Option<usize>) -> Unwinds<Answer> {
        self.admit_remote_messages();
        self.queue.iter_mut().for_each(|queued| queued.in_batch = true);
        let (mut delivered, mut expired, coalesced) = (0, 0, take(&mut self.coalesced));
        self.catch_up_with_outside()?;

        while self.queue.front().is_some_and(|queued| queued.in_batch)
            && let Some(Queued { letter, left_waiting, .. }) = self.queue.pop_front()
        {
            let age = self.clocks[0].now.saturating_sub(letter.sent_at);
            if left_waiting && letter.kind.max_age().is_some_and(|max_age| Duration::from_nanos(age) > max_age) {
                expired += 1;
                self.count(&Occasion::Expired);
                self.bury();
                continue;
            }
            self.deliver_outer(Letter { origin: Origin::Queue, ..letter })?;
            delivered += 1;
            if budget == Some(2) {
                self.interpreter.note(Entry::BudgetChecked);
            }
            if budget.is_some_and(|budget| delivered >= budget) {
                break;
            }
        }
        self.end_batch();
        Ok(Answer::Report { delivered, expired, coalesced, remaining: self.queue.len() })
    }

    pub fn end_batch(&mut self) {
        for queued in &mut self.queue {
            queued.left_waiting |= take(&mut queued.in_batch);
        }
    }
}
