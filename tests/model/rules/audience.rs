//! Who hears a message, and in what order.

use std::cmp::Reverse;

use super::Model;
use super::delivery::{Letter, Origin};
use super::listeners::Role;
use super::occasions::Occasion;
use crate::cast::Kind;
use crate::log::Number;
use crate::program::Reach;

#[derive(Clone, Copy, PartialEq)]
pub enum Recipient {
    Listener(Number),
    Wait(usize),
}

impl Model {
    /// Taps, then listeners and wires, then tasks, and then observers.
    pub fn audience_of(&self, letter: &Letter) -> Vec<Recipient> {
        let is_in_audience = |&it: &Number| self.hears(it, letter) && self.is_addressed(it, letter);
        let mut listeners: Vec<_> = (0..self.listeners.len()).filter(is_in_audience).collect();
        listeners.sort_by_key(|&number| {
            let listener = &self.listeners[number];
            let priority = listener.priority.or_else(|| listener.species()?.handler(letter.kind)).unwrap_or(0);
            let species = (letter.kind == Kind::Pulse).then(|| (listener.species().is_none(), listener.species()));
            let step = (letter.reach == Reach::Upward).then(|| self.step_upward(number, letter));
            (!matches!(listener.role, Role::Tap(_)), step, Reverse(priority), species, number)
        });
        let (observers, others): (Vec<_>, _) = listeners.into_iter().partition(|&it| self.is_observer(it));
        let waits = self.waits_for(letter).into_iter().map(Recipient::Wait);
        let [observers, others] = [observers, others].map(|all| all.into_iter().map(Recipient::Listener));
        others.chain(waits).chain(observers).collect()
    }

    pub fn is_observer(&self, listener: Number) -> bool {
        matches!(self.listeners[listener].role, Role::Observer(_))
    }

    fn is_addressed(&self, listener: Number, letter: &Letter) -> bool {
        match self.listeners[listener].role {
            _ if letter.origin == Origin::Replay => self.is_late(listener, letter),
            Role::Observer(_) => true,
            Role::Wire(_) if letter.reach == Reach::Upward => {
                self.listeners[listener].owner.is_some_and(|owner| self.reaches(owner, letter))
            }
            _ => self.reaches(listener, letter),
        }
    }

    pub fn reaches(&self, listener: Number, letter: &Letter) -> bool {
        let Some(target) = letter.target else { return true };
        self.is_present(target, letter)
            && match letter.reach {
                Reach::Parts => self.is_within(listener, target),
                Reach::Only => listener == target,
                Reach::Upward => self.is_within(target, listener) && self.is_present(listener, letter),
            }
    }

    /// How many owners above the target a listener is, or the owner of a wire.
    fn step_upward(&self, number: Number, letter: &Letter) -> Option<usize> {
        let step = match self.listeners[number].role {
            Role::Wire(_) => self.listeners[number].owner?,
            Role::Observer(_) => return None,
            _ => number,
        };
        self.lineage(letter.target?).position(|it| it == step)
    }

    /// Whether it exists, or was removed by the very call that sent the message.
    pub fn is_present(&self, listener: Number, letter: &Letter) -> bool {
        self.exists(listener) || (letter.call.is_some() && self.listeners[listener].removed_by == letter.call)
    }

    /// The running listener does not hear its own last words.
    pub fn can_hear(&self, listener: Number, letter: &Letter) -> bool {
        self.exists(listener) || (self.is_present(listener, letter) && letter.sender != Some(listener))
    }

    pub fn hears(&self, number: Number, letter: &Letter) -> bool {
        let (listener, is_replay) = (&self.listeners[number], letter.origin == Origin::Replay);
        let listens = listener.kinds.contains(&letter.kind);
        match listener.role {
            _ if !self.can_hear(number, letter) || !self.is_switched_on(number) => false,
            Role::Actor(species, _) if letter.target.is_some() => species.handler(letter.kind).is_some(),
            Role::Tap(_) => listens && letter.target.is_none() && !is_replay,
            Role::Observer(_) => listens && !is_replay,
            _ => listens,
        }
    }

    /// One who is removed, unlistened or disabled hears nothing more of any message on its way, even if that is undone
    /// before its turn.
    pub fn thin_audiences(&mut self) {
        if self.frames().all(|frame| frame.audience.is_empty()) {
            return;
        }
        let thinned = self.frames().map(|frame| {
            let Some(letter) = frame.current else { return Default::default() };
            // Those whom a `stop` has cut off stay so.
            let is_cut_off = |it| frame.delivery.stopped && letter.origin != Origin::Replay && !self.is_observer(it);
            let stays = |recipient: &Recipient| match *recipient {
                Recipient::Listener(it) => self.hears(it, &letter) || is_cut_off(it),
                Recipient::Wait(wait) => self.has_running_task(wait),
            };
            frame.audience.iter().copied().filter(stays).collect()
        });
        let thinned: Vec<std::collections::VecDeque<_>> = thinned.collect();
        if thinned[self.outer.len()].len() < self.frame.audience.len() {
            self.count_if_plain(Occasion::PlainAudienceShrinks);
        }
        for (frame, audience) in self.outer.iter_mut().chain([&mut self.frame]).zip(thinned) {
            frame.audience = audience;
        }
    }
}
