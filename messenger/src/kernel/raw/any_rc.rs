//! An `Rc` whose type is found again with one comparison, where `Rc<dyn Any>` would make a call.

use std::any::TypeId;
use std::cell::Cell;
use std::ptr;
use std::rc::Rc;

/// From `Rc::<T>::into_raw`, with the functions and the id of that `T`.
#[derive(Clone, Copy)]
struct Held {
    pointer: *const (),
    type_id: TypeId,
    drop: unsafe fn(*const ()),
}

/// No value has this type.
enum Nothing {}

/// Holds one `Rc` of any type, or none.
pub(crate) struct AnyRcCell(Cell<Held>);

impl Default for AnyRcCell {
    fn default() -> Self {
        Self(Cell::new(Held { pointer: ptr::null(), type_id: TypeId::of::<Nothing>(), drop: |_| {} }))
    }
}

impl AnyRcCell {
    /// A clone of what it holds, if that is a `T`.
    #[inline]
    pub(crate) fn get<T: 'static>(&self) -> Option<Rc<T>> {
        let Held { pointer, type_id, .. } = self.0.get();
        // SAFETY: the pointer is that of an `Rc<T>` which the cell still owns, and the count is raised for the new one.
        (type_id == TypeId::of::<T>()).then(|| unsafe {
            Rc::increment_strong_count(pointer.cast::<T>());
            Rc::from_raw(pointer.cast())
        })
    }

    pub(crate) fn set<T: 'static>(&self, value: Rc<T>) {
        let (pointer, type_id) = (Rc::into_raw(value).cast(), TypeId::of::<T>());
        // SAFETY: it is given this pointer, once.
        let drop = |pointer: *const ()| unsafe { Rc::decrement_strong_count(pointer.cast::<T>()) };
        let _former = Self(Cell::new(self.0.replace(Held { pointer, type_id, drop })));
    }

    pub(crate) fn clear(&self) {
        self.0.swap(&Self::default().0);
    }
}

impl Drop for AnyRcCell {
    fn drop(&mut self) {
        let Held { pointer, drop, .. } = self.0.get();
        // SAFETY: the function was made for this pointer, which is never used again.
        unsafe { drop(pointer) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_only_its_own_type_and_owns_one_reference() {
        let (cell, number, text) = (AnyRcCell::default(), Rc::new(7_u8), Rc::new(String::from("orc")));
        assert_eq!(cell.get::<u8>(), None);
        cell.set(Rc::clone(&number));
        assert_eq!((cell.get::<u8>().as_deref(), cell.get::<i8>()), (Some(&7), None));
        assert_eq!(Rc::strong_count(&number), 2);
        cell.set(Rc::clone(&text));
        assert_eq!((Rc::strong_count(&number), Rc::strong_count(&text), cell.get::<u8>()), (1, 2, None));
        cell.clear();
        assert_eq!((Rc::strong_count(&text), cell.get::<String>()), (1, None));
        cell.set(Rc::clone(&text));
        drop(cell);
        assert_eq!(Rc::strong_count(&text), 1);
    }
}
