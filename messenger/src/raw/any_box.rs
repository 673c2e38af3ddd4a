//! A `Box<dyn Any>` that keeps the `TypeId` beside the pointer, so that a downcast makes no call.

use std::any::{Any, TypeId};

pub(crate) struct AnyBox {
    type_id: TypeId,
    value: Box<dyn Any>,
}

impl AnyBox {
    pub(crate) fn new<T: Any>(value: T) -> Self {
        Self { type_id: TypeId::of::<T>(), value: Box::new(value) }
    }

    #[cfg(feature = "serde")]
    pub(crate) fn get<T: Any>(&self) -> Option<&T> {
        self.value.downcast_ref()
    }

    #[inline(always)]
    pub(crate) fn get_mut<T: Any>(&mut self) -> Option<&mut T> {
        // SAFETY: `new` alone sets the fields, so `type_id` is that of the boxed value.
        (self.type_id == TypeId::of::<T>()).then(|| unsafe { &mut *(&raw mut *self.value).cast::<T>() })
    }
}
