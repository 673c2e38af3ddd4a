//! What a node is, and what state it is in.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Listener,
    Wire,
    Tap,
    Observer,
    Task,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Flags: u32 {
        /// Removed. Its value may remain for the follow-ups, and its slot for as long as a message names it.
        const ENDED = 1;
        /// Ended, and its value is gone.
        const DROPPED = 1 << 1;
        /// Switched off itself.
        const OFF = 1 << 2;
        /// Switched off itself or through an owner.
        const DISABLED = 1 << 3;
        const HAS_PARTS = 1 << 4;
        const HAS_PRIORITY = 1 << 5;
        /// Some wire hears it as a source.
        const HAS_WIRES = 1 << 6;
        /// A wire that has been told not to listen.
        const UNLISTENED = 1 << 7;
        /// It has stopped hearing something during the current outer message.
        const HAS_LEFT = 1 << 8;
        /// A notice that waits for a delivering call names it.
        const ANNOUNCED = 1 << 9;
        /// Declared transient itself.
        const OWN_TRANSIENT = 1 << 10;
        /// Transient itself or through an owner.
        const TRANSIENT = 1 << 11;
        const HAD_TRANSIENT_PART = 1 << 12;
        const HAD_OTHER_PART = 1 << 13;
        /// Its parts are not in the order of their creation.
        const UNSORTED = 1 << 14;
        /// A task that has run to its end.
        const FINISHED = 1 << 15;
        /// Transient, and made by a listener that is not.
        const MADE_BY_THE_GAME = 1 << 16;

        /// Those that say nothing of the game.
        const INCIDENTAL = Self::HAS_PARTS.bits() | Self::HAS_WIRES.bits() | Self::HAS_LEFT.bits() | Self::UNSORTED.bits();
    }
}
