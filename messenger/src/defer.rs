//! Cleaning up after users' code, which may panic.

use std::ops::{Deref, DerefMut};

/// Stands in for `&mut T`, and calls `finish` on it when dropped, by a panic or otherwise.
pub(crate) struct Finally<'a, T, F: FnMut(&mut T)> {
    value: &'a mut T,
    finish: F,
}

#[inline(always)]
pub(crate) fn finally<T, F: FnMut(&mut T)>(value: &mut T, finish: F) -> Finally<'_, T, F> {
    Finally { value, finish }
}

impl<T, F: FnMut(&mut T)> Deref for Finally<'_, T, F> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.value
    }
}

impl<T, F: FnMut(&mut T)> DerefMut for Finally<'_, T, F> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        self.value
    }
}

impl<T, F: FnMut(&mut T)> Drop for Finally<'_, T, F> {
    #[inline(always)]
    fn drop(&mut self) {
        (self.finish)(self.value);
    }
}

/// Runs `work`, and `clean_up` only if that panics.
#[inline]
pub(crate) fn on_panic<T, R>(value: &mut T, work: impl FnOnce(&mut T) -> R, clean_up: impl FnMut(&mut T)) -> R {
    let mut guard = finally(value, clean_up);
    let result = work(&mut guard);
    std::mem::forget(guard);
    result
}
