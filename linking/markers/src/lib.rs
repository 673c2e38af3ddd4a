//! The list by which `messenger` checks how it was linked. Depend on that crate instead.
//!
//! It stands apart from `messenger-unreferenced` so that reading the list does not refer to that crate.

#![no_std]

/// An entry whose presence shows something about the program.
#[derive(Debug, PartialEq, Eq)]
pub enum Marker {
    /// Lies beside the list, so it is missing only on a platform that `inventory` does not know.
    Referenced,
    /// Lies in an object file that nothing refers to, as a handler may.
    Unreferenced,
}

inventory::collect!(Marker);
inventory::submit!(Marker::Referenced);

impl Marker {
    /// Whether the program has this entry.
    #[must_use]
    pub fn is_present(&self) -> bool {
        inventory::iter::<Self>().any(|marker| marker == self)
    }
}
