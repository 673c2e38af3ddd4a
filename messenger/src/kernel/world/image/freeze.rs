//! Keeping transient time still while a frame is played again.

use super::standing::Standing;
use crate::kernel::state::World;
use crate::kernel::world::ops::editor::Editor;
use crate::model::id::{ClockId, TimerId};

/// Some timers and clocks.
#[derive(Default)]
pub(crate) struct TransientTime {
    timers: Vec<TimerId>,
    clocks: Vec<ClockId>,
}

impl World {
    /// The timers, sleeps and clocks that are transient at present.
    pub(crate) fn transient_time(&self) -> TransientTime {
        let (timers, clocks) = (self.timers(), self.clocks());
        let transient_timers = timers.all().filter(|&timer| self.standing_of_timer(timer) == Standing::Transient);
        let transient_clocks =
            clocks.in_order().into_iter().filter(|&clock| self.clocks().is_transient(&self.nodes, clock));
        TransientTime {
            timers: transient_timers.map(|it| timers.id(it)).collect(),
            clocks: transient_clocks.map(|it| clocks.id(it)).collect(),
        }
    }
}

impl Editor<'_> {
    /// Stops those that are still transient, and gives them.
    pub(crate) fn freeze(&mut self, time: &TransientTime) -> TransientTime {
        let is_transient_timer = |&id: &TimerId| {
            self.world.timers().find(id).is_some_and(|it| self.world.standing_of_timer(it) == Standing::Transient)
        };
        let is_transient_clock = |&id: &ClockId| {
            self.world.clocks().find(id).is_some_and(|it| self.world.clocks().is_transient(&self.world.nodes, it))
        };
        let frozen = TransientTime {
            timers: time.timers.iter().copied().filter(is_transient_timer).collect(),
            clocks: time.clocks.iter().copied().filter(is_transient_clock).collect(),
        };
        self.set_frozen(&frozen, true);
        frozen
    }

    pub(crate) fn thaw(&mut self, frozen: &TransientTime) {
        self.set_frozen(frozen, false);
    }

    fn set_frozen(&mut self, frozen: &TransientTime, is_frozen: bool) {
        for &timer in &frozen.timers {
            self.world.timers().find(timer).into_iter().for_each(|slot| self.world.time.set_frozen(slot, is_frozen));
        }
        frozen.clocks.iter().for_each(|&clock| self.timing().clock_mut(clock).set_frozen(is_frozen));
    }
}
