//! The rules of delivery.

use std::cmp::Reverse;
use std::mem::take;
use std::rc::Rc;

use super::clocks::Nanos;
use super::listeners::Role;
use super::occasions::Occasion;
use super::{Model, Unwinds};
use crate::cast::{Body, Kind};
use crate::log::{Answer, Code, Entry, Number};
use crate::program::{HandlerCall, Script, Who};

#[derive(Clone, Copy)]
pub struct Letter {
    pub kind: Kind,
    pub body: Body,
    pub sender: Option<Number>,
    pub target: Option<Number>,
    pub sent_at: Nanos,
    pub periods: u64,
    pub stopped: bool,
    /// Sent for a listener that had already been removed: by its timer, or by a wire that outlived it.
    pub posthumous: bool,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Sent,
    FollowUp,
    Queue,
    Timer(usize),
    Replay,
}

pub enum FollowUp {
    /// With the script of its `ask_then`.
    Letter(Letter, Option<Script>),
    Task(usize),
}

/// For whom code runs, and on what occasion.
#[derive(Clone, Copy)]
pub struct Moment {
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
    pub fn letter(&self, kind: Kind, target: Option<Who>) -> Letter {
        Letter {
            kind,
            body: self.interpreter.new_body(),
            sender: self.acting(),
            target: target.map(|who| self.pick(who)),
            sent_at: self.clocks[0].now,
            periods: 1,
            stopped: false,
            posthumous: self.moment.is_some_and(|moment| moment.posthumous),
            origin: Origin::Sent,
        }
    }

    pub fn acting(&self) -> Option<Number> {
        self.moment.and_then(|moment| moment.acting)
    }

    /// Runs users' code for a listener.
    pub fn act<T>(&mut self, acting: Option<Number>, borrowed: bool, code: impl FnOnce(&mut Self) -> T) -> T {
        let (sender, target, sent_at, periods) = match self.current {
            Some(letter) => (letter.sender, letter.target, letter.sent_at, letter.periods),
            None => (None, None, self.clocks[0].now, 1),
        };
        self.moment =
            Some(Moment { acting, borrowed, posthumous: !self.all_exist([acting]), sender, target, sent_at, periods });
        let result = code(self);
        self.moment = None;
        result
    }

    pub fn perform(&mut self, code: Code, script: Script) -> Unwinds {
        Rc::clone(&self.interpreter).perform(self, code, script)
    }

    /// The messenger's own `with` and `run`.
    pub fn act_from_loop(
        &mut self,
        actor: Option<Number>,
        code: impl FnOnce(&mut Self) -> Unwinds<Answer>,
    ) -> Unwinds<Answer> {
        self.settle()?;
        let answer = self.act(actor, true, code)?;
        self.settle()?;
        Ok(answer)
    }

    /// Delivers a message and all that it causes. Gives its last value, how many heard it and whether it was stopped.
    pub fn deliver_outer(&mut self, letter: Letter) -> Unwinds<(Body, usize, bool)> {
        let outcome = self.deliver(letter, None)?;
        self.settle()?;
        Ok(outcome)
    }

    pub fn deliver(&mut self, letter: Letter, then: Option<Script>) -> Unwinds<(Body, usize, bool)> {
        let is_replay = letter.origin == Origin::Replay;
        self.keep_if_sticky(letter);
        self.audience = self.audience_of(&letter).into();
        self.waiting_audience = if is_replay { Vec::new() } else { self.waits_for(&letter) };
        self.current = Some(letter);
        self.count_delivery(&letter);
        let willing: Vec<_> = self.audience.iter().copied().filter(|&it| self.accepts_sender(it, &letter)).collect();

        let mut heard = 0;
        while !self.letter_in_hand().stopped
            && let Some(listener) = self.audience.pop_front()
        {
            self.mark_served(listener);
            let accepts = if is_replay { self.accepts_sender(listener, &letter) } else { willing.contains(&listener) };
            if accepts && !self.is_orphan(listener) {
                heard += usize::from(self.give_to(listener)?);
            }
            self.thin_audience();
        }
        self.pass_over_audience();
        let letter = self.letter_in_hand();
        if !is_replay {
            if !letter.stopped {
                heard += self.offer_to_tasks(&letter);
            }
            if heard == 0 {
                self.interpreter.note(Entry::Unheard(letter.kind.name()));
            }
        }

        if then.is_some() {
            self.tidy();
        }
        if let Some(script) = then.filter(|_| self.all_exist([letter.sender])) {
            let result = self.act(letter.sender, false, |this| this.perform(Code::Answer(letter.body), script));
            self.catch(result, letter.sender, letter.kind.name())?;
        }
        self.current = None;
        Ok((letter.body, heard, letter.stopped))
    }

