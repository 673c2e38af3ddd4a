//! Small records that several formats share, and the attributes that all records have.

use serde::{Deserialize, Serialize};

use crate::kernel::Phase;
use crate::model::time::Nanos;

macro_rules! records {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case", deny_unknown_fields)]
        $item
    )*};
}

pub(crate) use records;

records! {
    /// Unlike an `Option`, it is an error to leave it out, and needs no null.
    #[derive(Copy)]
    pub(crate) enum Maybe<T> {
        None,
        Some(T),
    }

    /// Never has a name of its own, because not every format can hold `u64::MAX`.
    #[derive(Copy)]
    pub(crate) enum Span {
        Ns(u64),
        Never,
    }

    #[derive(Copy)]
    pub(crate) enum Due {
        In(Span),
        NextAdvance,
        /// With how many frames have passed it over.
        NextFrame(u64),
        /// Now, with so much more than its span elapsed. Or never, with so much elapsed of a span that has no end.
        Overdue(Span),
    }

    pub(crate) enum Awaits {
        /// By its stable name.
        Message(String),
        /// As its id is spelt.
        Task(String),
    }
}

impl<T> From<Option<T>> for Maybe<T> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::None, Self::Some)
    }
}

impl<T> Maybe<T> {
    pub(crate) fn get(&self) -> Option<&T> {
        if let Self::Some(value) = self { Some(value) } else { None }
    }
}

impl From<Nanos> for Span {
    fn from(span: Nanos) -> Self {
        if span == Nanos::NEVER { Self::Never } else { Self::Ns(span.0) }
    }
}

impl From<Span> for Nanos {
    fn from(span: Span) -> Self {
        if let Span::Ns(span) = span { Self(span) } else { Self::NEVER }
    }
}

impl Due {
    pub(crate) fn new(phase: Phase, remaining: Nanos, frames_waited: u64) -> Self {
        match phase {
            Phase::Moment => Self::In(remaining.into()),
            Phase::NextAdvance => Self::NextAdvance,
            Phase::NextFrame => Self::NextFrame(frames_waited),
        }
    }

    /// What [`new`](Self::new) was given, for a timer with this span.
    pub(crate) fn parts(self, span: Span) -> (Phase, Nanos, u64) {
        match self {
            Self::In(remaining) => (Phase::Moment, remaining.into(), 0),
            Self::Overdue(_) => (Phase::Moment, left_when_overdue(span.into()), 0),
            Self::NextAdvance => (Phase::NextAdvance, Nanos::ZERO, 0),
            Self::NextFrame(frames) => (Phase::NextFrame, Nanos::ZERO, frames.min(u32::MAX.into())),
        }
    }
}

/// An overdue timer is due at once, unless its span is endless.
pub(super) fn left_when_overdue(span: Nanos) -> Nanos {
    if span == Nanos::NEVER { Nanos::NEVER } else { Nanos::ZERO }
}
