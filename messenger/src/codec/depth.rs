//! The limits on nesting, which keep a value or a text from overflowing the stack. Lowering one would break old saves.

use super::error::Error;

const CONTAINERS: u16 = 128;
/// Counted apart, because JSON spends none of its own 128 levels on them.
const WRAPPERS: u16 = 512;
const ONE_WRAPPER: u32 = 1 << u16::BITS;

/// Containers in the low half, and wrappers in the high. As two fields, the compiler would change both with one load,
/// which stalls after two stores.
#[derive(Clone, Debug, Default)]
pub(super) struct Depth(u32);

impl Depth {
    /// Enters a list, a map, a struct or a variant that holds something.
    #[inline]
    pub(super) fn open(&mut self) -> Result<(), Error> {
        self.0 += 1;
        if self.0 as u16 > CONTAINERS { Err(too_deep(CONTAINERS, "structs, lists, maps and variants")) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn close(&mut self) {
        self.0 -= 1;
    }

    /// Enters a `Some` or a newtype.
    #[inline]
    pub(super) fn enter_wrapper(&mut self) -> Result<(), Error> {
        self.0 += ONE_WRAPPER;
        if self.0 / ONE_WRAPPER > WRAPPERS.into() { Err(too_deep(WRAPPERS, "options and newtypes")) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn leave_wrapper(&mut self) {
        self.0 -= ONE_WRAPPER;
    }
}

#[cold]
fn too_deep(limit: u16, what: &str) -> Error {
    Error::new(format_args!("it nests too deeply: the limit is {limit} levels of {what}"))
}
