//! Starting afresh.

use crate::state::{Chore, State};

impl State {
    /// Ends every listener, timer and task, and every message that waits or is kept. Chores drop their values.
    pub(crate) fn clear(&mut self) {
        self.collect_parcels();
        self.unqueue(|_| true);
        self.drop_cascade();
        let stranded = std::mem::take(&mut self.stranded);
        self.add_chore(Chore::Discard(Box::new(stranded)));
        for route in self.sticky.clone() {
            let kept = self.forget(route);
            self.add_chore(Chore::Discard(Box::new(kept)));
        }
        let mut listeners: Vec<_> = self.arena.living().map(|slot| self.arena.id(slot)).collect();
        listeners.sort_unstable();
        for id in listeners {
            self.remove(id);
        }
        let timers: Vec<_> = self.timers.all().collect();
        let alarms: Vec<_> = timers.into_iter().map(|timer| self.end_timer(timer)).collect();
        self.add_chore(Chore::Discard(Box::new(alarms)));
        self.cascade.reset();
    }
}
