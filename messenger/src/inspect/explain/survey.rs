//! Working out an explanation. It reads what listeners have asked for, not the dispatch list, which may be behind.

use rustc_hash::FxHashMap;

use super::explanation::{Absence, AbsenceReason, Explanation, Hearer};
use super::pending::PendingTimer;
use crate::inspect::listener_name::{ListenerName, wire_ends};
use crate::kernel::handler::declared_handlers;
use crate::kernel::{Awaited, Interest};
use crate::kernel::{Flags, Kernel, Role};
use crate::model::index::{BindingId, Kind, Slot};
use crate::model::message::MessageType;
use crate::model::names::short_type_name;
use crate::model::rank::{Rank, Tier};

pub(super) fn explain(kernel: &Kernel, message: MessageType) -> Explanation {
    let mut survey = Survey { kernel, message, switches: FxHashMap::default() };
    let (nodes, route) = (kernel.nodes(), message.route);
    let (mut taps, mut hearers, mut absences) = (Vec::new(), Vec::new(), Vec::new());
    for slot in nodes.oldest_first() {
        let own_rank = |tier| Rank::new(tier, nodes.priority(slot).unwrap_or(0), 0, nodes.stamp(slot));
        let (rank, priority, deafness) = match nodes.role(slot) {
            Role::Listener => {
                let Some(binding) = kernel.registry().find_binding(nodes.kind(slot), route) else { continue };
                let priority = nodes.priority(slot).unwrap_or(kernel.registry().binding(binding).spec.priority);
                (kernel.routing().rank(kernel.nodes(), slot, binding), Some(priority), survey.deafness(slot, binding))
            }
            Role::Wire if kernel.wires().ends(slot).is_some_and(|ends| ends.route == route) => {
                let carved_out = nodes
                    .has(slot, Flags::UNLISTENED)
                    .then(|| AbsenceReason::CarvedOut { category: survey.category() });
                (kernel.rank_of_attached(slot, route), Some(nodes.priority(slot).unwrap_or(0)), carved_out)
            }
            Role::Task => {
                let tasks = kernel.tasks();
                let wait = tasks.waits_of(slot).find(|&wait| tasks.wait(wait).awaited == Awaited::Message(route));
                let Some(wait) = wait else { continue };
                (Rank::new(Tier::Tasks, 0, 0, tasks.wait_handle(wait).stamp), None, None)
            }
            Role::Tap if survey.is_covered_by(slot) => (own_rank(Tier::Taps), None, None),
            Role::Observer if survey.is_covered_by(slot) => (own_rank(Tier::Observers), None, None),
            Role::Wire | Role::Tap | Role::Observer => continue,
        };
        match [deafness, survey.disablement(slot)] {
            [None, None] if nodes.role(slot) == Role::Tap => taps.push((rank, slot)),
            [None, None] => hearers.push((rank, slot, priority)),
            reasons => absences.extend(reasons.into_iter().flatten().map(|reason| survey.absence(slot, reason))),
        }
    }
    taps.sort_unstable();
    hearers.sort_unstable();
    absences.extend(survey.types_without_listeners());
    let name = |slot| ListenerName::of(kernel.world(), slot);
    let hearer = |(_, slot, priority)| Hearer {
        listener: name(slot),
        priority,
        only_from: wire_ends(kernel.world(), slot)[0].map(name),
    };
    Explanation {
        message: message.info.stable_name(),
        taps: taps.into_iter().map(|(_, tap)| name(tap)).collect(),
        hearers: hearers.into_iter().map(hearer).collect(),
        absences,
        timers: PendingTimer::all(kernel, message),
    }
}

struct Survey<'a> {
    kernel: &'a Kernel,
    message: MessageType,
    /// The nearest disabled owner of listeners that are asleep, so that no chain of owners is walked twice.
    switches: FxHashMap<Slot, Slot>,
}

impl Survey<'_> {
    fn category(&self) -> &'static str {
        (self.message.info.category)().type_name
    }

    fn is_covered_by(&self, tap: Slot) -> bool {
        self.kernel.taps().rules(tap).is_some_and(|rules| rules.covers((self.message.info.category)()))
    }

    fn absence(&self, slot: Slot, reason: AbsenceReason) -> Absence {
        let listener = ListenerName::of(self.kernel.world(), slot);
        Absence { type_name: listener.type_name.clone(), listener: Some(listener), reason }
    }

    /// Why a listener does not listen, unless it does.
    fn deafness(&self, slot: Slot, binding: BindingId) -> Option<AbsenceReason> {
        let category = self.category();
        match (self.kernel.routing().interest(slot, binding), self.kernel.registry().binding(binding).is_registered) {
            (Interest::Listening, _) => None,
            (Interest::CarvedOut, _) => Some(AbsenceReason::CarvedOut { category }),
            (Interest::None, true) => Some(AbsenceReason::NotListening { category }),
            (Interest::None, _) => Some(AbsenceReason::NotSubscribed),
        }
    }

    /// Who has switched off a listener or, if it is a wire, its target.
    fn disablement(&mut self, slot: Slot) -> Option<AbsenceReason> {
        let kernel = self.kernel;
        let is_asleep = |&slot: &Slot| kernel.nodes().has(slot, Flags::DISABLED);
        let sleeper = Some(slot).filter(is_asleep).or_else(|| wire_ends(kernel.world(), slot)[1].filter(is_asleep))?;
        let mut walked = Vec::new();
        let switch = kernel.nodes().lineage(sleeper).find_map(|owner| {
            walked.push(owner);
            if kernel.nodes().has(owner, Flags::OFF) { Some(owner) } else { self.switches.get(&owner).copied() }
        });
        // A wire that lingers for its dead source is left as it was, whatever became of its owners.
        let switch = switch.unwrap_or(sleeper);
        self.switches.extend(walked.into_iter().map(|part| (part, switch)));
        Some(AbsenceReason::Disabled { by: ListenerName::of(kernel.world(), switch) })
    }

    fn types_without_listeners(&self) -> Vec<Absence> {
        let handlers = declared_handlers().values().flatten().filter(|it| it.message.route == self.message.route);
        let mut unused: Vec<_> = handlers
            .map(|it| (short_type_name(it.listener_name), it.listener_name, Kind::of(it.listener())))
            .filter(|&(.., kind)| self.kernel.nodes().of_kind(kind).next().is_none())
            .map(|(type_name, full_name, kind)| (type_name, full_name, self.kernel.registry().knows_kind(kind)))
            .collect();
        unused.sort_unstable();
        let absence = |(type_name, _, is_known)| {
            let reason = if is_known { AbsenceReason::NoneLeft } else { AbsenceReason::NeverRegistered };
            Absence { type_name, listener: None, reason }
        };
        unused.into_iter().map(absence).collect()
    }
}
