//! What a timer is to do, and what it waits for.

use crate::model::index::{ClockSlot, RouteId, Slot, WaitNumber};
use crate::model::target::Reach;
use crate::model::time::Nanos;
use crate::model::timer::Missed;

/// What a timer waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// A moment on its clock.
    Moment,
    /// The start of the next `advance`.
    NextAdvance,
    /// The end of the next `advance`.
    NextFrame,
}

/// How the time to a timer's next firing differs from its delay or period.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Round {
    Plain,
    /// It repeats, and has a first delay of its own that has yet to pass.
    First(Nanos),
    /// A `retime` has left so much elapsed that its deadline cannot show: past its new span, or of one that has no end.
    Overdue(Nanos),
}

impl Round {
    pub(crate) fn first_delay(self) -> Option<Nanos> {
        if let Self::First(delay) = self { Some(delay) } else { None }
    }
}

/// What a timer is to do. `L` names a listener, and `C` a clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Terms<L = Slot, C = ClockSlot> {
    /// Its delay, or its period.
    pub(crate) span: Nanos,
    pub(crate) sender: Option<L>,
    pub(crate) owner: Option<L>,
    pub(crate) target: Option<L>,
    pub(crate) clock: C,
    /// How many more times it repeats, with 0 for ever. A sleep keeps the number of its wait here.
    pub(crate) count: u32,
    /// `None` for a task's sleep.
    pub(crate) route: Option<RouteId>,
    pub(crate) repeat: Option<Missed>,
    pub(crate) reach: Reach,
}

impl<L: Copy + Eq, C> Terms<L, C> {
    /// For once, with no message, and naming no listener.
    #[inline]
    pub(crate) fn new(span: Nanos, clock: C) -> Self {
        let reach = Reach::Parts;
        Self { span, sender: None, owner: None, target: None, clock, count: 0, route: None, repeat: None, reach }
    }

    /// The wait that it ends, if it is a task's sleep.
    pub(crate) fn wait(&self) -> Option<WaitNumber> {
        self.route.is_none().then_some(WaitNumber(self.count))
    }

    #[inline(always)]
    pub(crate) fn map<M: Copy, D>(self, listener: impl Fn(L) -> Option<M>, clock: D) -> Terms<M, D> {
        let Self { span, count, route, repeat, reach, .. } = self;
        let (sender, owner) = (self.sender.and_then(&listener), self.owner.and_then(&listener));
        let target = if self.target == self.owner { owner } else { self.target.and_then(&listener) };
        Terms { span, sender, owner, target, clock, count, route, repeat, reach }
    }
}
