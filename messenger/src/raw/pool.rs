//! Room for the listeners of one type, side by side, at addresses that never change.

use std::alloc::{self, Layout};
use std::any::TypeId;
use std::ptr::NonNull;

use crate::index::{Berth, Index};

/// Owns memory only. The arena knows which berths hold a value, and drops those.
pub(super) struct Pool {
    pub(super) type_id: TypeId,
    /// # Safety
    ///
    /// The pointer must be to a value of this pool's type, which is never used again.
    pub(super) drop_value: unsafe fn(NonNull<u8>),
    /// The layout of one berth; never of size zero.
    layout: Layout,
    chunks: Vec<(NonNull<u8>, Layout)>,
    /// How many bytes of the last chunk have been handed out.
    used: usize,
    berths: usize,
    vacant: Vec<(Berth, NonNull<u8>)>,
}

impl Pool {
    pub(super) fn of<L: 'static>() -> Self {
        let layout = Layout::from_size_align(size_of::<L>().max(1), align_of::<L>());
        Self {
            type_id: TypeId::of::<L>(),
            // SAFETY: the field's contract is that of `drop_in_place`.
            drop_value: |value| unsafe { value.cast::<L>().drop_in_place() },
            layout: layout.expect("a type has a valid layout").pad_to_align(),
            chunks: Vec::new(),
            used: 0,
            berths: 0,
            vacant: Vec::new(),
        }
    }

    /// Finds unused room that is sized and aligned for the pool's type.
    #[inline]
    pub(super) fn claim(&mut self) -> (Berth, NonNull<u8>) {
        self.vacant.pop().unwrap_or_else(|| self.claim_new())
    }

    #[inline]
    pub(super) fn vacate(&mut self, berth: Berth, room: NonNull<u8>) {
        self.vacant.push((berth, room));
    }

    fn claim_new(&mut self) -> (Berth, NonNull<u8>) {
        let berth = Berth::at(self.berths);
        let chunk = match self.chunks.last() {
            Some(&(chunk, layout)) if self.used < layout.size() => chunk,
            _ => self.add_chunk(),
        };
        // SAFETY: a chunk is a whole number of berths, and `used` is less than its size.
        let room = unsafe { chunk.add(self.used) };
        self.used += self.layout.size();
        self.berths += 1;
        (berth, room)
    }

    fn add_chunk(&mut self) -> NonNull<u8> {
        let size = self.layout.size().checked_mul(self.berths / 4 + 1);
        let layout = size.and_then(|size| Layout::from_size_align(size, self.layout.align()).ok());
        let layout = layout.expect("too many listeners");
        // SAFETY: the size is at least that of one berth, which is not zero.
        let chunk = NonNull::new(unsafe { alloc::alloc(layout) }).unwrap_or_else(|| alloc::handle_alloc_error(layout));
        self.chunks.push((chunk, layout));
        self.used = 0;
        chunk
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        for &(chunk, layout) in &self.chunks {
            // SAFETY: `add_chunk` allocated it with this layout.
            unsafe { alloc::dealloc(chunk.as_ptr(), layout) }
        }
    }
}
