//! Listeners, and the calls on them.

use std::collections::BTreeSet;

use super::Model;
use super::frames::CallNumber;
use super::wires::Wire;
use crate::cast::{Categories, Kind, Species};
use crate::log::{Answer, Number};
use crate::program::{ListenerCall, Script, Who};

pub struct Listener {
    pub role: Role,
    pub life: Life,
    /// Its value has been taken out.
    pub taken: bool,
    pub owner: Option<Number>,
    pub removed_by: Option<CallNumber>,
    /// Its place among all listeners and tasks.
    pub born: usize,
    /// How many messages an actor has handled.
    pub handled: u32,
    /// Whether a tap's closure is running, or a wire's action.
    pub is_running: bool,
    /// Whether a wire's `post` is.
    pub is_posting: bool,
    /// The broadcasts that it listens to.
    pub kinds: BTreeSet<Kind>,
    pub priority: Option<i32>,
    pub switched_on: bool,
    pub key: Option<&'static str>,
    /// What `set_clock` gave it.
    pub clock: Option<usize>,
}

#[derive(Clone)]
pub enum Role {
    Actor(Species, Script),
    Group,
    Wire(Wire),
    Tap(Script),
    Observer(Script),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Life {
    Alive,
    /// Readable until the follow-ups are done.
    Removed,
    Gone,
}

impl Listener {
    pub fn new(role: Role, owner: Option<Number>, kinds: BTreeSet<Kind>) -> Self {
        Self {
            role,
            life: Life::Alive,
            taken: false,
            removed_by: None,
            born: 0,
            handled: 0,
            is_running: false,
            is_posting: false,
            owner,
            kinds,
            priority: None,
            switched_on: true,
            key: None,
            clock: None,
        }
    }

    pub fn stale() -> Self {
        Self { life: Life::Gone, ..Self::new(Role::Group, None, BTreeSet::new()) }
    }

    pub fn species(&self) -> Option<Species> {
        if let Role::Actor(species, _) = self.role { Some(species) } else { None }
    }
}

impl Model {
    pub fn listener_call(&mut self, call: &ListenerCall) -> Answer {
        self.count_call(call);
        match *call {
            ListenerCall::Register(species, categories, script) => self.register(None, species, categories, script),
            ListenerCall::RegisterIn(owner, species, categories, script) => {
                self.register(Some(self.pick(owner)), species, categories, script)
            }
            ListenerCall::Group => self.add(Listener::new(Role::Group, None, BTreeSet::new())),
            ListenerCall::Listen(who, categories) => {
                let species = self.listeners[self.pick(who)].species().filter(|_| self.exists(self.pick(who)));
                match species.map(|species| species.handled(categories)) {
                    Some(None) => Answer::Error("no handler"),
                    added => self.change_kinds(who, |kinds| kinds.extend(added.flatten().unwrap_or_default())),
                }
            }
            ListenerCall::Unlisten(who, categories) => {
                self.change_kinds(who, |kinds| kinds.retain(|&kind| !categories.hold(kind)))
            }
            ListenerCall::Subscribe(who, kind) => match self.listeners[self.pick(who)].species() {
                Some(Species::Orc) => self.change_kinds(who, |kinds| _ = kinds.insert(kind)),
                _ => Answer::Done,
            },
            ListenerCall::Unsubscribe(who, kind) => self.change_kinds(who, |kinds| _ = kinds.remove(&kind)),
            ListenerCall::SetPriority(who, priority) => self.change(who, |it| it.priority = Some(priority)),
            ListenerCall::SetEnabled(who, enabled) => self.change(who, |it| it.switched_on = enabled),
            ListenerCall::SetOwner(who, owner) => self.set_owner(self.pick(who), self.pick(owner)),
            ListenerCall::SetKey(who, key) => self.set_key(self.pick(who), key),
            ListenerCall::Remove(who) => Answer::Bool(self.remove(self.pick(who), self.current_call())),
        }
    }

    fn register(&mut self, owner: Option<Number>, species: Species, categories: Categories, script: Script) -> Answer {
        let Some(kinds) = species.handled(categories) else { return Answer::Error("no handler") };
        self.add(Listener::new(Role::Actor(species, script), owner, kinds))
    }

    /// Whatever is made for a removed owner has already ended.
    pub fn add(&mut self, mut listener: Listener) -> Answer {
        if !self.all_exist([listener.owner]) {
            listener.life = Life::Gone;
        }
        self.births += 1;
        self.listeners.push(Listener { born: self.births, ..listener });
        if self.exists(self.listeners.len() - 1) {
            self.announce(Kind::Added, self.listeners.len() - 1);
        }
        Answer::Done
    }

    pub fn change(&mut self, who: Who, change: impl FnOnce(&mut Listener)) -> Answer {
        let number = self.pick(who);
        if self.exists(number) {
            change(&mut self.listeners[number]);
        }
        Answer::Done
    }

    fn change_kinds(&mut self, who: Who, change: impl FnOnce(&mut BTreeSet<Kind>)) -> Answer {
        let Some(actor) = self.actor(who) else { return Answer::Done };
        let before = self.listeners[actor].kinds.clone();
        self.change(who, |listener| change(&mut listener.kinds));
        Answer::Bool(self.listeners[actor].kinds != before)
    }

    pub fn actor(&self, who: Who) -> Option<Number> {
        Some(self.pick(who)).filter(|&number| self.listeners[number].species().is_some())
    }

    pub fn exists(&self, listener: Number) -> bool {
        self.listeners[listener].life == Life::Alive
    }

    pub fn all_exist<const N: usize>(&self, named: [Option<Number>; N]) -> bool {
        named.into_iter().flatten().all(|listener| self.exists(listener))
    }

    pub fn living(&self) -> impl Iterator<Item = Number> {
        (0..self.listeners.len()).filter(|&listener| self.exists(listener))
    }
}
