//! Saving and restoring.

use std::mem::take;

use super::Model;
use super::clocks::{Clock, Nanos};
use super::delivery::{FollowUp, Letter};
use super::occasions::SavingOccasion;
use super::queue::Queued;
use super::timers::{Effect, Timer};
use crate::interpreter::place;
use crate::log::{Answer, Number};
use crate::program::SavingStep;

/// What an error is called in the log.
type Refuses<T = ()> = Result<T, &'static str>;

#[derive(Clone, Default)]
pub struct Snapshot {
    of_object: bool,
    clocks: Vec<Clock>,
    timers: Vec<SavedTimer>,
    /// With whether each was left waiting.
    queue: Vec<(SavedLetter, bool)>,
    sticky: Vec<SavedLetter>,
}

#[derive(Clone)]
struct SavedLetter {
    letter: Letter,
    sender: Option<Name>,
    target: Option<Name>,
}

#[derive(Clone)]
struct SavedTimer {
    timer: Timer,
    letter: SavedLetter,
    owner: Option<Name>,
    remaining: Option<Nanos>,
}

#[derive(Clone, PartialEq)]
enum Name {
    Path(String),
    /// The keys from a part up to the saved object, whose own key is left out.
    Inside(Vec<&'static str>),
}

impl Model {
    pub fn saving_step(&mut self, step: SavingStep) -> Answer {
        self.count(&step);
        let result = match step {
            SavingStep::Save => self.save(None),
            SavingStep::SaveOwned(who) => self.save(Some(self.pick(who))),
            SavingStep::Restore(back) => self.restore(None, back),
            SavingStep::RestoreOwned(who, back) => self.restore(Some(self.pick(who)), back),
        };
        match result {
            Err("no key") => self.count(&SavingOccasion::NoKey),
            Err("missing path") => self.count(&SavingOccasion::MissingPath),
            _ => {}
        }
        self.unsettled |= self.next_replay().is_some();
        result.map_or_else(Answer::Error, |()| Answer::Done)
    }

    fn save(&mut self, object: Option<Number>) -> Refuses {
        if !self.all_exist([object]) {
            return Err("gone");
        }
        let mut snapshot = Snapshot { of_object: object.is_some(), ..Snapshot::default() };
        for (number, letter) in self.saved_timers(object) {
            let timer = self.timers[number].clone();
            let (letter, owner) = (self.save_letter(letter, object)?, self.required_name(timer.owner, object)?);
            snapshot.timers.push(SavedTimer { remaining: self.remaining(&timer), timer, letter, owner });
        }
        if object.is_none() {
            snapshot.clocks = self.clocks.iter().map(|&clock| Clock { offered: 0, owed: 0, ..clock }).collect();
            for queued in self.queue.iter().filter(|queued| self.is_saved(&queued.letter)) {
                snapshot.queue.push((self.save_letter(queued.letter, None)?, queued.left_waiting));
            }
            for kept in self.kept.iter().filter(|kept| self.is_saved(&kept.letter)) {
                snapshot.sticky.push(self.save_letter(kept.letter, None)?);
            }
        }
        self.snapshots.push(snapshot);
        Ok(())
    }

    /// Everything is looked up before anything changes.
    fn restore(&mut self, object: Option<Number>, back: usize) -> Refuses {
        let fitting: Vec<_> = self.snapshots.iter().filter(|it| it.of_object == object.is_some()).collect();
        let snapshot = fitting[place(back, fitting.len()).ok_or("no snapshot")?].clone();
        if !self.all_exist([object]) {
            return Err("gone");
        }
        let staying = self.queue.iter().filter(|it| !self.is_saved(&it.letter)).count() + self.from_remotes.len();
        if !snapshot.queue.is_empty() && snapshot.queue.len() + staying > self.backlog_limit {
            return Err("full");
        }
        let (mut timers, mut queue, mut sticky) = (Vec::new(), Vec::new(), Vec::new());
        for saved in &snapshot.timers {
            let effect = Effect::Send(self.load_letter(&saved.letter, object)?);
            let owner = self.named(&saved.owner, object)?;
            timers.push((Timer { effect, owner, ..saved.timer }, saved.remaining));
        }
        for &(ref saved, left_waiting) in &snapshot.queue {
            queue.push(Queued { letter: self.load_letter(saved, None)?, in_batch: false, left_waiting, sealed: false });
        }
        for saved in &snapshot.sticky {
            sticky.push(self.load_letter(saved, None)?);
        }

        self.saved_timers(object).into_iter().for_each(|(timer, _)| self.timers[timer].live = false);
        if object.is_none() {
            self.queue = take(&mut self.queue).into_iter().filter(|it| !self.is_saved(&it.letter)).collect();
            self.kept.retain(|kept| !kept.letter.kind.is_saved());
            self.set_clocks(&snapshot.clocks);
        }
        queue.iter().for_each(|_| self.count(&SavingOccasion::QueuedMessageRestored));
        sticky.iter().for_each(|_| self.count(&SavingOccasion::StickyValueRestored));
        self.queue.extend(queue);
        sticky.into_iter().for_each(|letter| _ = self.keep(letter));
        for (timer, remaining) in timers {
            let is_a_parts = object.is_some() && timer.owner != object;
            self.count(if is_a_parts { &SavingOccasion::PartsTimerRestored } else { &SavingOccasion::TimerRestored });
            let paused = timer.is_paused();
            self.free_key(timer.owner, timer.key);
            self.timers.push(timer);
            self.set_due(self.timers.len() - 1, remaining, paused);
        }
        Ok(())
    }

