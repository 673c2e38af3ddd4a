//! A `Box<dyn Trait>` that keeps a small value inside itself, so that most timers allocate nothing.
//!
//! The crate `smallbox` does the same in one word more. That takes a timer to 132 bytes, where 128 are allowed.

use std::cell::UnsafeCell;
use std::marker::PhantomData;
use std::mem::MaybeUninit;

/// It may hold a `Cell`, which is changed through a shared reference.
type Room = UnsafeCell<MaybeUninit<[u64; 2]>>;

/// A type that can be seen as the trait object `T`.
pub(crate) trait Erase<T: ?Sized>: 'static {
    fn erase(&self) -> &T;
    fn erase_mut(&mut self) -> &mut T;
}

struct BoxedValue<V>(Box<V>);

impl<T: ?Sized, V: Erase<T>> Erase<T> for BoxedValue<V> {
    fn erase(&self) -> &T {
        self.0.erase()
    }

    fn erase_mut(&mut self) -> &mut T {
        self.0.erase_mut()
    }
}

/// Each must be given a room that holds a live value of the type for which it was made. `drop` ends that value.
struct Vtable<T: ?Sized> {
    get: unsafe fn(&Room) -> &T,
    get_mut: unsafe fn(&mut Room) -> &mut T,
    drop: unsafe fn(&mut Room),
}

pub(crate) struct Capsule<T: ?Sized + 'static> {
    room: Room,
    calls: &'static Vtable<T>,
    /// The value need be neither `Send` nor `Sync`.
    owns: PhantomData<*mut T>,
}

impl<T: ?Sized> Capsule<T> {
    #[inline]
    pub(crate) fn new<V: Erase<T>>(value: V) -> Self {
        if const { fits::<V>() } { Self::holding(value) } else { Self::holding(BoxedValue(Box::new(value))) }
    }

    #[inline]
    fn holding<V: Erase<T>>(value: V) -> Self {
        assert!(fits::<V>());
        let mut room = Room::new(MaybeUninit::uninit());
        // SAFETY: a `V` fits the room.
        unsafe { room.get_mut().as_mut_ptr().cast::<V>().write(value) };
        let calls = &const {
            Vtable {
                // SAFETY: the caller vouches that the room holds a `V`, and has borrowed it for as long.
                get: |room| unsafe { &*room.get().cast::<V>() }.erase(),
                // SAFETY: the same, uniquely.
                get_mut: |room| unsafe { &mut *room.get().cast::<V>() }.erase_mut(),
                // SAFETY: the same, and the value is never used again.
                drop: |room| unsafe { room.get().cast::<V>().drop_in_place() },
            }
        };
        Self { room, calls, owns: PhantomData }
    }

    #[inline]
    pub(crate) fn get(&self) -> &T {
        // SAFETY: `holding` alone sets the fields, so `calls` were made for the value in the room.
        unsafe { (self.calls.get)(&self.room) }
    }

    #[inline]
    pub(crate) fn get_mut(&mut self) -> &mut T {
        // SAFETY: as in `get`.
        unsafe { (self.calls.get_mut)(&mut self.room) }
    }
}

impl<T: ?Sized> Drop for Capsule<T> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: as in `get`, and the room is never used again.
        unsafe { (self.calls.drop)(&mut self.room) }
    }
}

const fn fits<V>() -> bool {
    size_of::<V>() <= size_of::<Room>() && align_of::<V>() <= align_of::<Room>()
}
