//! All that one message causes, and the limit on it.

use std::mem::take;

use super::delivery::{FollowUp, Letter, Origin};
use super::{Model, Unwinds};
use crate::log::Entry;

impl Model {
    /// After a message come sticky replays, woken tasks, and then follow-ups. Every delivering call begins with them too.
    pub fn settle(&mut self) -> Unwinds {
        loop {
            self.tidy();
            if self.refused > 0 {
                self.cut_off_runaway();
            } else if let Some(letter) = self.next_replay() {
                self.deliver(letter, None)?;
            } else if let Some(task) = self.woken.pop_front() {
                self.resume(task)?;
            } else {
                match self.follow_ups.pop_front() {
                    Some(FollowUp::Letter(letter, then)) => {
                        _ = self.deliver(Letter { origin: Origin::FollowUp, ..letter }, then)?
                    }
                    Some(FollowUp::Task(task)) => self.run_task(task)?,
                    None if self.stranded.is_empty() => break,
                    None => self.deliver_stranded()?,
                }
            }
        }
        (self.cascade, self.unsettled) = (0, false);
        self.bury();
        Ok(())
    }

    pub fn strand(&mut self, letter: Letter) {
        self.stranded.push_back(letter);
        self.unsettled = true;
    }

    /// It is an outer message, so it comes after all that the one before it caused.
    fn deliver_stranded(&mut self) -> Unwinds {
        self.cascade = 0;
        self.bury();
        let letter = self.stranded.pop_front().expect("one waits");
        self.deliver(Letter { sent_at: self.clocks[0].now, ..letter }, None).map(drop)
    }

    pub fn follow_up(&mut self, follow_up: FollowUp) {
        match follow_up {
            _ if self.count_step() => self.follow_ups.push_back(follow_up),
            FollowUp::Task(task) => _ = self.end_task(task, false),
            FollowUp::Letter(..) => {}
        }
    }

    /// Counts a follow-up or a task's step, and says whether the cascade has room for it.
    pub fn count_step(&mut self) -> bool {
        self.cascade += 1;
        self.unsettled = true;
        self.refused += usize::from(self.cascade > self.cascade_limit);
        self.cascade <= self.cascade_limit
    }

    fn cut_off_runaway(&mut self) {
        let mut dropped = take(&mut self.refused);
        while let Some(task) = self.woken.pop_front() {
            dropped += usize::from(self.end_task(task, false));
        }
        for follow_up in take(&mut self.follow_ups) {
            dropped += match follow_up {
                FollowUp::Letter(..) => 1,
                FollowUp::Task(task) => usize::from(self.end_task(task, false)),
            };
        }
        self.cascade = 0;
        self.interpreter.note(Entry::Runaway { dropped });
    }
}
