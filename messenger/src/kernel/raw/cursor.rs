//! Places in a dispatch list, for walking it in stretches.

/// A place between two members of a walkable list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cursor {
    pub(super) segment: u32,
    pub(super) offset: u32,
}

impl Cursor {
    pub(crate) const START: Self = Self { segment: 0, offset: 0 };
    pub(crate) const END: Self = Self { segment: u32::MAX, offset: 0 };

    /// The place after the member that it stands before.
    #[inline]
    pub(crate) fn next(self) -> Self {
        Self { offset: self.offset + 1, ..self }
    }
}
