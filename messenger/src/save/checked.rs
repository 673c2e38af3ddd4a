//! Lets an argument that cannot be saved make one compile error, and not one for each use.
//!
//! Generated code makes its calls through [`Checked`]. Where a bound fails, method lookup passes over the real call and
//! finds the one in [`Unchecked`]. That never runs, because the function's entry in the inventory does not compile.

use super::declared::{TaskArguments, WireArguments};
use super::{SavedTask, SavedWire, TaskCall};

#[derive(Debug)]
#[doc(hidden)]
pub struct Checked<T>(pub T);

impl<T: Clone> Checked<&T> {
    pub fn __cloned(self) -> T {
        self.0.clone()
    }
}

impl<A: TaskArguments> Checked<A> {
    pub fn __task_call(self) -> TaskCall {
        TaskCall::__new(self.0)
    }

    pub fn __round(self, task: &SavedTask) -> impl Future<Output = ()> {
        task.__round(self.0)
    }
}

impl<A: WireArguments> Checked<A> {
    pub fn __wire_call(self) -> SavedWire {
        SavedWire::__call(self.0)
    }
}

#[doc(hidden)]
pub trait Unchecked: Sized {
    fn __cloned<T>(self) -> T
    where
        Self: Borrows<T>,
    {
        unreachable!()
    }

    fn __task_call(self) -> TaskCall {
        unreachable!()
    }

    fn __round(self, _: &SavedTask) -> impl Future<Output = ()> {
        async { unreachable!() }
    }

    fn __wire_call(self) -> SavedWire {
        unreachable!()
    }
}

impl<T> Unchecked for Checked<T> {}

/// Tells type inference what [`Unchecked::__cloned`] gives.
#[doc(hidden)]
pub trait Borrows<T> {}

impl<T> Borrows<T> for Checked<&T> {}
