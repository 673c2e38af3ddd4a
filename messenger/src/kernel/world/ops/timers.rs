//! Adding, changing and ending timers. A timer retains its sender for as long as it lasts.

use std::rc::Rc;

use crate::kernel::pending::Frame;
use crate::kernel::state::{Host, Pending};
use crate::kernel::value::TimerValue;
use crate::kernel::world::{Nodes, Phase, Round, Terms, Time};
use crate::model::id::TimerId;
use crate::model::index::TimerSlot;
use crate::model::origin::CallSite;
use crate::model::time::Nanos;
use crate::model::timer::ZERO_PERIOD;

/// Changes timers and clocks, and each node's clock.
pub(crate) struct Timing<'k> {
    pub(in crate::kernel::world) time: &'k mut Time<TimerValue>,
    pub(in crate::kernel::world) nodes: &'k mut Nodes,
    pub(in crate::kernel::world) pending: &'k mut Pending,
    pub(in crate::kernel::world) frame: &'k Frame,
    pub(in crate::kernel::world) host: &'k Host,
}

/// How far a timer has got.
#[derive(Clone, Copy)]
pub(crate) struct Countdown {
    pub(crate) phase: Phase,
    pub(crate) remaining: Nanos,
    pub(crate) round: Round,
    pub(crate) frames_waited: u64,
    pub(crate) is_paused: bool,
}

impl Timing<'_> {
    /// Adds a timer that must then be set.
    #[inline(always)]
    pub(in crate::kernel::world) fn add_timer(
        &mut self,
        id: Option<TimerId>,
        terms: Terms,
        key: Option<Rc<str>>,
        value: Option<TimerValue>,
        line: Option<CallSite>,
    ) -> TimerSlot {
        self.nodes.retain(terms.sender);
        let timers = self.time.timers_mut();
        let slot = timers.insert(id, terms, key);
        if value.is_some() {
            *timers.value_mut(slot) = value;
        }
        timers.set_origin(slot, self.host.origin(self.frame, line).unwrap_or_default());
        slot
    }

    /// Adds a timer that has already run for a while. As in `schedule`, a key in use passes to the newer timer.
    pub(crate) fn resume_timer(
        &mut self,
        (id, terms): (TimerId, Terms),
        key: Option<Rc<str>>,
        value: Option<TimerValue>,
        countdown: Countdown,
        has_default_clock: bool,
        line: CallSite,
    ) {
        self.discard_timers(key.as_ref().and_then(|key| self.time.timers().keyed(terms.owner, key)));
        let timer = self.add_timer(Some(id), terms, key, value, Some(line));
        let time = &mut *self.time;
        time.timers_mut().set_has_default_clock(timer, has_default_clock);
        time.timers_mut().set_round(timer, countdown.round);
        time.set(timer, countdown.phase, countdown.remaining);
        time.set_paused(timer, countdown.is_paused);
        time.timers_mut().set_frames_waited(timer, countdown.frames_waited);
    }

    /// Gives the timer's message, unless that is being delivered, for the caller to drop when the world is whole.
    #[inline]
    pub(in crate::kernel) fn end_timer(&mut self, timer: TimerSlot) -> Option<TimerValue> {
        self.pending.revisit_any(self.nodes.release(self.time.timers().terms(timer).sender));
        self.time.remove(timer)
    }

    /// Ends timers, and drops their messages once the world is whole.
    pub(crate) fn discard_timers(&mut self, timers: impl IntoIterator<Item = TimerSlot>) {
        let values: Vec<_> = timers.into_iter().filter_map(|timer| self.end_timer(timer)).collect();
        if !values.is_empty() {
            self.pending.discard(values);
        }
    }

    /// Gives a timer a new delay or period. It starts over, unless it `keeps_elapsed`.
    #[track_caller]
    pub(super) fn set_span(&mut self, slot: TimerSlot, span: Nanos, keeps_elapsed: bool) {
        let (terms, round) = (self.time.timers().terms(slot), self.time.timers().round(slot));
        assert!(terms.repeat.is_none() || span != Nanos::ZERO, "{ZERO_PERIOD}");
        let overdue = if let Round::Overdue(by) = round { by } else { Nanos::ZERO };
        let elapsed = terms.span - self.time.remaining(slot) + overdue;
        let timers = self.time.timers_mut();
        timers.set_span(slot, span);
        // A zero delay always waits for the next `advance`, so that no chain of timers can go on while time stands still.
        if !keeps_elapsed || span == Nanos::ZERO && (elapsed == Nanos::ZERO || round.first_delay().is_some()) {
            timers.set_round(slot, Round::Plain);
            self.time.set_after(slot, span);
        } else if round.first_delay().is_none() {
            // One whose time is already up is due now. It is no zero delay, which would depend on the frame rate.
            let spare = if span == Nanos::NEVER { elapsed } else { elapsed - span };
            timers.set_round(slot, if spare > Nanos::ZERO { Round::Overdue(spare) } else { Round::Plain });
            self.time.set(slot, Phase::Moment, span.since(elapsed));
        }
    }
}
