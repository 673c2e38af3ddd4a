//! A box that is handed on when it is dropped. An `Option` would do, at the price of a test in every call.

use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};

/// Takes what a [`Recycled`] has held.
pub(crate) trait Recycler<T> {
    fn recycle(&mut self, value: Box<T>);
}

pub(crate) struct Recycled<T, R: Recycler<T>> {
    value: ManuallyDrop<Box<T>>,
    recycler: R,
}

impl<T, R: Recycler<T>> Recycled<T, R> {
    pub(crate) fn new(value: Box<T>, recycler: R) -> Self {
        Self { value: ManuallyDrop::new(value), recycler }
    }

    pub(crate) fn recycler(&self) -> &R {
        &self.recycler
    }
}

impl<T, R: Recycler<T>> Deref for Recycled<T, R> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T, R: Recycler<T>> DerefMut for Recycled<T, R> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

impl<T, R: Recycler<T>> Drop for Recycled<T, R> {
    fn drop(&mut self) {
        // SAFETY: nothing uses the field after this.
        self.recycler.recycle(unsafe { ManuallyDrop::take(&mut self.value) });
    }
}
