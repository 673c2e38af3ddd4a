//! A value that can be cloned and saved, with its type erased: a function's arguments, or what a task's step gave.

use std::any::{Any, TypeId};
use std::rc::Rc;

use super::declared::Storable;
use crate::codec::{self, Digest};

pub(crate) trait AnyValue: Any {
    fn copy(&self) -> Box<dyn Any>;
    fn write(&self, text: &mut String) -> Result<(), codec::Error>;
    fn digest(&self, digest: &mut Digest) -> Result<(), codec::Error>;
    fn value_type(&self) -> ValueType;
}

impl<T: Storable> AnyValue for T {
    fn copy(&self) -> Box<dyn Any> {
        Box::new(self.clone())
    }

    fn write(&self, text: &mut String) -> Result<(), codec::Error> {
        codec::write(self, text)
    }

    fn digest(&self, digest: &mut Digest) -> Result<(), codec::Error> {
        digest.add(self)
    }

    fn value_type(&self) -> ValueType {
        ValueType::of::<T>()
    }
}

pub(crate) type Shared = Rc<dyn AnyValue>;
pub(crate) type Verify = fn(&str, &mut String) -> Result<(), codec::Error>;

#[derive(Clone, Copy)]
pub(crate) struct ValueType {
    pub(crate) type_id: TypeId,
    /// Clones a value of this type.
    pub(crate) keep: fn(&dyn Any) -> Option<Shared>,
    pub(crate) read: fn(&str) -> Result<Shared, codec::Error>,
    pub(crate) verify: Verify,
}

impl ValueType {
    pub(crate) fn of<T: Storable>() -> Self {
        Self {
            type_id: TypeId::of::<T>(),
            keep: |value| Some(Rc::new(value.downcast_ref::<T>()?.clone())),
            read: |text| Ok(Rc::new(codec::read::<T>(text)?)),
            verify: codec::verify::<T>,
        }
    }
}
