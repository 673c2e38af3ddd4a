//! Working out an explanation. It reads what listeners have asked for, not the roster, which may be behind.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::explanation::{Absence, AbsenceReason, Explanation, Hearer};
use crate::handler::declared_handlers;
use crate::index::{BindingId, Index, Kind, Slot};
use crate::inspect::listener_name::Namer;
use crate::message::MessageType;
use crate::names::short_type_name;
use crate::raw::Flags;
use crate::state::State;
use crate::store::routes::{Interest, Role};

pub(super) fn explain(state: &State, message: MessageType) -> Explanation {
    let mut survey = Survey { state, message, namer: Namer::default(), switches: FxHashMap::default() };
    let mut listeners: Vec<_> = state.arena.living().collect();
    listeners.sort_unstable_by_key(|&slot| state.arena.id(slot));
    let (mut taps, mut guests, mut absences) = (Vec::new(), Vec::new(), Vec::new());
    for slot in listeners {
        let id = state.arena.id(slot);
        let binding = state.binding(id.kind, message.route);
        let taps_it = state.taps.get(&id).is_some_and(|rules| rules.covers((message.info.category)()));
        if binding.is_none() && !taps_it {
            continue;
        }
        let reasons = [binding.and_then(|binding| survey.deafness(slot, binding)), survey.disablement(slot)];
        match (&reasons, binding) {
            ([None, None], Some(binding)) => guests.push(state.guest(slot, binding)),
            ([None, None], None) => taps.push(slot),
            _ => absences.extend(reasons.into_iter().flatten().map(|reason| survey.absence(slot, reason))),
        }
    }
    taps.sort_by_key(|&tap| Reverse(state.own_priority(tap).unwrap_or(0)));
    guests.sort_unstable();
    absences.extend(survey.types_without_listeners());
    Explanation {
        message: message.info.stable_name(),
        taps: taps.into_iter().map(|tap| survey.namer.name(state, tap)).collect(),
        hearers: guests.into_iter().map(|guest| survey.hearer(guest.slot, guest.binding)).collect(),
        absences,
    }
}

struct Survey<'a> {
    state: &'a State,
    message: MessageType,
    namer: Namer,
    /// The nearest disabled owner of listeners that are asleep, so that no chain of owners is walked twice.
    switches: FxHashMap<Slot, Slot>,
}

impl Survey<'_> {
    fn hearer(&self, slot: Slot, binding: BindingId) -> Hearer {
        let (state, binding) = (self.state, &self.state.bindings[binding.position()]);
        Hearer {
            listener: self.namer.name(state, slot),
            priority: (binding.role != Role::Waiter).then(|| state.own_priority(slot).unwrap_or(binding.priority)),
            only_from: state.wire_sources.head(slot).map(|source| self.namer.name(state, source)),
        }
    }

    fn absence(&self, slot: Slot, reason: AbsenceReason) -> Absence {
        let listener = self.namer.name(self.state, slot);
        Absence { type_name: listener.type_name.clone(), listener: Some(listener), reason }
    }

    /// Why a listener does not listen, unless it does.
    fn deafness(&self, slot: Slot, binding: BindingId) -> Option<AbsenceReason> {
        let binding = &self.state.bindings[binding.position()];
        let category = (self.message.info.category)().type_name;
        match (binding.interests.get(self.state.arena.berth(slot)), binding.role) {
            (Interest::Listening, _) => None,
            (Interest::CarvedOut, _) => Some(AbsenceReason::CarvedOut { category }),
            (Interest::None, Role::Registered) => Some(AbsenceReason::NotListening { category }),
            (Interest::None, _) => Some(AbsenceReason::NotSubscribed),
        }
    }

    /// Who has switched off a listener or, if it is a wire, its target.
    fn disablement(&mut self, slot: Slot) -> Option<AbsenceReason> {
        let state = self.state;
        let is_asleep = |&slot: &Slot| state.arena.has(slot, Flags::ASLEEP);
        let sleeper = Some(slot).filter(is_asleep).or_else(|| state.wire_targets.head(slot).filter(is_asleep))?;
        let mut walked = Vec::new();
        let switch = state.owners.lineage(sleeper).find_map(|owner| {
            walked.push(owner);
            if state.arena.has(owner, Flags::OFF) { Some(owner) } else { self.switches.get(&owner).copied() }
        });
        // A wire that lingers for its dead source is left as it was, whatever became of its owners.
        let switch = switch.unwrap_or(sleeper);
        self.switches.extend(walked.into_iter().map(|part| (part, switch)));
        Some(AbsenceReason::Disabled { by: self.namer.name(state, switch) })
    }

    fn types_without_listeners(&self) -> Vec<Absence> {
        let handlers = declared_handlers().values().flatten().filter(|it| it.message.route == self.message.route);
        let mut unused: Vec<_> = handlers
            .map(|it| (short_type_name(it.listener_name), it.listener_name, Kind::of(it.caller.listener())))
            .filter(|&(.., kind)| self.state.by_kind.first(kind).is_none())
            .map(|(type_name, full_name, kind)| (type_name, full_name, self.state.kinds.find(kind).is_some()))
            .collect();
        unused.sort_unstable();
        let absence = |(type_name, _, is_known)| {
            let reason = if is_known { AbsenceReason::NoneLeft } else { AbsenceReason::NeverRegistered };
            Absence { type_name, listener: None, reason }
        };
        unused.into_iter().map(absence).collect()
    }
}
