//! The program's saved listener types, tasks and wires.

use std::any::Any;
use std::rc::Rc;

use super::declared::{Naming, SavedListener, TaskArguments, WireArguments};

/// Lists a saved type or function in the program's inventory.
#[derive(Debug)]
#[doc(hidden)]
pub struct Declared(pub Naming);

inventory::collect!(Declared);

#[must_use]
#[doc(hidden)]
pub const fn declare_listener<L: SavedListener>() -> Declared {
    Declared(L::NAMING)
}

#[must_use]
#[doc(hidden)]
pub const fn declare_task<A: TaskArguments>() -> Declared {
    Declared(A::NAMING)
}

#[must_use]
#[doc(hidden)]
pub const fn declare_wire<A: WireArguments>() -> Declared {
    Declared(A::NAMING)
}

pub(crate) fn wire_recipe<A: WireArguments>(arguments: A) -> Rc<dyn Any> {
    Rc::new(arguments)
}
