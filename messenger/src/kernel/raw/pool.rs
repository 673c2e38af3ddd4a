//! Room for the listeners of one type, side by side, at addresses that never change.

use std::alloc::{self, Layout};
use std::any::TypeId;
use std::cell::RefCell;
use std::ptr::NonNull;
use std::rc::Rc;

use crate::model::id::ListenerId;
use crate::model::index::{Index, PoolIndex};

/// In bytes. A smaller chunk would cost more to allocate than it saves.
const FIRST: usize = 256;
/// In bytes. Past this, a pool grows by an eighth.
const DOUBLES_UP_TO: usize = 1 << 16;

/// Owns memory only. The arena knows which places hold a value, and drops those.
pub(super) struct Pool {
    pub(super) type_id: TypeId,
    /// # Safety
    ///
    /// The pointer must be to a value of this pool's type, which is never used again.
    pub(super) drop_value: unsafe fn(NonNull<u8>),
    /// The layout of one value; never of size zero.
    layout: Layout,
    chunks: Vec<(NonNull<u8>, Layout)>,
    /// How many bytes of the last chunk have been handed out.
    used: usize,
    len: usize,
    vacant: Vec<(PoolIndex, NonNull<u8>)>,
    /// How often a value has left.
    departures: u64,
    slices: RefCell<Option<Rc<Slices>>>,
}

/// Where the values of some listeners lie: the first and the length of each slice. It holds until any value leaves,
/// or is given another id.
pub(super) struct Slices {
    pub(super) all: Vec<(NonNull<u8>, usize)>,
    ids: Rc<[ListenerId]>,
    departures: u64,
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
            len: 0,
            vacant: Vec::new(),
            departures: 0,
            slices: RefCell::default(),
        }
    }

    /// How many places it has, vacant or not.
    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn stride(&self) -> usize {
        self.layout.size()
    }

    /// What `find` gives, or gave for this very list if no value has left since.
    pub(super) fn slices_of(
        &self,
        ids: &Rc<[ListenerId]>,
        find: impl FnOnce() -> Option<Vec<(NonNull<u8>, usize)>>,
    ) -> Option<Rc<Slices>> {
        let mut known = self.slices.borrow_mut();
        if known.as_ref().is_none_or(|it| !Rc::ptr_eq(&it.ids, ids) || it.departures != self.departures) {
            *known = Some(Rc::new(Slices { all: find()?, ids: Rc::clone(ids), departures: self.departures }));
        }
        known.clone()
    }

    pub(super) fn forget_slices(&mut self) {
        self.slices.take();
    }

    /// Frees the chunks at the end that hold no value. Gives the first index past those that are left.
    pub(super) fn shrink_to_fit(&mut self) -> PoolIndex {
        self.slices.take();
        self.vacant.sort_unstable_by_key(|&(index, _)| index);
        while let Some(&(chunk, layout)) = self.chunks.last() {
            let count = self.used / self.layout.size();
            let Some(kept) = self.vacant.len().checked_sub(count) else { break };
            if self.vacant[kept].0.position() != self.len - count {
                break;
            }
            self.vacant.truncate(kept);
            self.chunks.pop();
            self.len -= count;
            self.used = self.chunks.last().map_or(0, |(_, layout)| layout.size() - 1);
            // SAFETY: `add_chunk` allocated it with this layout. Its indices were the highest, and all were vacant.
            unsafe { alloc::dealloc(chunk.as_ptr(), layout) }
        }
        self.vacant.reverse();
        self.vacant.shrink_to_fit();
        PoolIndex::at(self.len)
    }

    /// Finds unused room that is sized and aligned for the pool's type.
    #[inline]
    pub(super) fn claim(&mut self) -> (PoolIndex, NonNull<u8>) {
        self.vacant.pop().unwrap_or_else(|| self.claim_new())
    }

    #[inline]
    pub(super) fn vacate(&mut self, index: PoolIndex, room: NonNull<u8>) {
        self.departures += 1;
        self.vacant.push((index, room));
    }

    #[inline(never)]
    fn claim_new(&mut self) -> (PoolIndex, NonNull<u8>) {
        let index = PoolIndex::at(self.len);
        let chunk = match self.chunks.last() {
            Some(&(chunk, layout)) if self.used + self.layout.size() < layout.size() => chunk,
            _ => self.add_chunk(),
        };
        // SAFETY: the chunk has room for a value after `used`.
        let room = unsafe { chunk.add(self.used) };
        self.used += self.layout.size();
        self.len += 1;
        (index, room)
    }

    fn add_chunk(&mut self) -> NonNull<u8> {
        // Doubling keeps a crowd in few pieces, until that would waste much.
        let count = self
            .len
            .max(FIRST / self.layout.size())
            .clamp(1, (DOUBLES_UP_TO / self.layout.size()).max(self.len / 8 + 1));
        // The spare byte keeps two chunks from ever looking like one.
        let size = self.layout.size().checked_mul(count).and_then(|size| size.checked_add(1));
        let layout = size.and_then(|size| Layout::from_size_align(size, self.layout.align()).ok());
        let layout = layout.expect("too many listeners");
        // SAFETY: the size is at least that of one value, which is not zero.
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
