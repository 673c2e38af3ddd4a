//! When each derived clock next falls due: on its parent, or in real time if it has none.
//!
//! # Invariant
//!
//! A clock that is in `posted` has exactly one live entry, in the agenda of the parent that it was posted under.

use crate::collections::{Agenda, Due, DueOrder, Table};
use crate::model::index::ClockSlot;
use crate::model::stamp::Stamp;
use crate::model::time::Nanos;

/// A moment, and the stamp of the timer that is due then.
pub(super) type Deadline = (Nanos, Stamp);

/// Each clock's deadline, with the ticket that tells its entry from those that it has had before.
type Posted = Table<ClockSlot, Option<(Deadline, u32)>>;

#[derive(Default)]
pub(super) struct Deadlines {
    posted: Posted,
    by_parent: Table<ClockSlot, Option<Box<Agenda<ClockSlot>>>>,
    in_real_time: Agenda<ClockSlot>,
    tickets: u32,
}

fn is_live(posted: &Posted) -> impl Fn(&Due<ClockSlot>) -> bool {
    |due| posted.get(due.item) == Some(((Nanos(due.deadline), due.stamp), due.ticket))
}

impl Deadlines {
    /// The first deadline among the clocks with this parent, and which clock has it.
    #[inline]
    pub(super) fn first(&self, parent: Option<ClockSlot>) -> Option<(Deadline, ClockSlot)> {
        let agenda = match parent {
            Some(parent) => self.by_parent.find(parent)?,
            None => &self.in_real_time,
        };
        agenda.first().map(|due| ((Nanos(due.deadline), due.stamp), due.item))
    }

    /// Says whether that is a change. A clock must have no deadline when its parent changes.
    pub(super) fn set(&mut self, clock: ClockSlot, parent: Option<ClockSlot>, deadline: Option<Deadline>) -> bool {
        let former = self.posted.get(clock).map(|(former, _)| former);
        if former == deadline {
            return false;
        }
        let agenda = match parent {
            Some(parent) => self.by_parent.entry(parent).get_or_insert_default(),
            None => &mut self.in_real_time,
        };
        self.posted.set(clock, None);
        if let Some((moment, stamp)) = former {
            agenda.withdraw(DueOrder::new(moment.0, stamp), is_live(&self.posted));
        }
        if let Some((moment, stamp)) = deadline {
            self.tickets = self.tickets.wrapping_add(1);
            self.posted.set(clock, Some(((moment, stamp), self.tickets)));
            agenda.push(Due { deadline: moment.0, stamp, item: clock, ticket: self.tickets }, is_live(&self.posted));
        }
        true
    }

    /// No clock may have this parent.
    pub(super) fn forget(&mut self, parent: ClockSlot) {
        self.by_parent.take(parent);
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.posted.shrink_to_fit();
        self.by_parent.items_mut().for_each(|agenda| drop(agenda.take_if(|agenda| agenda.first().is_none())));
        self.by_parent.shrink_to_fit();
    }
}
