//! Keeping transient time still while a frame is played again.

use super::records::Numbering;
use super::standing::Standing;
use crate::kernel::Kernel;
use crate::model::id::{ClockId, TimerId};

/// What [`Kernel::freeze`] has stopped.
#[derive(Default)]
pub(crate) struct Frozen {
    timers: Vec<TimerId>,
    clocks: Vec<ClockId>,
}

impl Kernel {
    /// Stops the transient timers, sleeps and clocks that were made before `since`.
    pub(crate) fn freeze(&mut self, since: Numbering) -> Frozen {
        let (timers, clocks) = (self.timers(), self.clocks());
        let transient_timers = timers.all().filter(|&timer| self.standing_of_timer(timer) == Standing::Transient);
        let transient_clocks = clocks.in_order().into_iter().filter(|&clock| self.is_transient_clock(clock));
        let frozen = Frozen {
            timers: transient_timers.map(|it| timers.id(it)).filter(|id| !since.timers.is_before(id.0.stamp)).collect(),
            clocks: transient_clocks.map(|it| clocks.id(it)).filter(|id| !since.clocks.is_before(id.stamp)).collect(),
        };
        self.set_frozen(&frozen, true);
        frozen
    }

    pub(crate) fn thaw(&mut self, frozen: &Frozen) {
        self.set_frozen(frozen, false);
    }

    fn set_frozen(&mut self, frozen: &Frozen, is_frozen: bool) {
        for &timer in &frozen.timers {
            self.timers().find(timer).into_iter().for_each(|slot| self.world.time.set_frozen(slot, is_frozen));
        }
        frozen.clocks.iter().for_each(|&clock| self.clock_mut(clock).set_frozen(is_frozen));
    }
}
