//! How clocks stand towards listeners and messages.

use crate::kernel::pending::Sent;
use crate::kernel::state::World;
use crate::kernel::world::{ClockKind, Clocks, Nodes};
use crate::model::index::{ClockSlot, Slot};
use crate::model::time::Nanos;

impl World {
    /// On the main clock.
    #[inline]
    pub(crate) fn time_of(&self, sent: Sent) -> Nanos {
        let now = self.time.main_now();
        match sent {
            Sent::Now => now,
            Sent::Queued => self.queue.last_sent_at().min(now),
            Sent::At(time) => time.min(now),
        }
    }
}

impl Clocks {
    #[inline]
    pub(crate) fn is_transient(&self, nodes: &Nodes, clock: ClockSlot) -> bool {
        clock != ClockSlot::MAIN
            && match *self.kind(clock) {
                ClockKind::Main => false,
                ClockKind::Named { is_transient, .. } => is_transient,
                ClockKind::Own(listener) => nodes.is_transient(listener),
            }
    }

    /// The clock of a timer that names none.
    #[inline]
    pub(crate) fn default_for(&self, nodes: &Nodes, owner: Option<Slot>, target: Option<Slot>) -> ClockSlot {
        let [owners, targets] = [owner, target].map(|slot| slot.map(|slot| nodes.clock(slot)));
        let is_own = |&clock: &ClockSlot| clock != ClockSlot::MAIN && matches!(self.kind(clock), ClockKind::Own(_));
        owners.filter(is_own).or(targets).or(owners).unwrap_or_default()
    }

    /// Whether giving `clock` to a listener would nest its own clock, or that of one of its parts, in itself.
    pub(in crate::kernel::world) fn is_cycle(&self, nodes: &Nodes, slot: Slot, clock: ClockSlot) -> bool {
        // What has ended keeps the clock that it had.
        let decides = |&it: &Slot| it == slot || nodes.assigned_clock(it).is_some() || nodes.has_ended(it);
        let follows = |holder| nodes.lineage(holder).find(decides) == Some(slot);
        self.lineage(clock).any(|it| matches!(*self.kind(it), ClockKind::Own(holder) if follows(holder)))
    }
}
