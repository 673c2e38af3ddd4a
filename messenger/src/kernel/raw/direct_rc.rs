//! An `Rc` that points straight at its value. An `Rc<dyn _>` must read the value's alignment before each call can begin.

use std::marker::PhantomData;
use std::ops::Deref;
use std::ptr::NonNull;
use std::rc::Rc;

/// The pointer comes from `Rc::into_raw`, and owns that reference.
pub(crate) struct DirectRc<T: ?Sized>(NonNull<T>, PhantomData<Rc<T>>);

impl<T: ?Sized> From<Rc<T>> for DirectRc<T> {
    fn from(value: Rc<T>) -> Self {
        Self(NonNull::new(Rc::into_raw(value).cast_mut()).expect("an `Rc` is never null"), PhantomData)
    }
}

impl<T: ?Sized> DirectRc<T> {
    pub(crate) fn to_rc(&self) -> Rc<T> {
        // SAFETY: it comes from `into_raw`, and the clone that is never dropped has raised the count.
        unsafe { Rc::from_raw(std::mem::ManuallyDrop::new(self.clone()).0.as_ptr()) }
    }
}

impl<T: ?Sized> Deref for DirectRc<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: it owns a reference, so the value is alive and only shared.
        unsafe { self.0.as_ref() }
    }
}

impl<T: ?Sized> Clone for DirectRc<T> {
    #[inline]
    fn clone(&self) -> Self {
        // SAFETY: it comes from `into_raw`, and the value is alive.
        unsafe { Rc::increment_strong_count(self.0.as_ptr()) };
        Self(self.0, PhantomData)
    }
}

impl<T: ?Sized> Drop for DirectRc<T> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: it comes from `into_raw`, and gives up the reference that it owns.
        unsafe { Rc::decrement_strong_count(self.0.as_ptr()) }
    }
}

#[cfg(test)]
mod tests {
    use std::any::Any;

    use super::*;

    #[test]
    fn each_clone_owns_one_reference_whatever_the_alignment() {
        #[repr(align(64))]
        struct Aligned(u8);
        let shared: Rc<dyn Any> = Rc::new(Aligned(7));
        let direct = DirectRc::from(Rc::clone(&shared));
        let (clone, back) = (direct.clone(), direct.to_rc());
        assert!(Rc::ptr_eq(&shared, &back) && Rc::strong_count(&shared) == 4);
        drop((shared, direct, back));
        assert_eq!(clone.downcast_ref::<Aligned>().map(|it| it.0), Some(7));
        assert_eq!(Rc::strong_count(&clone.to_rc()), 2);
    }
}