    /// What is transient keeps its remaining time, and its age as far as the main clock goes back.
    fn set_clocks(&mut self, clocks: &[Clock]) {
        let live = (0..self.timers.len()).filter(|&timer| self.timers[timer].live);
        let remaining: Vec<_> = live.map(|timer| (timer, self.remaining(&self.timers[timer]))).collect();
        let (then, now) = (self.clocks[0].now, clocks[0].now);
        if now < then {
            self.count(&SavingOccasion::ClockMovedBack);
        }
        self.clocks[..clocks.len()].copy_from_slice(clocks);
        for (timer, remaining) in remaining {
            self.set_due(timer, remaining, self.timers[timer].is_paused());
        }
        let follow_ups = self.frame.follow_ups.iter_mut().filter_map(|follow_up| match follow_up {
            FollowUp::Letter(letter, _) => Some(letter),
            FollowUp::Task(_) => None,
        });
        let (queued, kept) = (self.queue.iter_mut(), self.kept.iter_mut());
        for letter in queued.map(|it| &mut it.letter).chain(kept.map(|it| &mut it.letter)).chain(follow_ups) {
            letter.sent_at = now.saturating_sub(then - letter.sent_at);
        }
    }

    fn is_saved(&self, letter: &Letter) -> bool {
        letter.kind.is_saved() && self.all_exist([letter.target])
    }

    fn saved_timers(&self, object: Option<Number>) -> Vec<(usize, Letter)> {
        let is_covered =
            |timer: &Timer| object.is_none_or(|it| timer.owner.is_some_and(|owner| self.is_within(owner, it)));
        let timers = self.timers.iter().enumerate().filter(|(_, timer)| timer.live && is_covered(timer));
        timers.filter_map(|(number, timer)| Some((number, timer.letter().filter(|it| it.kind.is_saved())?))).collect()
    }

    /// A sender that is dead or has no key is saved as nobody.
    fn save_letter(&self, letter: Letter, object: Option<Number>) -> Refuses<SavedLetter> {
        let sender = letter.sender.and_then(|sender| self.name(sender, object));
        Ok(SavedLetter { letter, sender, target: self.required_name(letter.target, object)? })
    }

    fn load_letter(&self, saved: &SavedLetter, object: Option<Number>) -> Refuses<Letter> {
        let (sender, target) = (self.named(&saved.sender, object)?, self.named(&saved.target, object)?);
        Ok(Letter { sender, target, posthumous: false, ..saved.letter })
    }

    fn required_name(&self, listener: Option<Number>, object: Option<Number>) -> Refuses<Option<Name>> {
        listener.map(|listener| self.name(listener, object).ok_or("no key")).transpose()
    }

    fn named(&self, name: &Option<Name>, object: Option<Number>) -> Refuses<Option<Number>> {
        let find = |name: &Name| match name {
            Name::Path(path) => self.find(path),
            Name::Inside(_) => self.living().find(|&listener| self.name(listener, object).as_ref() == Some(name)),
        };
        name.as_ref().map(|name| find(name).ok_or("missing path")).transpose()
    }

    fn name(&self, listener: Number, object: Option<Number>) -> Option<Name> {
        let Some(object) = object.filter(|&object| self.exists(listener) && self.is_within(listener, object)) else {
            return self.path(listener).map(Name::Path);
        };
        let keys = self.lineage(listener).take_while(|&it| it != object).filter_map(|it| self.listeners[it].key);
        (listener == object || self.listeners[listener].key.is_some()).then(|| Name::Inside(keys.collect()))
    }
}
