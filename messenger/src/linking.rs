//! Refuses the two ways of linking under which a messenger would go wrong in silence.
//!
//! A C linker leaves out the parts of a static library that nothing refers to, and with them handlers. A dynamic library
//! has its own copy of our statics, so it numbers types, ids and categories differently from the program that loads it.

use std::ops::{Deref, DerefMut};
use std::ptr;
use std::sync::atomic::AtomicBool;

use messenger_markers::Marker;
use messenger_unreferenced as _;

/// `inventory` is silently empty on a platform that it does not know.
pub(crate) fn registration_works() -> bool {
    Marker::Referenced.is_present()
}

/// Panics if the linker may have dropped handlers.
pub(crate) fn check_nothing_dropped() {
    // For WebAssembly even rustc may leave out a crate that nothing refers to, so the marker proves nothing there.
    let has_dropped = !cfg!(target_family = "wasm") && registration_works() && !Marker::Unreferenced.is_present();
    assert!(
        !has_dropped,
        "the linker has dropped the parts of this static library that nothing refers to, so some handlers might never \
         run. Link all of it: `-Wl,--whole-archive libgame.a -Wl,--no-whole-archive` on Linux and Android, \
         `-Wl,-force_load,libgame.a` on Apple's systems, or `/WHOLEARCHIVE:game.lib` with MSVC"
    );
}

/// Its address tells this copy of the library from others. It is writable so that no linker merges it with a constant.
static HERE: AtomicBool = AtomicBool::new(false);

/// A number of so many `bits`, which is most unlikely to be near that of another copy of the library.
pub(crate) fn number_of_copy(bits: u32) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
    (ptr::from_ref(&HERE).addr() as u64).wrapping_mul(GOLDEN_RATIO) >> (u64::BITS - bits)
}

/// The copy of the library that made a value.
#[derive(Clone, Copy)]
pub(crate) struct Mark(&'static AtomicBool);

impl Mark {
    #[inline(always)]
    pub(crate) fn here() -> Self {
        Self(&HERE)
    }

    #[inline(always)]
    pub(crate) fn is_here(self) -> bool {
        ptr::eq(self.0, &HERE)
    }

    /// Panics if the calling code belongs to another copy.
    #[inline(always)]
    pub(crate) fn check(self) {
        if !self.is_here() {
            refuse_other_copy();
        }
    }
}

#[cold]
#[inline(never)]
pub(crate) fn refuse_other_copy() -> ! {
    panic!(
        "this value comes from another copy of the `messenger` crate, as in a plugin loaded with `dlopen`, and each copy \
         numbers types in its own way. Let the plugin pass plain data, and make the call in the program that owns the \
         messenger"
    )
}

/// A pointer that only the copy of the library that made it can follow.
pub(crate) struct Local<P> {
    pointer: P,
    mark: Mark,
}

impl<P> Local<P> {
    #[inline(always)]
    pub(crate) fn new(pointer: P) -> Self {
        Self { pointer, mark: Mark::here() }
    }

    pub(crate) fn pointer(&self) -> &P {
        self.mark.check();
        &self.pointer
    }

    #[inline]
    pub(crate) fn into_inner(self) -> P {
        self.mark.check();
        self.pointer
    }
}

impl<P: Default> Default for Local<P> {
    fn default() -> Self {
        Self::new(P::default())
    }
}

impl<P: Deref> Deref for Local<P> {
    type Target = P::Target;

    #[inline]
    fn deref(&self) -> &P::Target {
        self.mark.check();
        &self.pointer
    }
}

impl<P: DerefMut> DerefMut for Local<P> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut P::Target {
        self.mark.check();
        &mut self.pointer
    }
}
