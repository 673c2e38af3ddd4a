//! From whom and to whom a message goes.

use super::index::{RouteId, Slot};
use super::target::Reach;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) struct Marks: u16 {
        /// Its target was gone when it was sent.
        const UNDELIVERABLE = 1;
        /// It was sent for a listener that was already gone, so the wires that wait for that one's last words miss it.
        const POSTHUMOUS = 1 << 1;
        const ONLY = 1 << 2;
        const UPWARD = 1 << 3;
        /// Queued, and a newer message may take its place.
        const COALESCES = 1 << 4;
        /// It coalesces, but its sender has queued something since that a newer message must not overtake.
        const SEALED = 1 << 5;
        /// A `process` has left it waiting.
        const WAITED = 1 << 6;
        /// A bridge brought it in, so no bridge sends it out.
        const IMPORTED = 1 << 7;
        /// A kept sticky message, on its way to late listeners.
        const REPLAYED = 1 << 8;
        /// Only transient things hear it.
        const TO_TRANSIENT = 1 << 9;
        /// No transient thing hears it.
        const NOT_TO_TRANSIENT = 1 << 10;
        /// The messenger itself has sent it.
        const NOTICE = 1 << 11;

        // Only a supervisor sets the rest.

        /// Something transient may hear it, and each turn is watched for that.
        const WATCHED = 1 << 12;
        /// Something transient sent it, even if on behalf of a saved listener.
        const FROM_TRANSIENT = 1 << 13;
        /// The game loop sent it, from inside `run`.
        const FROM_LOOP = 1 << 14;
        /// The game queued it in a frame that may be played again.
        const PLAYED = 1 << 15;
    }
}

impl Marks {
    /// Those that say how far a message goes.
    pub(crate) const WAY: Self = Self::ONLY.union(Self::UPWARD).union(Self::UNDELIVERABLE);

    /// Those that only the careful walk heeds.
    pub(crate) const UNUSUAL: Self = Self::UNDELIVERABLE
        .union(Self::POSTHUMOUS)
        .union(Self::UPWARD)
        .union(Self::REPLAYED)
        .union(Self::TO_TRANSIENT)
        .union(Self::NOT_TO_TRANSIENT);
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub(crate) struct Address {
    pub(crate) sender: Option<Slot>,
    pub(crate) target: Option<Slot>,
    /// `None` where there is no message, as in a task's step.
    pub(crate) route: Option<RouteId>,
    pub(crate) marks: Marks,
}

impl Address {
    /// From nobody to everyone.
    pub(crate) const OPEN: Self = Self { sender: None, target: None, route: None, marks: Marks::empty() };

    #[inline]
    pub(crate) fn is_broadcast(self) -> bool {
        self.target.is_none() && !self.marks.contains(Marks::UNDELIVERABLE)
    }

    #[inline(always)]
    pub(crate) fn names_anyone(self) -> bool {
        !matches!(self, Self { sender: None, target: None, .. })
    }

    pub(crate) fn reach(self) -> Reach {
        match self.marks {
            marks if marks.contains(Marks::ONLY) => Reach::Only,
            marks if marks.contains(Marks::UPWARD) => Reach::Upward,
            _ => Reach::Parts,
        }
    }

    /// The sender, if wires from it must live until this message has been delivered.
    #[inline]
    pub(crate) fn wired_sender(self) -> Option<Slot> {
        self.sender.filter(|_| self.is_broadcast() && !self.marks.contains(Marks::POSTHUMOUS))
    }
}

impl From<Reach> for Marks {
    #[inline(always)]
    fn from(reach: Reach) -> Self {
        match reach {
            Reach::Parts => Self::empty(),
            Reach::Only => Self::ONLY,
            Reach::Upward => Self::UPWARD,
        }
    }
}
