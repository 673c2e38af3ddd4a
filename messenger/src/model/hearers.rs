//! The sorts of thing that may hear a broadcast, as they were last worked out.

bitflags::bitflags! {
    /// It is empty until then, and for as long as each broadcast needs the careful walk.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(crate) struct Hearers: u8 {
        /// No other sorts do than those that are set.
        const KNOWN = 1;
        /// Those in the dispatch list.
        const MEMBERS = 1 << 1;
        /// Wires that hear only one source.
        const SENDER_WIRES = 1 << 2;
        const OTHER_WIRES = 1 << 3;
        const WAITS = 1 << 4;
    }
}

impl Hearers {
    pub(crate) const MEMBERS_AND_SENDER_WIRES: Self = Self::KNOWN.union(Self::MEMBERS).union(Self::SENDER_WIRES);

    /// Whether the plain walk will do for a broadcast from nobody.
    #[inline]
    pub(crate) fn is_plain(self) -> bool {
        self.contains(Self::KNOWN) && !self.intersects(Self::OTHER_WIRES.union(Self::WAITS))
    }
}
