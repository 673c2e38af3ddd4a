//! One message, from its first listener to its last.

use std::mem::take;
use std::rc::Rc;

use super::audience::Recipient;
use super::clocks::Nanos;
use super::frames::CallNumber;
use super::listeners::{Life, Role};
use super::occasions::Occasion;
use super::{Model, Unwinds};
use crate::cast::{Body, Kind};
use crate::log::{Answer, Code, Delivery, Entry, Number};
use crate::program::{HandlerCall, Reach, Script, To};

#[derive(Clone, Copy)]
pub struct Letter {
    pub kind: Kind,
    pub body: Body,
    pub sender: Option<Number>,
    /// What a restored message's sender was a part of, if that was gone when it was saved. The sender is then the stale id.
    pub part_of: Option<Number>,
    pub target: Option<Number>,
    pub reach: Reach,
    pub sent_at: Nanos,
    pub periods: u64,
    /// Sent for a listener that had already been removed: by its timer, or by a wire that outlived it.
    pub posthumous: bool,
    pub origin: Origin,
    /// The call that broadcast, sent or resolved it, whose last words it may be.
    pub call: Option<CallNumber>,
    /// Which of the sticky values it is, by the order in which they were kept.
    pub kept_as: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Sent,
    FollowUp,
    Nested,
    Queue,
    Timer,
    Replay,
}

pub enum FollowUp {
    /// With the script of its `ask_then`.
    Letter(Letter, Option<Script>),
    Task(usize),
}

impl Model {
    pub fn letter(&self, kind: Kind, to: To) -> Letter {
        to.inspect(|(_, reach)| self.count(reach));
        let (target, reach) = (to.map(|(who, _)| self.pick(who)), to.map_or(Reach::Parts, |(_, reach)| reach));
        Letter { target, reach, ..self.broadcast_of(kind, self.interpreter.new_body()) }
    }

    pub fn broadcast_of(&self, kind: Kind, body: Body) -> Letter {
        Letter {
            kind,
            body,
            sender: self.acting(),
            part_of: None,
            target: None,
            reach: Reach::Parts,
            sent_at: self.clocks[0].now,
            periods: 1,
            posthumous: self.frame.moment.is_some_and(|moment| moment.posthumous),
            origin: Origin::Sent,
            call: None,
            kept_as: None,
        }
    }

