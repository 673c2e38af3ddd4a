//! The system allocator, with counts of what the calling thread asks of it.
//!
//! The counts are thread-local because atomic ones would slow the contestants that allocate.

#![expect(unsafe_code, reason = "`GlobalAlloc` is an unsafe trait")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
    static LIVE_BYTES: Cell<isize> = const { Cell::new(0) };
}

/// How many times this thread has allocated or reallocated.
pub fn allocations() -> u64 {
    ALLOCATIONS.get()
}

/// The bytes that this thread has allocated, less those that it has freed.
pub fn live_bytes() -> isize {
    LIVE_BYTES.get()
}

fn count_allocation(size: usize) {
    ALLOCATIONS.set(ALLOCATIONS.get() + 1);
    LIVE_BYTES.set(LIVE_BYTES.get().wrapping_add_unsigned(size));
}

fn count_release(size: usize) {
    LIVE_BYTES.set(LIVE_BYTES.get().wrapping_sub_unsigned(size));
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to `System` unchanged. The counters have constant initialisers and no
// destructors, so touching them neither allocates nor panics.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count_allocation(layout.size());
        // SAFETY: our caller has made the promises that `System` asks for.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count_allocation(layout.size());
        // SAFETY: our caller has made the promises that `System` asks for.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        count_release(layout.size());
        count_allocation(new_size);
        // SAFETY: the block came from `System`, and our caller vouches for the layout and size.
        unsafe { System.realloc(block, layout, new_size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count_release(layout.size());
        // SAFETY: the block came from `System`, and our caller vouches for the layout.
        unsafe { System.dealloc(block, layout) }
    }
}
