//! The limits on nesting, which keep a value or a text from overflowing the stack. Lowering one would break old saves.

use super::error::Error;

const CONTAINERS: u32 = 128;
/// Counted apart, because JSON spends none of its own 128 levels on them.
const WRAPPERS: u32 = 512;

#[derive(Clone, Debug, Default)]
pub(super) struct Depth {
    containers: u32,
    wrappers: u32,
}

impl Depth {
    /// Enters a list, a map, a struct or a variant that holds something.
    #[inline]
    pub(super) fn open(&mut self) -> Result<(), Error> {
        self.containers += 1;
        if self.containers > CONTAINERS {
            Err(too_deep(CONTAINERS, "structs, lists, maps and variants"))
        } else {
            Ok(())
        }
    }

    #[inline]
    pub(super) fn close(&mut self) {
        self.containers -= 1;
    }

    /// Enters a `Some` or a newtype.
    #[inline]
    pub(super) fn enter_wrapper(&mut self) -> Result<(), Error> {
        self.wrappers += 1;
        if self.wrappers > WRAPPERS { Err(too_deep(WRAPPERS, "options and newtypes")) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn leave_wrapper(&mut self) {
        self.wrappers -= 1;
    }
}

#[cold]
fn too_deep(limit: u32, what: &str) -> Error {
    Error::new(format_args!("it nests too deeply: the limit is {limit} levels of {what}"))
}
