//! Saving and restoring. No program that saves nests a clock, or has a task that can be saved.

use std::mem::take;

use super::Model;
use super::clocks::{Clock, Nanos};
use super::delivery::{FollowUp, Letter};
use super::listeners::Life;
use super::occasions::SavingOccasion;
use super::queue::Queued;
use super::timers::{Effect, Timer};
use crate::cast::Kind;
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
    queue: Vec<SavedQueued>,
    sticky: Vec<SavedSticky>,
}

#[derive(Clone)]
struct SavedLetter {
    letter: Letter,
    /// With whether the sender itself is gone.
    sender: Option<(Name, bool)>,
    target: Option<Name>,
    age: Nanos,
}

#[derive(Clone)]
struct SavedQueued {
    letter: SavedLetter,
    left_waiting: bool,
    sealed: bool,
}

#[derive(Clone)]
struct SavedSticky {
    letter: SavedLetter,
    /// Those who listen and have not heard it.
    owed_to: Vec<Name>,
    /// Those who have heard it and no longer listen.
    heard_by: Vec<Name>,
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
            Err("undeclared") => self.count(&SavingOccasion::Undeclared),
            Err("missing path") => self.count(&SavingOccasion::MissingPath),
            _ => {}
        }
        self.unsettled |= self.next_replay().is_some();
        result.map_or_else(Answer::Error, |()| Answer::Done)
    }

    /// What refuses both saving and restoring.
    fn check_waiting(&self, object: Option<Number>) -> Refuses {
        let is_undeclared = |listener| self.is_in(listener, object) && !self.is_transient(listener);
        if self.tasks.iter().any(|task| task.running && is_undeclared(task.listener)) {
            return Err("undeclared");
        }
        let follow_ups = self.frame.follow_ups.iter().filter_map(|follow_up| match follow_up {
            FollowUp::Letter(letter, _) => Some(letter),
            FollowUp::Task(_) => None,
        });
        let follow_ups = follow_ups.filter(|it| it.target.is_none_or(|it| self.listeners[it].life != Life::Gone));
        let mut left = follow_ups.chain(self.stranded.iter().filter(|it| self.all_exist([it.target])));
        if left.any(|it| it.kind.is_saved() && is_undeclared(it.target)) { Err("interrupted") } else { Ok(()) }
    }

    fn save(&mut self, object: Option<Number>) -> Refuses {
        if !self.all_exist([object]) {
            return Err("gone");
        }
        self.check_waiting(object)?;
        let mut snapshot = Snapshot { of_object: object.is_some(), ..Snapshot::default() };
        for (number, letter) in self.saved_timers(object) {
            let mut timer = self.timers[number].clone();
            if self.is_transient(timer.owner) && timer.owner.and_then(|it| self.name(it, object)).is_none() {
                (timer.owner, timer.key) = (object.filter(|_| !self.is_in(letter.target, object)), None);
            }
            let (letter, owner) = (self.save_letter(letter, object)?, self.required_name(timer.owner, object)?);
            snapshot.timers.push(SavedTimer { remaining: self.remaining(&timer), timer, letter, owner });
        }
        for &Queued { letter, left_waiting, sealed, .. } in
            self.queue.iter().filter(|it| self.is_saved(&it.letter, object))
        {
            // A message must not be replaced by one from the sender that stands in for its own.
            let sealed = sealed || letter.sender.is_some_and(|sender| self.name(sender, object).is_none());
            snapshot.queue.push(SavedQueued { letter: self.save_letter(letter, object)?, left_waiting, sealed });
        }
        if object.is_none() {
            snapshot.clocks = self.clocks.iter().map(|&clock| Self::saved_clock(clock)).collect();
            for kept in self.kept.iter().filter(|kept| kept.letter.kind.is_saved()) {
                let named = |listens: bool| {
                    let differs = |it: &Number| {
                        self.listens(*it, kept.letter.kind) == listens && kept.served.contains(it) != listens
                    };
                    self.living()
                        .filter(|&it| !self.is_transient(Some(it)))
                        .filter(differs)
                        .filter_map(|it| self.name(it, None))
                        .collect()
                };
                let letter = self.save_letter(kept.letter, None)?;
                snapshot.sticky.push(SavedSticky { letter, owed_to: named(true), heard_by: named(false) });
            }
        }
        self.snapshots.push(snapshot);
        Ok(())
    }

    /// Time that a panic has kept from it is owed.
    fn saved_clock(mut clock: Clock) -> Clock {
        let offered = take(&mut clock.offered);
        clock.owed += clock.gain(offered);
        clock
    }

    /// Everything is looked up before anything changes.
    fn restore(&mut self, object: Option<Number>, back: usize) -> Refuses {
        let fitting: Vec<_> = self.snapshots.iter().filter(|it| it.of_object == object.is_some()).collect();
        let snapshot = fitting[place(back, fitting.len()).ok_or("no snapshot")?].clone();
        if !self.all_exist([object]) {
            return Err("gone");
        }
        let staying =
            self.queue.iter().filter(|it| !self.is_saved(&it.letter, object)).count() + self.from_remotes.len();
        if !snapshot.queue.is_empty() && snapshot.queue.len() + staying > self.backlog_limit {
            return Err("full");
        }
        self.check_waiting(object)?;
        let now = snapshot.clocks.first().unwrap_or(&self.clocks[0]).now;
        let (mut timers, mut queue, mut sticky) = (Vec::new(), Vec::new(), Vec::new());
        for saved in &snapshot.timers {
            let effect = Effect::Send(self.load_letter(&saved.letter, object, now)?);
            let owner = self.named(&saved.owner, object)?;
            timers.push((Timer { effect, owner, made_by: None, ..saved.timer }, saved.remaining));
        }
        for &SavedQueued { ref letter, left_waiting, sealed } in &snapshot.queue {
            queue.push(Queued {
                letter: self.load_letter(letter, object, now)?,
                in_batch: false,
                left_waiting,
                sealed,
            });
        }
        for saved in &snapshot.sticky {
            sticky.push((self.load_letter(&saved.letter, None, now)?, saved));
        }
        self.check_keys(timers.iter().map(|(timer, _)| timer), object)?;

        self.saved_timers(object).into_iter().for_each(|(timer, _)| self.timers[timer].live = false);
        self.queue = take(&mut self.queue).into_iter().filter(|it| !self.is_saved(&it.letter, object)).collect();
        if object.is_none() {
            self.kept.retain(|kept| !kept.letter.kind.is_saved());
            self.set_clocks(&snapshot.clocks);
        }
        queue.into_iter().for_each(|queued| self.restore_queued(queued));
        sticky.into_iter().for_each(|(letter, saved)| self.restore_sticky(letter, saved));
        timers.into_iter().for_each(|(timer, remaining)| self.restore_timer(timer, remaining, object));
        Ok(())
    }

    /// No two may come to have one key, nor take that of a timer which has nothing to do with the object.
    fn check_keys<'a>(&self, timers: impl Iterator<Item = &'a Timer>, object: Option<Number>) -> Refuses {
        let mut keys = Vec::new();
        for key @ (owner, _) in timers.filter(|timer| timer.key.is_some()).map(|timer| (timer.owner, timer.key)) {
            let is_neighbours = |it: &Timer| {
                it.live && (it.owner, it.key) == key && !self.is_in(it.letter().and_then(|it| it.target), object)
            };
            if keys.contains(&key) || !self.is_in(owner, object) && self.timers.iter().any(is_neighbours) {
                return Err("invalid");
            }
            keys.push(key);
        }
        Ok(())
    }

    fn restore_queued(&mut self, queued: Queued) {
        self.count(&SavingOccasion::QueuedMessageRestored);
        let seals = queued.sealed || !Kind::COALESCING.contains(&queued.letter.kind);
        self.queue.iter_mut().for_each(|it| it.sealed |= seals && it.letter.sender == queued.letter.sender);
        self.queue.push_back(queued);
    }

    /// Only transient listeners hear it again.
    fn restore_sticky(&mut self, letter: Letter, saved: &SavedSticky) {
        self.count(&SavingOccasion::StickyValueRestored);
        let has_heard = |&listener: &Number| {
            let is_among = |names: &[Name]| self.name(listener, None).is_some_and(|name| names.contains(&name));
            let has_had_it = is_among(&saved.heard_by) || self.listens(listener, letter.kind);
            has_had_it && !is_among(&saved.owed_to) && !self.is_transient(Some(listener))
        };
        let served = self.living().filter(has_heard).collect();
        self.keep(letter);
        self.kept.last_mut().expect("it has just been kept").served = served;
    }

    fn restore_timer(&mut self, mut timer: Timer, remaining: Option<Nanos>, object: Option<Number>) {
        let is_a_parts = object.is_some() && timer.owner != object;
        self.count(if is_a_parts { &SavingOccasion::PartsTimerRestored } else { &SavingOccasion::TimerRestored });
        let (paused, target) = (timer.is_paused(), timer.letter().and_then(|letter| letter.target));
        // An object's new surroundings lend it their clock.
        let default = self.default_clock(timer.owner, target);
        if object.is_some() && timer.has_default_clock && default != 0 {
            timer.clock = default;
        }
        timer.restored_among = Some([timer.owner, target].map(|listener| self.clock_of(listener)));
        self.free_key(timer.owner, timer.key);
        self.timers.push(timer);
        self.set_due(self.timers.len() - 1, remaining, paused);
    }

    /// What is transient keeps its remaining time, and its age as far as the main clock goes back.
    fn set_clocks(&mut self, clocks: &[Clock]) {
        let live = (0..self.timers.len()).filter(|&timer| self.timers[timer].live);
        let remaining: Vec<_> = live.map(|timer| (timer, self.remaining(&self.timers[timer]))).collect();
        let (then, now) = (self.clocks[0].now, clocks[0].now);
        if now < then {
            self.count(&SavingOccasion::ClockMovedBack);
        }
        self.clocks.iter_mut().zip(clocks).for_each(|(clock, &saved)| *clock = Clock { ran_in: clock.ran_in, ..saved });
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

    /// With no object, everything is.
    fn is_in(&self, listener: Option<Number>, object: Option<Number>) -> bool {
        object.is_none_or(|object| listener.is_some_and(|listener| self.is_within(listener, object)))
    }

    fn listens(&self, listener: Number, kind: Kind) -> bool {
        self.listeners[listener].kinds.contains(&kind)
    }

    /// For a queued message.
    fn is_saved(&self, letter: &Letter, object: Option<Number>) -> bool {
        let is_deliverable = self.all_exist([letter.target]) && !self.is_transient(letter.target);
        letter.kind.is_saved() && is_deliverable && self.is_in(letter.target, object)
    }

    fn saved_timers(&self, object: Option<Number>) -> Vec<(usize, Letter)> {
        let is_saved = |timer: &Timer, letter: &Letter| {
            let only_shows = self.is_transient(letter.target.or(timer.owner));
            letter.kind.is_saved()
                && !only_shows
                && (self.is_in(timer.owner, object) || self.is_in(letter.target, object))
        };
        let timers = self.timers.iter().enumerate().filter(|(_, timer)| timer.live);
        timers.filter_map(|(number, timer)| Some((number, timer.letter().filter(|it| is_saved(timer, it))?))).collect()
    }

    /// A sender is saved as the nearest of itself and its owners that has a name.
    fn save_letter(&self, letter: Letter, object: Option<Number>) -> Refuses<SavedLetter> {
        let named =
            letter.part_of.or(letter.sender).and_then(|it| self.lineage(it).find_map(|it| self.name(it, object)));
        let (sender, age) = (
            named.map(|name| (name, !self.all_exist([letter.sender]))),
            self.clocks[0].now.saturating_sub(letter.sent_at),
        );
        Ok(SavedLetter { letter, sender, target: self.required_name(letter.target, object)?, age })
    }

    fn load_letter(&self, saved: &SavedLetter, object: Option<Number>, now: Nanos) -> Refuses<Letter> {
        let (name, is_gone) = saved.sender.clone().unzip();
        let (named, target) = (self.named(&name, object)?, self.named(&saved.target, object)?);
        let (sender, part_of) = if is_gone == Some(true) { (Some(0), named) } else { (named, None) };
        Ok(Letter {
            sender,
            part_of,
            target,
            posthumous: false,
            sent_at: now.saturating_sub(saved.age),
            ..saved.letter
        })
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
