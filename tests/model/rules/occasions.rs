//! The circumstances that the programs must reach. The library has short cuts for the plain ones, and takes care in the
//! others. No rule depends on this file.

use super::Model;
use super::delivery::{Letter, Origin};
use super::listeners::Role;
use crate::cast::Kind;
use crate::census::{Counted, Place, counted};

counted! {
    /// *Plain* is with no wire, tap, sticky value or disabled listener anywhere, no recording and no catching of panics.
    pub enum Occasion {
        PlainBroadcast,
        PlainBroadcastToSeveral,
        PlainDirectMessage,
        PlainFollowUp,
        PlainQueuedMessage,
        PlainTimer,
        PlainAudienceShrinks,
        PlainStop,
        PlainPanic,
        Recorded,
        CatchingPanics,
        Tapped,
        ThroughWire,
        ThroughWireWithSource,
        ThroughWireWithDeadSource,
        PastDisabledListener,
        ToParts,
        ToNobodyAlive,
        ToWaitingTask,
        FromTheDead,
        Sticky,
        Replayed,
        Coalesced,
        Expired,
        PeriodsMissed,
        TimerRunaway,
    }

    /// What came of saving and restoring.
    pub enum SavingOccasion {
        NoKey,
        MissingPath,
        TimerRestored,
        PartsTimerRestored,
        QueuedMessageRestored,
        StickyValueRestored,
        ClockMovedBack,
    }
}

impl Model {
    pub fn count(&self, thing: &impl Counted) {
        self.census.count(thing);
    }

    pub fn count_call(&self, call: &impl Counted) {
        self.census.count_at(if self.moment.is_some() { Place::Handler } else { Place::GameLoop }, call);
    }

    pub fn count_if_plain(&self, occasion: Occasion) {
        if self.current.is_some() && self.is_plain() {
            self.count(&occasion);
        }
    }

    /// Called as a delivery begins.
    pub fn count_delivery(&self, letter: &Letter) {
        let (plain, audience) = (self.is_plain() && !self.audience.is_empty(), &self.audience);
        let roles =
            || audience.iter().filter(|&&it| self.accepts_sender(it, letter)).map(|&it| &self.listeners[it].role);
        let sources = || roles().filter_map(|role| if let Role::Wire(wire) = role { wire.source } else { None });
        let is_left_out =
            |listener| !self.is_enabled(listener) && self.listeners[listener].kinds.contains(&letter.kind);
        let occasions = [
            (Occasion::PlainBroadcast, plain && letter.target.is_none()),
            (Occasion::PlainBroadcastToSeveral, plain && letter.target.is_none() && audience.len() > 2),
            (Occasion::PlainDirectMessage, plain && audience.iter().eq(&letter.target)),
            (Occasion::PlainFollowUp, plain && letter.origin == Origin::FollowUp),
            (Occasion::PlainQueuedMessage, plain && letter.origin == Origin::Queue),
            (Occasion::PlainTimer, plain && matches!(letter.origin, Origin::Timer(_))),
            (Occasion::Recorded, self.records),
            (Occasion::CatchingPanics, self.catches_panics),
            (Occasion::Tapped, roles().any(|role| matches!(role, Role::Tap(_)))),
            (Occasion::ThroughWire, roles().any(|role| matches!(role, Role::Wire(_)))),
            (Occasion::ThroughWireWithSource, sources().next().is_some()),
            (Occasion::ThroughWireWithDeadSource, sources().any(|source| !self.exists(source))),
            (Occasion::PastDisabledListener, letter.target.is_none() && self.living().any(is_left_out)),
            (Occasion::ToParts, letter.target.is_some() && audience.len() > 1),
            (Occasion::ToNobodyAlive, !self.all_exist([letter.target])),
            (Occasion::ToWaitingTask, !self.waiting_audience.is_empty()),
            (Occasion::FromTheDead, !self.all_exist([letter.sender])),
            (Occasion::Sticky, Kind::STICKY.contains(&letter.kind) && letter.target.is_none()),
            (Occasion::Replayed, letter.origin == Origin::Replay),
            (Occasion::PeriodsMissed, letter.periods > 1),
        ];
        occasions.iter().filter(|(_, holds)| *holds).for_each(|(occasion, _)| self.count(occasion));
    }

    fn is_plain(&self) -> bool {
        let is_plain = |it| self.is_enabled(it) && matches!(self.listeners[it].role, Role::Actor(..) | Role::Group);
        !self.records && !self.catches_panics && self.kept.is_empty() && self.living().all(is_plain)
    }
}
