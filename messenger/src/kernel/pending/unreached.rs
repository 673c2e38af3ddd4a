//! Whom each sticky broadcast that is under way has yet to reach. One that leaves before its turn is still owed the value.
//!
//! Members of the dispatch list are walked in runs, which keep no record of who has heard. So it is worked out from their
//! places, and only for one that leaves.

use rustc_hash::FxHashMap;

use super::recipients::Recipient;
use crate::collections::Table;
use crate::kernel::raw::{Cursor, LoanLevel};
use crate::model::index::{RouteId, Slot};

#[derive(Default)]
pub(crate) struct Unreached(Table<RouteId, Progress>);

#[derive(Default)]
struct Progress {
    is_under_way: bool,
    /// The number of each recipient's turn, and how many turns have begun.
    listed: FxHashMap<Slot, usize>,
    turns: usize,
    /// The members before it have been reached.
    passed: Cursor,
    /// While members are being called, the level at which they are lent out.
    calling: Option<LoanLevel>,
}

impl Unreached {
    /// It takes the place of any outer broadcast of the type, whose value is no longer the kept one.
    pub(crate) fn begin(&mut self, route: RouteId, recipients: &[Recipient], first_member: Cursor) {
        let progress = self.0.entry(route);
        progress.listed.clear();
        progress.listed.extend(recipients.iter().zip(0..).map(|(recipient, turn)| (recipient.slot, turn)));
        (progress.is_under_way, progress.turns, progress.passed, progress.calling) = (true, 0, first_member, None);
    }

    pub(crate) fn end(&mut self, route: RouteId) {
        self.0.entry(route).is_under_way = false;
    }

    /// The next recipient is about to have its turn, now that the members have been walked so far.
    pub(crate) fn begin_turn(&mut self, route: RouteId, passed: Cursor) {
        let progress = self.0.entry(route);
        (progress.turns, progress.passed, progress.calling) = (progress.turns + 1, passed, None);
    }

    /// Members are about to be called, from this place on.
    pub(crate) fn begin_members(&mut self, route: RouteId, from: Cursor, level: LoanLevel) {
        let progress = self.0.entry(route);
        (progress.passed, progress.calling) = (from, Some(level));
    }

    /// Notes that one is leaving, from this `place` if it is a member. Says whether its turn was still to come.
    /// `find_called` gives the place of the member that is lent out at a level, which is not before the given place.
    pub(crate) fn leave(
        &mut self,
        route: RouteId,
        slot: Slot,
        place: Option<Cursor>,
        find_called: impl FnOnce(LoanLevel, Cursor) -> Cursor,
    ) -> bool {
        let Some(progress) = self.0.peek_mut(route).filter(|it| it.is_under_way) else { return false };
        match (progress.listed.remove(&slot), place, progress.calling) {
            (Some(turn), ..) => turn >= progress.turns,
            (None, None, _) => false,
            (None, Some(place), None) => place >= progress.passed,
            (None, Some(place), Some(level)) => {
                // The next search goes on from here, so all of them together look at each member once.
                progress.passed = find_called(level, progress.passed);
                place > progress.passed
            }
        }
    }
}
