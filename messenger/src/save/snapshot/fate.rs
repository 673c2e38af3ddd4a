//! Which of the things that wait are saved, which are transient, and which have not been declared either.

use super::paths::SnapshotPaths;
use crate::kernel::image::{Standing, Stray};
use crate::kernel::{ClockKind, Role};
use crate::model::address::{Address, Marks};
use crate::model::index::{ClockSlot, Slot, TimerSlot};
use crate::model::message::{AnyMessage, MessageInfo, MessageType};
use crate::save::strays::undeclared;
use crate::save::undeclared::Undeclared;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Saved,
    Transient,
    Undeclared,
    /// Its target is gone.
    Undeliverable,
}

impl Fate {
    pub(super) fn of_type(message: &MessageInfo) -> Self {
        match message.options {
            options if options.save => Self::Saved,
            options if options.transient => Self::Transient,
            _ => Self::Undeclared,
        }
    }
}

/// What waits in a whole messenger, or in one object.
impl<'a> SnapshotPaths<'a> {
    /// The timers that send messages, in the order first scheduled.
    pub(super) fn timers(&self) -> Vec<(TimerSlot, &'a dyn AnyMessage, Fate)> {
        let timers = self.kernel.timers();
        let mut slots: Vec<_> = match self.object() {
            Some(_) => self.nodes().into_iter().flat_map(|node| timers.tied_to(node)).collect(),
            None => timers.all().collect(),
        };
        slots.sort_unstable_by_key(|&slot| timers.id(slot));
        slots.dedup();
        let judged = |slot| {
            let (terms, message) = (timers.terms(slot), timers.value(slot)?.message());
            let fate = match self.fate(message.message_type(), terms.target) {
                _ if terms.owner.into_iter().chain(terms.target).any(|it| self.is_gone(it)) => return None,
                Fate::Saved if terms.target.is_some() => Fate::Saved,
                _ if self.is_transient(terms.owner) => Fate::Transient,
                fate => fate,
            };
            Some((slot, message, fate))
        };
        slots.into_iter().filter_map(judged).collect()
    }

    /// Gives `None` for a message that is not the object's.
    pub(super) fn fate_in_queue(&self, address: Address) -> Option<Fate> {
        if self.object().is_some() && !address.target.is_some_and(|target| self.is_inside(target)) {
            return None;
        }
        let is_lost = address.marks.contains(Marks::UNDELIVERABLE) || address.target.is_some_and(|it| self.is_gone(it));
        let message = self.kernel.registry().message(address.route?);
        Some(if is_lost { Fate::Undeliverable } else { self.fate(message, address.target) })
    }

    fn fate(&self, message: MessageType, target: Option<Slot>) -> Fate {
        if self.is_transient(target) { Fate::Transient } else { Fate::of_type(message.info) }
    }

    pub(super) fn is_transient(&self, node: Option<Slot>) -> bool {
        node.is_some_and(|node| self.kernel.nodes().is_transient(node))
    }

    /// Those with this fate, oldest first.
    pub(super) fn tasks(&self, fate: Fate) -> Vec<Slot> {
        let (nodes, mut tasks) = (self.kernel.nodes(), self.nodes());
        let fate_of = |task| match self.kernel.world().standing_of_node(task) {
            Standing::Saved => Fate::Saved,
            Standing::Transient => Fate::Transient,
            Standing::Undeclared(_) => Fate::Undeclared,
        };
        tasks.retain(|&node| nodes.role(node) == Role::Task && fate_of(node) == fate);
        tasks.sort_unstable_by_key(|&task| nodes.stamp(task));
        tasks
    }

    /// The clocks whose state a snapshot holds.
    pub(super) fn held_clocks(&self) -> Vec<ClockSlot> {
        let clocks = self.kernel.clocks();
        let mut held = match self.object() {
            Some(_) => self.nodes().into_iter().filter_map(|node| clocks.own(node)).collect(),
            None => clocks.in_order(),
        };
        held.retain(|&clock| self.holds_clock(clock));
        held
    }

    pub(super) fn holds_clock(&self, clock: ClockSlot) -> bool {
        let is_here = match *self.kernel.clocks().kind(clock) {
            ClockKind::Own(listener) => {
                !self.is_gone(listener) && (self.object().is_none() || self.is_inside(listener))
            }
            _ => self.object().is_none(),
        };
        is_here && !self.kernel.clocks().is_transient(self.kernel.nodes(), clock)
    }

    /// The messages that a panic has left on their way.
    pub(super) fn interrupted(&self) -> impl Iterator<Item = (MessageType, Fate)> {
        let is_here = |target: Option<Slot>| self.object().is_none() || target.is_some_and(|it| self.is_inside(it));
        let here = self.kernel.interrupted().filter(move |&(_, target)| is_here(target));
        here.map(|(message, target)| (message, self.fate(message, target)))
    }

    pub(super) fn is_interrupted(&self) -> bool {
        self.interrupted().any(|(_, fate)| fate != Fate::Transient)
    }

    pub(super) fn undeclared(&self) -> Option<Vec<Undeclared>> {
        let kernel = self.kernel;
        let timed = self.timers().into_iter().map(|(_, message, fate)| (message, fate));
        let queued = kernel.queue().iter().filter_map(|(at, _, message)| Some((message, self.fate_in_queue(at)?)));
        let kept = kernel.sticky().iter().filter(|_| self.object().is_none());
        let kept = kept.map(|kept| (&*kept.value, Fate::of_type(kept.value.message_type().info)));
        let messages = timed.chain(queued).chain(kept).filter(|&(_, fate)| fate == Fate::Undeclared);
        let messages = messages.map(|(message, _)| Stray::Message(message.message_type().route));
        let strays: Vec<_> = messages.chain(self.tasks(Fate::Undeclared).into_iter().map(Stray::Node)).collect();
        (!strays.is_empty()).then(|| undeclared(kernel, strays))
    }
}
