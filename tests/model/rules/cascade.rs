//! All that one message causes, and the limit on it.

use std::mem::take;

use super::delivery::{FollowUp, Letter, Origin};
use super::{Model, Unwinds};
use crate::log::Entry;

impl Model {
    /// Sees to all that waits outside the queue. Every delivering call begins with it too.
    pub fn settle(&mut self) -> Unwinds {
        loop {
            self.tidy();
            if self.refused > 0 {
                self.cut_off_runaway();
                continue;
            }
            self.unsettled |= !self.notices.is_empty();
            self.frame.follow_ups.extend(take(&mut self.notices).into_iter().map(|it| FollowUp::Letter(it, None)));
            if !self.take_next_step()? {
                if self.stranded.is_empty() {
                    break;
                }
                self.deliver_stranded()?;
            }
        }
        (self.cascade, self.is_too_deep, self.unsettled) = (0, false, false);
        self.bury();
        Ok(())
    }

    /// A runaway is left for the outer call to cut off.
    pub fn settle_nested(&mut self) -> Unwinds {
        while self.refused == 0 {
            self.tidy();
            if self.refused == 0 && !self.take_next_step()? {
                break;
            }
        }
        Ok(())
    }

    /// After a message come sticky replays, woken tasks, and then follow-ups. Says whether there was any.
    fn take_next_step(&mut self) -> Unwinds<bool> {
        if let Some(letter) = self.next_replay() {
            self.deliver(letter, None)?;
        } else if let Some(task) = self.frame.woken.pop_front() {
            self.resume(task)?;
        } else {
            match self.frame.follow_ups.pop_front() {
                Some(FollowUp::Letter(letter, then)) => {
                    self.deliver(Letter { origin: Origin::FollowUp, sent_at: self.clocks[0].now, ..letter }, then)?;
                }
                Some(FollowUp::Task(task)) => self.run_task(task)?,
                None => return Ok(false),
            }
        }
        Ok(true)
    }

    pub fn strand(&mut self, letter: Letter) {
        self.stranded.push_back(letter);
        self.unsettled = true;
    }

    /// It is an outer message, so it comes after all that the one before it caused.
    fn deliver_stranded(&mut self) -> Unwinds {
        (self.cascade, self.is_too_deep) = (0, false);
        self.bury();
        let letter = self.stranded.pop_front().expect("one waits");
        self.deliver(Letter { sent_at: self.clocks[0].now, ..letter }, None).map(drop)
    }

    pub fn follow_up(&mut self, follow_up: FollowUp) {
        match follow_up {
            _ if self.count_step() => self.frame.follow_ups.push_back(follow_up),
            FollowUp::Task(task) => _ = self.abort(task),
            FollowUp::Letter(..) => {}
        }
    }

    /// Counts a follow-up, a nested message or a task's step, and says whether the cascade has room for it.
    pub fn count_step(&mut self) -> bool {
        self.cascade += 1;
        self.unsettled = true;
        self.refused += usize::from(self.cascade > self.cascade_limit);
        self.cascade <= self.cascade_limit
    }

    fn cut_off_runaway(&mut self) {
        let mut dropped = take(&mut self.refused);
        while let Some(task) = self.frame.woken.pop_front() {
            dropped += usize::from(self.abort(task));
        }
        for follow_up in take(&mut self.frame.follow_ups) {
            dropped += match follow_up {
                FollowUp::Letter(..) => 1,
                FollowUp::Task(task) => usize::from(self.abort(task)),
            };
        }
        self.cascade = 0;
        // One outer message is one fault.
        if !take(&mut self.is_too_deep) {
            self.interpreter.note(Entry::Runaway { dropped });
        }
    }
}
