//! Where a message came from. It travels with the message only while the messenger records.

use std::num::NonZeroU64;
use std::panic::Location;

/// Where in the program a call was made.
pub(crate) type CallSite = &'static Location<'static>;

/// Numbers the deliveries of one messenger while it is observed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Serial(pub(crate) NonZeroU64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Origin {
    pub(crate) line: Option<CallSite>,
    /// The delivery during which it was sent, or that woke the task that sent it.
    pub(crate) cause: Option<Serial>,
}

impl Origin {
    /// A call from the game loop, which has no cause.
    #[inline]
    pub(crate) fn outside(line: CallSite) -> Self {
        Self { line: Some(line), cause: None }
    }
}

/// The way by which a message reached its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Via {
    Call,
    FollowUp,
    Nested,
    Queue,
    Timer,
    Replay,
}
