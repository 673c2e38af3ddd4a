//! Unique references that are held, without their lifetimes, for the length of one call.
//!
//! # Invariant
//!
//! A pointer is present only while the call that put it there is on the stack and has given up the reference it was
//! made from. Whoever uses it takes it out first, or borrows its holder uniquely.

use std::any::{Any, TypeId};
use std::cell::Cell;
use std::ptr::NonNull;

use crate::defer::finally;

/// What the caller has lent to handlers. A later loan of a type hides an earlier one.
///
/// Its holder must not move it out while a loan is under way.
#[derive(Default)]
pub(crate) struct Loans(Vec<(TypeId, Option<NonNull<()>>)>);

impl Loans {
    #[inline]
    fn position<T: Any>(&self) -> Option<usize> {
        self.0.iter().rposition(|&(type_id, _)| type_id == TypeId::of::<T>())
    }

    #[inline]
    pub(crate) fn get<T: Any>(&mut self) -> Option<&mut T> {
        let value = self.0[self.position::<T>()?].1?;
        // SAFETY: by the invariant it points to a live `T` that nothing else uses, and the loan cannot end while
        // `self` is borrowed.
        Some(unsafe { value.cast().as_mut() })
    }
}

/// Runs `work` with `value` among the holder's loans.
#[inline]
pub(crate) fn with_loan<H: AsMut<Loans>, T: Any, R>(
    holder: &mut H,
    value: &mut T,
    work: impl FnOnce(&mut H) -> R,
) -> R {
    let earlier = holder.as_mut().0.len();
    holder.as_mut().0.push((TypeId::of::<T>(), Some(NonNull::from(value).cast())));
    work(&mut finally(holder, |holder| holder.as_mut().0.truncate(earlier)))
}

/// Runs `work` with the loan of type `T` taken out of the holder, if it is there.
pub(crate) fn without_loan<H: AsMut<Loans>, T: Any, R>(
    holder: &mut H,
    work: impl FnOnce(&mut T, &mut H) -> R,
) -> Option<R> {
    let position = holder.as_mut().position::<T>()?;
    let value = holder.as_mut().0[position].1.take()?;
    let mut holder = finally(holder, |holder| holder.as_mut().0[position].1 = Some(value));
    // SAFETY: by the invariant it points to a live `T`, whose loan began before this call and so ends after it. The
    // holder cannot reach it until the guard drops.
    Some(work(unsafe { value.cast().as_mut() }, &mut holder))
}

/// Passes a unique reference into code that takes no argument for it, such as a future being polled.
pub(crate) struct Portal<T>(Cell<Option<NonNull<T>>>, std::marker::PhantomData<*mut T>);

impl<T> Default for Portal<T> {
    fn default() -> Self {
        Self(Cell::new(None), std::marker::PhantomData)
    }
}

impl<T> Portal<T> {
    /// Lets `work`, and whatever it calls, [`enter`](Self::enter).
    pub(crate) fn open<R>(&self, value: &mut T, work: impl FnOnce() -> R) -> R {
        let mut outer = self.0.replace(Some(NonNull::from(value)));
        let _close = finally(&mut outer, |outer| self.0.set(*outer));
        work()
    }

    /// Runs `work` on the value, or hands `work` back if the portal is closed or already entered.
    pub(crate) fn enter<R, F: FnOnce(&mut T) -> R>(&self, work: F) -> Result<R, F> {
        let Some(mut value) = self.0.take() else { return Err(work) };
        let mut taken = Some(value);
        let _leave = finally(&mut taken, |taken| self.0.set(*taken));
        // SAFETY: by the invariant it points to a live `T`, and it has been taken out until the guard drops.
        Ok(work(unsafe { value.as_mut() }))
    }
}
