//! Listeners, from registration to removal.

use std::collections::{BTreeSet, VecDeque};

use super::Model;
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
    /// Orders the parts of one owner.
    pub adopted: usize,
    /// The broadcasts that it listens to.
    pub kinds: BTreeSet<Kind>,
    pub priority: Option<i32>,
    pub switched_on: bool,
    pub key: Option<&'static str>,
    pub clock: Option<usize>,
}

#[derive(Clone)]
pub enum Role {
    Actor(Species, Script),
    Group,
    Wire(Wire),
    Tap(Script),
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
            adopted: 0,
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

    pub fn vanish(&mut self) {
        self.life = Life::Gone;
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
                match species.map(|species| handled(species, categories)) {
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
            ListenerCall::Remove(who) => Answer::Bool(self.remove(self.pick(who))),
        }
    }

    fn register(&mut self, owner: Option<Number>, species: Species, categories: Categories, script: Script) -> Answer {
        let Some(kinds) = handled(species, categories) else { return Answer::Error("no handler") };
        self.add(Listener::new(Role::Actor(species, script), owner, kinds))
    }

    /// Whatever is made for a removed owner has already ended.
    pub fn add(&mut self, mut listener: Listener) -> Answer {
        if !self.all_exist([listener.owner]) {
            listener.vanish();
        }
        self.adoptions += 1;
        self.listeners.push(Listener { adopted: self.adoptions, ..listener });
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

    /// Ends a listener with all that it owns, and the wires that name any of those.
    pub fn remove(&mut self, root: Number) -> bool {
        if !self.exists(root) {
            return false;
        }
        let mut doomed = VecDeque::from([root]);
        while let Some(number) = doomed.pop_front() {
            // It keeps what it inherited, whatever its owners do from now on.
            let (switched_on, clock) = (self.is_switched_on(number), Some(self.clock_of(Some(number))));
            let listener = &mut self.listeners[number];
            (listener.life, listener.switched_on, listener.clock) = (Life::Removed, switched_on, clock);
            self.end_orphaned_tasks();

            let mut parts: Vec<_> = self.living().filter(|&it| self.listeners[it].owner == Some(number)).collect();
            parts.retain(|&part| !matches!(self.listeners[part].role, Role::Wire(_)));
            parts.sort_by_key(|&part| self.listeners[part].adopted);
            doomed.extend(parts);
        }
        self.end_wires_of_the_dead();
        self.end_orphaned_timers();
        true
    }

    /// What is done between any two messages.
    pub fn tidy(&mut self) {
        loop {
            self.tell_joiners();
            let orphan = self.living().find(|&it| self.is_orphan(it));
            let Some(listener) = orphan.or_else(|| self.dropped_guards.pop_front()) else { return };
            self.remove(listener);
        }
    }

    /// What is done once the follow-ups are.
    pub fn bury(&mut self) {
        self.end_idle_wires();
        self.listeners.iter_mut().filter(|it| it.life == Life::Removed).for_each(Listener::vanish);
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

/// What a species handles in these categories, unless one of them holds nothing that it handles.
fn handled(species: Species, categories: Categories) -> Option<BTreeSet<Kind>> {
    let kinds = Kind::ALL.into_iter().filter(|&kind| species.handler(kind).is_some() && categories.hold(kind));
    let kinds: BTreeSet<_> = kinds.collect();
    categories.prefixes().iter().all(|&path| kinds.iter().any(|kind| kind.name().starts_with(path))).then_some(kinds)
}
