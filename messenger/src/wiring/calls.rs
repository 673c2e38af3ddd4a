//! The calls that need a `save` message's type.

use crate::save::types::Saveable;

pub(crate) struct Calls {}

impl Calls {
    pub(crate) fn of<M: Saveable>() -> Self {
        Self {}
    }
}
