//! The circumstances that the programs must reach. The library has short cuts for the plain ones, and takes care in the
//! others. No rule depends on this file.

use super::Model;
use super::audience::Recipient;
use super::delivery::{Letter, Origin};
use super::listeners::Role;
use crate::cast::Kind;
use crate::census::{Counted, Place, counted};
use crate::program::Reach;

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
        RepeatedUnchanged,
        LastWordsHeard,
        AnswerForTheDead,
        LostWithItsTarget,
        KeptInOrder,
        Overtook,
        Merged,
        JoinedTheAborted,
        GuardSeenToByACall,
        NestedClockFired,
        StunEnded,
        TimerMoved,
        TimerInherited,
        OwnClockEnded,
        EndedClockChanged,
        ClockCycle,
        FirstDelay,
        RetimedIntoThePast,
        ChildEndedWithParent,
        PlainNested,
        NestedTwice,
        NestedPastFollowUps,
        NestedReplay,
        RemovedWhileWaiting,
        TooDeep,
        TapNotReentered,
        TaskHeardItsOwn,
        UpwardPastTarget,
        OnlyPastParts,
        LifecycleAsFollowUp,
        LifecycleFromLoop,
        ObservedAfterStop,
        OrderedByType,
    }

    /// What came of saving and restoring.
    pub enum SavingOccasion {
        NoKey,
        MissingPath,
        Undeclared,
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

    pub fn count_if(&self, holds: bool, occasion: Occasion) {
        if holds {
            self.count(&occasion);
        }
    }

    pub fn count_call(&self, call: &impl Counted) {
        self.census.count_at(if self.frame.moment.is_some() { Place::Handler } else { Place::GameLoop }, call);
    }

    pub fn count_if_plain(&self, occasion: Occasion) {
        if self.frame.current.is_some() && self.is_plain() {
            self.count(&occasion);
        }
    }

    /// Called as a delivery begins.
    pub fn count_delivery(&self, letter: &Letter) {
        let listener = |it: &Recipient| if let Recipient::Listener(listener) = *it { Some(listener) } else { None };
        let audience: Vec<_> = self.frame.audience.iter().filter_map(listener).collect();
        let plain = self.is_plain() && !audience.is_empty();
        let has_parts = || self.living().any(|it| self.listeners[it].owner == letter.target);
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
            (Occasion::PlainTimer, plain && letter.origin == Origin::Timer),
            (Occasion::Recorded, self.records),
            (Occasion::CatchingPanics, self.catches_panics),
            (Occasion::Tapped, roles().any(|role| matches!(role, Role::Tap(_)))),
            (Occasion::ThroughWire, roles().any(|role| matches!(role, Role::Wire(_)))),
            (Occasion::ThroughWireWithSource, sources().next().is_some()),
            (Occasion::ThroughWireWithDeadSource, sources().any(|source| !self.exists(source))),
            (Occasion::PastDisabledListener, letter.target.is_none() && self.living().any(is_left_out)),
            (Occasion::ToParts, letter.target.is_some() && letter.reach == Reach::Parts && audience.len() > 1),
            (Occasion::ToNobodyAlive, !self.all_exist([letter.target])),
            (Occasion::ToWaitingTask, self.frame.audience.len() > audience.len()),
            (Occasion::FromTheDead, !self.all_exist([letter.sender])),
            (Occasion::Sticky, Kind::STICKY.contains(&letter.kind) && letter.target.is_none()),
            (Occasion::Replayed, letter.origin == Origin::Replay),
            (Occasion::PeriodsMissed, letter.periods > 1),
            (Occasion::PlainNested, plain && letter.origin == Origin::Nested),
            (Occasion::NestedTwice, self.outer.len() > 1),
            (Occasion::NestedReplay, letter.origin == Origin::Replay && !self.outer.is_empty()),
            (Occasion::UpwardPastTarget, letter.reach == Reach::Upward && audience.len() > 1),
            (Occasion::OnlyPastParts, letter.reach == Reach::Only && has_parts()),
            (Occasion::OrderedByType, letter.kind == Kind::Pulse && plain && !audience.is_sorted()),
        ];
        occasions.iter().filter(|(_, holds)| *holds).for_each(|(occasion, _)| self.count(occasion));
    }

    fn is_plain(&self) -> bool {
        let is_plain = |it| self.is_enabled(it) && matches!(self.listeners[it].role, Role::Actor(..) | Role::Group);
        !self.records && !self.catches_panics && self.kept.is_empty() && self.living().all(is_plain)
    }
}
