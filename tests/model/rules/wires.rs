//! Wires and taps.

use super::delivery::Letter;
use super::listeners::{Life, Listener, Role};
use super::{Model, Unwinds};
use crate::cast::{Categories, Kind};
use crate::log::{Answer, Code, Number};
use crate::program::{Action, Script, Stage, WireSpec};

#[derive(Clone)]
pub struct Wire {
    spec: WireSpec,
    pub source: Option<Number>,
    target: Option<Number>,
}

impl Model {
    pub fn connect(&mut self, spec: &WireSpec) -> Answer {
        let target = match spec.action {
            Action::To(who) | Action::Call(who, _) if self.actor(who).is_none() => return Answer::Done,
            Action::To(who) | Action::Call(who, _) => self.actor(who),
            Action::Run(_) => None,
        };
        let source = spec.source.map(|who| self.pick(who));
        let owner = spec.owner.map(|who| self.pick(who)).or(self.acting()).or(source);
        let role = Role::Wire(Wire { spec: spec.clone(), source, target });
        let life = if self.all_exist([source, target]) { Life::Alive } else { Life::Gone };
        self.add(Listener { life, priority: Some(spec.priority), ..Listener::new(role, owner, [spec.kind].into()) })
    }

    pub fn tap(&mut self, categories: Categories, script: Script) -> Answer {
        let kinds = Kind::ALL.into_iter().filter(|&kind| categories.hold(kind)).collect();
        self.add(Listener::new(Role::Tap(script), self.acting(), kinds))
    }

    /// Whether a listener's source, if it is a wire that has one, sent this.
    pub fn accepts_sender(&self, listener: Number, letter: &Letter) -> bool {
        let Role::Wire(Wire { source: Some(source), .. }) = self.listeners[listener].role else { return true };
        self.is_broadcast_by(letter, source) && (self.exists(source) || !letter.posthumous)
    }

    fn is_broadcast_by(&self, letter: &Letter, source: Number) -> bool {
        letter.target.is_none() && letter.sender.is_some_and(|sender| self.is_within(sender, source))
    }

    /// Says whether it acted.
    pub fn run_wire(&mut self, number: Number, wire: &Wire) -> Unwinds<bool> {
        let Letter { kind, mut body, .. } = self.letter_in_hand();
        let passed = wire.spec.stages.iter().inspect(|&stage| self.count(stage)).all(|stage| match stage {
            Stage::Map => {
                body = self.interpreter.map(body);
                true
            }
            Stage::Filter => self.interpreter.filter(body),
        });
        let acts = passed && wire.target.is_none_or(|target| self.is_enabled(target));
        let owner = self.listeners[number].owner;
        let mut result = Ok(());
        if acts {
            self.count(&wire.spec.action);
            if wire.spec.once {
                self.remove(number);
            }
            result = match (wire.spec.action, wire.target) {
                (Action::To(_), Some(target)) => self.handle(target, Kind::Hit, body),
                (Action::Call(_, script), target) => {
                    self.act(target, true, |it| it.perform(Code::Action(body), script))
                }
                (Action::Run(script), _) => self.act(owner, false, |it| it.perform(Code::Action(body), script)),
                (Action::To(_), None) => unreachable!("it was given a target"),
            };
        }
        let mut blamed = wire.target.unwrap_or(number);
        if let (Ok(()), Some(script)) = (&result, wire.spec.post) {
            let owner = self.listeners[number].owner;
            result = self.act(owner, false, |this| this.perform(Code::Post { acted: acts }, script));
            blamed = number;
        }
        self.catch(result, Some(blamed), kind.name()).map(|()| acts)
    }

    /// A wire ends at once with its target, and with its owner if it has no source.
    pub fn end_wires_of_the_dead(&mut self) {
        self.end_wires_where(|this, wire, owner| {
            !this.all_exist([wire.target]) || (!this.all_exist([owner]) && wire.source.is_none())
        });
    }

    /// A wire that has lost its owner but not its source hears nothing, and ends after the message.
    pub fn is_orphan(&self, number: Number) -> bool {
        let Listener { role: Role::Wire(wire), owner, .. } = &self.listeners[number] else { return false };
        !self.all_exist([*owner]) && self.all_exist([wire.source])
    }

    /// A wire ends with its source, once that has nothing left on its way.
    pub fn end_idle_wires(&mut self) {
        self.end_wires_where(|this, wire, _| {
            let Some(source) = wire.source.filter(|&source| !this.exists(source)) else { return false };
            !this.queue.iter().any(|it| this.is_broadcast_by(&it.letter, source) && !it.letter.posthumous)
        });
    }

    fn end_wires_where(&mut self, ends: impl Fn(&Self, &Wire, Option<Number>) -> bool) {
        for number in 0..self.listeners.len() {
            let Listener { role: Role::Wire(wire), life: Life::Alive, owner, .. } = &self.listeners[number] else {
                continue;
            };
            if ends(self, wire, *owner) {
                self.listeners[number].life = Life::Removed;
            }
        }
    }
}
