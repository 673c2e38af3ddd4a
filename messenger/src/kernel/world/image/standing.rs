//! Whether each thing in a messenger is saved, transient or undeclared.

use std::iter;

use crate::kernel::raw::KindOf;
use crate::kernel::state::World;
use crate::kernel::world::Persistence;
use crate::kernel::world::stand_ins;
use crate::kernel::world::{Awaited, Flags, Interest, Role, Terms};
use crate::model::address::{Address, Marks};
use crate::model::index::{BindingId, RouteId, Slot, TimerSlot};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Saved,
    Transient,
    Undeclared(Stray),
}

/// Something that is neither saved nor transient.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stray {
    Node(Slot),
    Message(RouteId),
}

impl World {
    /// The node must be live.
    pub(crate) fn standing_of_node(&self, slot: Slot) -> Standing {
        let (nodes, flags) = (&self.nodes, self.nodes.flags(slot));
        let is_saved = match nodes.role(slot) {
            _ if flags.contains(Flags::TRANSIENT) => return Standing::Transient,
            Role::Listener => match self.registry().listener_type(nodes.kind(slot)).persistence {
                Persistence::Saved => true,
                Persistence::Group => {
                    flags.contains(Flags::HAD_OTHER_PART) || !flags.contains(Flags::HAD_TRANSIENT_PART)
                }
                Persistence::Transient | Persistence::Undeclared => false,
            },
            // A file's wires belong to a group, and it is that group's owner that says what they are for.
            Role::Wire => self.wires().body(slot).is_some_and(|wire| {
                wire.recipe().is_some() && (wire.line().is_some() || nodes.lineage(slot).nth(2).is_some())
            }),
            Role::Task => self.tasks.body(slot).is_some_and(|task| task.is_recorded()),
            Role::Tap | Role::Observer => return Standing::Transient,
        };
        if is_saved { Standing::Saved } else { Standing::Undeclared(Stray::Node(slot)) }
    }

    pub(crate) fn standing_of_timer(&self, timer: TimerSlot) -> Standing {
        self.standing_of_terms(self.timers().terms(timer))
    }

    #[inline(always)]
    pub(super) fn standing_of_terms(&self, terms: &Terms) -> Standing {
        let is_transient = |slot: Option<Slot>| slot.is_some_and(|slot| self.nodes.is_transient(slot));
        let Some(route) = terms.route else {
            return if is_transient(terms.owner) { Standing::Transient } else { Standing::Saved };
        };
        if is_transient(terms.target) {
            return Standing::Transient;
        }
        let only_shows = terms.owner != terms.target && is_transient(terms.owner)
            || self.clocks().is_transient(&self.nodes, terms.clock);
        match self.standing_of_message(route) {
            Standing::Saved if only_shows && (terms.target.is_some() || self.is_heard_by_the_game(route)) => {
                Standing::Saved
            }
            _ if only_shows => Standing::Transient,
            standing => standing,
        }
    }

    pub(crate) fn standing_of_queued(&self, address: Address) -> Standing {
        let nodes = &self.nodes;
        let is_lost =
            address.marks.contains(Marks::UNDELIVERABLE) || address.target.is_some_and(|it| nodes.has_ended(it));
        match address.route.map(|route| self.standing_of_message(route)) {
            _ if address.target.is_some_and(|target| nodes.is_transient(target)) => Standing::Transient,
            // Nobody will hear it, so it needs no declaring.
            Some(Standing::Undeclared(_)) if is_lost => Standing::Transient,
            standing => standing.unwrap_or(Standing::Transient),
        }
    }

    #[inline]
    pub(crate) fn standing_of_message(&self, route: RouteId) -> Standing {
        match &self.registry().message(route).info.options {
            options if options.save => Standing::Saved,
            options if options.transient => Standing::Transient,
            _ => Standing::Undeclared(Stray::Message(route)),
        }
    }

    /// Whether a listener, a wire or a task that is not transient has asked for a broadcast.
    pub(crate) fn is_heard_by_the_game(&self, route: RouteId) -> bool {
        self.is_taken_by_the_game(route, |slot, binding| self.routing.interest(slot, binding) == Interest::Listening)
    }

    /// An `Added` or a `Removed` that is sent only because something transient watches must not reach a part of the
    /// game that begins to watch before it arrives.
    pub(in crate::kernel::world) fn marks_for_notice(&self, about: Slot, route: RouteId) -> Marks {
        let persistence = self.registry().listener_type(self.nodes.kind(about)).persistence;
        let is_saved = matches!(persistence, Persistence::Saved | Persistence::Group);
        if is_saved && !self.is_heard_by_the_game(route) { Marks::TO_TRANSIENT } else { Marks::empty() }
    }

    /// Whether any such would take a message that is sent to it.
    pub(crate) fn is_handled_by_the_game(&self, route: RouteId) -> bool {
        self.is_taken_by_the_game(route, |_, _| true)
    }

    fn is_taken_by_the_game(&self, route: RouteId, takes: impl Fn(Slot, BindingId) -> bool) -> bool {
        let (nodes, tasks) = (&self.nodes, &self.tasks);
        let is_taken_by = |(kind, binding)| {
            self.registry().listener_type(kind).persistence != Persistence::Transient
                && nodes.of_kind(kind).any(|slot| !nodes.is_transient(slot) && takes(slot, binding))
        };
        let is_wired = |wire| !nodes.is_transient(wire) && self.wires().ends(wire).is_some_and(|it| it.route == route);
        let mut unsourced =
            iter::successors(self.wires().first_hearing(route, None), |&it| self.wires().next_hearing(it));
        self.registry()
            .kinds()
            .filter_map(|kind| Some((kind, self.registry().find_binding(kind, route)?)))
            .any(is_taken_by)
            || tasks.waits_for(Awaited::Message(route)).any(|wait| !nodes.is_transient(tasks.wait(wait).task))
            || unsourced.any(|wire| !nodes.is_transient(wire))
            || self.routing.plans.has_sourced_wires(route)
                && nodes.of_kind(KindOf::<stand_ins::Wire>::new().get()).any(is_wired)
    }

    /// Every undeclared thing, some of them many times.
    pub(crate) fn strays(&self) -> Vec<Stray> {
        let nodes = &self.nodes;
        let unchecked: Vec<_> = match nodes.changed() {
            Some(changed) => changed.into_iter().filter_map(|id| nodes.live(id)).collect(),
            None => nodes.all().filter(|&slot| !nodes.has_ended(slot)).collect(),
        };
        let (is_undeclared, mut declared) =
            (|it| matches!(self.standing_of_message(it), Standing::Undeclared(_)), None);
        // Neighbours mostly have one type.
        let may_stray = |&(_, _, terms): &(_, _, &Terms)| {
            let may_stray = terms.route != declared && terms.route.is_some_and(is_undeclared);
            declared = if may_stray { declared } else { terms.route.or(declared) };
            may_stray
        };
        let timers: Vec<_> = self.timers().iter().filter(may_stray).map(|(timer, ..)| timer).collect();
        let standings = (unchecked.into_iter().map(|slot| self.standing_of_node(slot)))
            .chain(timers.into_iter().map(|timer| self.standing_of_timer(timer)))
            .chain(self.queue.iter().map(|(address, ..)| self.standing_of_queued(address)))
            .chain(self.sticky().iter().map(|kept| self.standing_of_message(kept.route)));
        standings.filter_map(|it| if let Standing::Undeclared(stray) = it { Some(stray) } else { None }).collect()
    }
}