    pub fn perform(&mut self, code: Code, script: Script) -> Unwinds {
        Rc::clone(&self.interpreter).perform(self, code, script).map(drop)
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

    /// Delivers a message and all that it causes.
    pub fn deliver_outer(&mut self, letter: Letter) -> Unwinds<(Body, Delivery)> {
        let outcome = self.deliver(letter, None)?;
        self.settle()?;
        Ok(outcome)
    }

    /// Gives the message's last value, and what came of it.
    pub fn deliver(&mut self, letter: Letter, then: Option<Script>) -> Unwinds<(Body, Delivery)> {
        let letter = self.keep_if_sticky(letter);
        self.frame.audience = self.audience_of(&letter).into();
        (self.frame.current, self.frame.delivery) = (Some(letter), Delivery::default());
        self.count_delivery(&letter);
        let result = self.go_round().and_then(|()| then.map_or(Ok(()), |script| self.answer(script)));
        if result.is_err() {
            self.count_if_plain(Occasion::PlainPanic);
        }
        // A message that a panic interrupted is not resumed, but those who are late for it stay so.
        for recipient in take(&mut self.frame.audience).into_iter().filter(|_| letter.origin != Origin::Replay) {
            self.mark_served(recipient);
        }
        let body = self.letter_in_hand().body;
        self.frame.current = None;
        result.map(|()| (body, self.frame.delivery))
    }

    fn go_round(&mut self) -> Unwinds {
        let (letter, first_new_wait) = (self.letter_in_hand(), self.waits.len());
        let willing: Vec<_> = (0..self.listeners.len()).map(|it| self.accepts_sender(it, &letter)).collect();
        // A wire from another source misses nothing if it leaves before its turn.
        for recipient in self.frame.audience.clone().into_iter().filter(|_| letter.origin != Origin::Replay) {
            if matches!(recipient, Recipient::Listener(it) if !willing[it]) {
                self.mark_served(recipient);
            }
        }
        while let Some(recipient) = self.frame.audience.pop_front() {
            let (letter, stopped) = (self.letter_in_hand(), self.frame.delivery.stopped);
            let heard = match recipient {
                // A nested call may have replayed it already, or replaced it.
                Recipient::Listener(it) if letter.origin == Origin::Replay && !self.is_late(it, &letter) => false,
                Recipient::Listener(it) => {
                    self.mark_served(recipient);
                    let accepts =
                        if letter.origin == Origin::Replay { self.accepts_sender(it, &letter) } else { willing[it] };
                    (!stopped || self.is_observer(it)) && accepts && self.give_to(it)?
                }
                Recipient::Wait(wait) => !stopped && self.offer_or_pass_on(wait, first_new_wait, &letter),
            };
            self.frame.delivery.heard += usize::from(heard);
            self.thin_audiences();
        }
        if self.frame.delivery.heard == 0 && letter.origin != Origin::Replay && !Kind::LIFECYCLE.contains(&letter.kind)
        {
            self.interpreter.note(Entry::Unheard(letter.kind.name()));
        }
        Ok(())
    }

    /// Runs the closure of an `ask_then`, unless another call has removed the asker.
    fn answer(&mut self, script: Script) -> Unwinds {
        self.tidy();
        let letter = self.letter_in_hand();
        if letter.sender.is_some_and(|asker| !self.is_present(asker, &letter)) {
            return Ok(());
        }
        self.count_if(!self.all_exist([letter.sender]), Occasion::AnswerForTheDead);
        let result = self.act(letter.sender, false, |this| this.perform(Code::Answer(letter.body), script));
        self.catch(result, letter.sender, letter.kind.name())
    }

    /// Says whether it counts as heard.
    fn give_to(&mut self, listener: Number) -> Unwinds<bool> {
        let (Letter { kind, body, .. }, delivery) = (self.letter_in_hand(), self.frame.delivery);
        self.count_if(!self.exists(listener), Occasion::LastWordsHeard);
        let (code, script) = match self.listeners[listener].role.clone() {
            Role::Actor(..) => {
                let body = match kind {
                    Kind::Vote => self.raise_vote(),
                    Kind::Added | Kind::Removed => {
                        let orc = &self.listeners[body.serial as usize];
                        Body { value: (orc.life != Life::Gone && !orc.taken).into(), ..body }
                    }
                    _ => body,
                };
                let result = self.handle(listener, kind, body);
                return self.catch(result, Some(listener), kind.name()).map(|()| true);
            }
            Role::Wire(wire) => return self.run_wire(listener, &wire),
            Role::Tap(script) => (Code::Tap(kind.name()), script),
            Role::Observer(script) => {
                self.count_if(delivery.stopped, Occasion::ObservedAfterStop);
                (Code::Observer { message: kind.name(), vote: (kind == Kind::Vote).then_some(body), delivery }, script)
            }
            Role::Group => unreachable!("a group has no handler"),
        };
        // It misses what its own nested calls deliver.
        if self.listeners[listener].is_running {
            self.count(&Occasion::TapNotReentered);
            return Ok(false);
        }
        self.listeners[listener].is_running = true;
        let result = self.act(Some(listener), false, |this| this.perform(code, script));
        self.listeners[listener].is_running = false;
        if self.is_observer(listener) {
            // Its `stop` does nothing.
            self.frame.delivery = delivery;
        }
        self.catch(result, Some(listener), kind.name()).map(|()| false)
    }

    pub fn handle(&mut self, actor: Number, kind: Kind, body: Body) -> Unwinds {
        let Role::Actor(_, script) = self.listeners[actor].role else { unreachable!("only actors have handlers") };
        self.listeners[actor].handled += 1;
        if !self.act(Some(actor), true, |this| Rc::clone(&this.interpreter).handle(this, script, kind, body))? {
            self.count(&HandlerCall::Fail);
            self.frame.delivery.failed += 1;
            self.interpreter.note(Entry::Failed { listener: actor, message: self.letter_in_hand().kind.name() });
        }
        Ok(())
    }

    pub fn raise_vote(&mut self) -> Body {
        let letter = self.frame.current.as_mut().expect("a message is being delivered");
        letter.body.value += 1;
        letter.body
    }

    pub fn letter_in_hand(&self) -> Letter {
        self.frame.current.expect("a message is being delivered")
    }

    pub fn stop(&mut self) {
        self.count_if_plain(Occasion::PlainStop);
        self.frame.delivery.stopped = true;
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
