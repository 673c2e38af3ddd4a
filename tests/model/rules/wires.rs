//! Wires, taps and observers.

use super::delivery::Letter;
use super::listeners::{Life, Listener, Role};
use super::{Model, Unwinds};
use crate::cast::{Body, Categories, Kind};
use crate::log::{Answer, Code, Entry, Loss, Number};
use crate::program::{Action, Stage, WireSpec};

#[derive(Clone)]
pub struct Wire {
    spec: WireSpec,
    pub source: Option<Number>,
    pub target: Option<Number>,
}

impl Model {
    pub fn connect(&mut self, spec: &WireSpec) -> Answer {
        let target = match spec.action {
            Action::To(who) | Action::Call(who, _) if self.actor(who).is_none() => return Answer::Done,
            Action::To(who) | Action::Call(who, _) => self.actor(who),
            Action::Run(_) | Action::Modify(_) => None,
        };
        let source = spec.source.map(|who| self.pick(who));
        let owner = spec.owner.map(|who| self.pick(who)).or(self.acting()).or(source);
        let role = Role::Wire(Wire { spec: spec.clone(), source, target });
        let life = if self.all_exist([source, target]) { Life::Alive } else { Life::Gone };
        self.add(Listener { life, priority: Some(spec.priority), ..Listener::new(role, owner, [spec.kind].into()) })
    }

    pub fn tap(&mut self, categories: Categories, role: Role) -> Answer {
        let kinds = Kind::all().filter(|&kind| categories.hold(kind)).collect();
        self.add(Listener::new(role, self.acting(), kinds))
    }

    /// Whether a listener's source, if it is a wire that has one, sent this.
    pub fn accepts_sender(&self, listener: Number, letter: &Letter) -> bool {
        let Role::Wire(Wire { source: Some(source), .. }) = self.listeners[listener].role else { return true };
        self.is_broadcast_by(letter, source) && (self.exists(source) || !letter.posthumous)
    }

    fn is_broadcast_by(&self, letter: &Letter, source: Number) -> bool {
        letter.target.is_none() && letter.part_of.or(letter.sender).is_some_and(|sender| self.is_within(sender, source))
    }

    /// Says whether it acted.
    pub fn run_wire(&mut self, number: Number, wire: &Wire) -> Unwinds<bool> {
        let letter @ Letter { kind, mut body, .. } = self.letter_in_hand();
        // A wire that has lost its owner but not its source hears nothing, and ends after the message.
        let is_orphan = self.listeners[number].owner.is_some_and(|owner| !self.is_present(owner, &letter))
            && wire.source.is_some_and(|source| self.exists(source));
        if is_orphan || wire.target.is_some_and(|target| !self.can_hear(target, &letter)) {
            return Ok(false);
        }
        let passed = wire.spec.stages.iter().inspect(|&stage| self.count(stage)).all(|stage| match stage {
            Stage::Map => {
                body = self.interpreter.map(body);
                true
            }
            Stage::Filter => self.interpreter.filter(body),
        });
        let lost = Entry::Lost { listener: number, message: kind.name(), loss: Loss::Wire };
        let is_reentered = passed && self.listeners[number].is_running;
        if is_reentered {
            self.interpreter.note(lost.clone());
        }
        let acts = passed && !is_reentered && wire.target.is_none_or(|target| self.is_switched_on(target));
        let mut result = if acts { self.run_action(number, wire, body) } else { Ok(()) };
        let mut blamed = wire.target.unwrap_or(number);
        if let (Ok(()), Some(script)) = (&result, wire.spec.post) {
            if self.listeners[number].is_posting {
                self.interpreter.note(lost);
            } else {
                self.listeners[number].is_posting = true;
                let owner = self.listeners[number].owner;
                result = self.act(owner, false, |this| this.perform(Code::Post { acted: acts }, script));
                (self.listeners[number].is_posting, blamed) = (false, number);
            }
        }
        self.catch(result, Some(blamed), kind.name()).map(|()| acts)
    }

    fn run_action(&mut self, number: Number, wire: &Wire, body: Body) -> Unwinds {
        self.count(&wire.spec.action);
        if wire.spec.once {
            // Even last words do not reach it again.
            self.listeners[number].removed_by = None;
            self.remove(number, None);
        }
        let owner = self.listeners[number].owner;
        let (acting, body, script) = match wire.spec.action {
            Action::To(_) => return self.handle(wire.target.expect("it was given a target"), Kind::Hit, body),
            Action::Call(_, script) => (wire.target, body, script),
            Action::Run(script) => (owner, body, script),
            Action::Modify(script) => (owner, self.raise_vote(), script),
        };
        self.listeners[number].is_running = true;
        let result = self.act(acting, wire.target.is_some(), |this| this.perform(Code::Action(body), script));
        self.listeners[number].is_running = false;
        result
    }

    /// Ends the wires that have lost their owners as part of the same removal, but for those that may yet hear a source that has gone.
    pub fn end_orphaned_wires(&mut self) {
        for (wire, source) in self.wires_with_sources() {
            let takes_it =
                |&owner: &Number| !self.exists(owner) && (self.exists(source) || !self.is_switched_on(owner));
            if let Some(owner) = self.listeners[wire].owner.filter(takes_it) {
                self.remove(wire, self.listeners[owner].removed_by);
            }
        }
    }

    /// A wire ends with its source, once that has nothing left on its way.
    pub fn idle_wires(&self) -> Vec<Number> {
        let is_busy =
            |source| self.queue.iter().any(|it| self.is_broadcast_by(&it.letter, source) && !it.letter.posthumous);
        let idle =
            self.wires_with_sources().into_iter().filter(|&(_, source)| !self.exists(source) && !is_busy(source));
        idle.map(|(wire, _)| wire).collect()
    }

    fn wires_with_sources(&self) -> Vec<(Number, Number)> {
        let source = |it: Number| if let Role::Wire(wire) = &self.listeners[it].role { wire.source } else { None };
        self.living().filter_map(|wire| Some((wire, source(wire)?))).collect()
    }
}