    /// Says whether it counts as heard.
    fn give_to(&mut self, listener: Number) -> Unwinds<bool> {
        let kind = self.letter_in_hand().kind;
        match self.listeners[listener].role.clone() {
            Role::Actor(..) => {
                if kind == Kind::Vote {
                    self.count_vote();
                }
                let result = self.handle(listener, kind, self.letter_in_hand().body);
                self.catch(result, Some(listener), kind.name()).map(|()| true)
            }
            Role::Tap(script) => {
                let result = self.act(Some(listener), true, |this| this.perform(Code::Tap(kind.name()), script));
                self.catch(result, Some(listener), kind.name()).map(|()| false)
            }
            Role::Wire(wire) => self.run_wire(listener, &wire),
            Role::Group => unreachable!("a group has no handler"),
        }
    }

    pub fn handle(&mut self, actor: Number, kind: Kind, body: Body) -> Unwinds {
        let Role::Actor(_, script) = self.listeners[actor].role else { unreachable!("only actors have handlers") };
        self.act(Some(actor), true, |this| Rc::clone(&this.interpreter).handle(this, script, kind, body))
    }

    /// A repeating timer delivers the same value again, changes and all.
    fn count_vote(&mut self) {
        let Some(letter) = &mut self.current else { return };
        letter.body.value += 1;
        if let Origin::Timer(timer) = letter.origin {
            self.timers[timer].set_body(letter.body);
        }
    }

    pub fn letter_in_hand(&self) -> Letter {
        self.current.expect("a message is being delivered")
    }

    /// Taps, and then the rest: each by priority, and then in the order of registration.
    pub fn audience_of(&self, letter: &Letter) -> Vec<Number> {
        let is_addressed = |listener| match letter.target {
            Some(target) => self.exists(target) && self.is_within(listener, target),
            None => letter.origin != Origin::Replay || self.is_late(listener, letter.kind),
        };
        let mut audience: Vec<_> =
            (0..self.listeners.len()).filter(|&it| self.hears(it, letter) && is_addressed(it)).collect();
        audience.sort_by_key(|&number| {
            let listener = &self.listeners[number];
            let priority = listener.priority.or_else(|| listener.species()?.handler(letter.kind)).unwrap_or(0);
            (!matches!(listener.role, Role::Tap(_)), Reverse(priority), number)
        });
        audience
    }

    fn hears(&self, number: Number, letter: &Letter) -> bool {
        let listener = &self.listeners[number];
        let listens = listener.kinds.contains(&letter.kind);
        match listener.role {
            _ if !self.is_enabled(number) => false,
            Role::Actor(species, _) if letter.target.is_some() => species.handler(letter.kind).is_some(),
            Role::Tap(_) => listens && letter.target.is_none() && letter.origin != Origin::Replay,
            _ => listens,
        }
    }

    /// One who is removed, unlistened or disabled hears nothing more, even if that is undone before its turn.
    pub fn thin_audience(&mut self) {
        // Those whom a `stop` has cut off stay so.
        let Some(letter) = self.current.filter(|it| !it.stopped || it.origin == Origin::Replay) else { return };
        if self.audience.iter().any(|&it| !self.hears(it, &letter)) {
            self.count_if_plain(Occasion::PlainAudienceShrinks);
        }
        self.audience = take(&mut self.audience).into_iter().filter(|&it| self.hears(it, &letter)).collect();
        self.waiting_audience =
            take(&mut self.waiting_audience).into_iter().filter(|&it| self.is_listening(it)).collect();
    }

    pub fn stop(&mut self) {
        self.count_if_plain(Occasion::PlainStop);
        if let Some(letter) = &mut self.current {
            letter.stopped = true;
        }
    }

    /// A message that a panic interrupted is not resumed, but those who are late for it stay so.
    pub fn abandon_message(&mut self) {
        self.count_if_plain(Occasion::PlainPanic);
        if self.current.is_some_and(|letter| letter.origin != Origin::Replay) {
            self.pass_over_audience();
        }
        self.current = None;
    }

    fn pass_over_audience(&mut self) {
        for listener in take(&mut self.audience) {
            self.mark_served(listener);
        }
    }

    pub fn catch(&mut self, result: Unwinds, listener: Option<Number>, message: &'static str) -> Unwinds {
        if result.is_err() {
            self.count(&HandlerCall::Panic);
        }
        if result.is_err() && self.catches_panics {
            self.interpreter.note(Entry::Panicked { listener: listener.unwrap_or(0), message });
            return Ok(());
        }
        result
    }
}
