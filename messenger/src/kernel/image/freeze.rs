//! Keeping transient time still while a frame is played again.

use super::standing::Standing;
use crate::kernel::Kernel;
use crate::model::id::{ClockId, TimerId};
use crate::model::stamp::Progress;

/// What [`Kernel::freeze`] has paused.
#[derive(Default)]
pub(crate) struct Frozen {
    timers: Vec<TimerId>,
    clocks: Vec<ClockId>,
}

impl Kernel {
    /// Pauses the transient timers and sleeps that were made before `since`, and the named transient clocks.
    pub(crate) fn freeze(&mut self, since: Progress) -> Frozen {
        let (timers, clocks) = (self.timers(), self.clocks());
        let is_old = |&timer: &_| !since.is_before(timers.id(timer).0.stamp) && !timers.is_paused(timer);
        let old = timers.all().filter(|&timer| self.standing_of_timer(timer) == Standing::Transient).filter(is_old);
        let named =
            clocks.all_named().filter(|&it| self.is_transient_clock(it) && !clocks.get(Some(it)).state().paused);
        let frozen =
            Frozen { timers: old.map(|it| timers.id(it)).collect(), clocks: named.map(|it| clocks.id(it)).collect() };
        self.set_frozen(&frozen, true);
        frozen
    }

    pub(crate) fn thaw(&mut self, frozen: &Frozen) {
        self.set_frozen(frozen, false);
    }

    fn set_frozen(&mut self, frozen: &Frozen, is_paused: bool) {
        for &timer in &frozen.timers {
            self.timers().find(timer).into_iter().for_each(|slot| _ = self.world.time.set_paused(slot, is_paused));
        }
        frozen.clocks.iter().for_each(|&clock| self.clock_mut(clock).set_paused(is_paused));
    }
}
