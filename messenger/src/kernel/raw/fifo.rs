//! Values of many types, first in first out, side by side in one buffer.
//!
//! # Invariants
//!
//! 1. From `read` to its length, `words` holds whole records: a reference to an [`ItemType`], then a live item of that
//!    type. An item that needs more alignment than a word is boxed.
//! 2. Each bookmark of a position that has not been popped gives where that record starts, counted from `base`.
//! 3. `allowed` is at most the capacity of `words`.
//! 4. There are `pushed - popped` records, and `due` is at most `pushed`.

use std::collections::VecDeque;
use std::marker::PhantomData;
use std::mem::{self, MaybeUninit};

use crate::collections::growth;
use crate::defer::finally;
use crate::hints::unlikely;
use crate::model::address::Address;
use crate::model::message::AnyMessage;

type Word = MaybeUninit<u64>;

/// What can wait to be given to an `H`.
pub(crate) trait Item<H>: 'static {
    fn arrive(self, holder: &mut H);
    fn address(&self) -> Address;

    /// Its message, for those who look into the buffer.
    fn message(&self) -> Option<&dyn AnyMessage> {
        None
    }

    fn message_mut(&mut self) -> Option<&mut dyn AnyMessage> {
        None
    }
}

/// Whether inlining the push of a `T` would cost a debug build much stack, since that copies it at every step.
pub(crate) const fn is_large<T>() -> bool {
    size_of::<T>() > 256
}

/// Each function must be given a record of the type for which it was made.
struct ItemType<H> {
    words: usize,
    /// Is given the holder, a pointer made from that to its buffer's `read`, and the record there. It advances `read` and
    /// moves the item out before it borrows the holder. Were its caller to add `words`, each delivery would wait for two
    /// loads of the one before.
    arrive: unsafe fn(*mut H, *mut usize, *mut Word),
    read: unsafe fn(*const Word) -> (Address, Option<*const dyn AnyMessage>),
    message_mut: unsafe fn(*mut Word) -> Option<*mut dyn AnyMessage>,
    drop: unsafe fn(*mut Word),
}

#[repr(C)]
struct ItemRecord<H: 'static, I> {
    item_type: &'static ItemType<H>,
    item: I,
}

impl<H, I: Item<H>> ItemRecord<H, I> {
    const FITS: bool = align_of::<Self>() <= align_of::<Word>();
    const WORDS: usize = size_of::<Self>().div_ceil(size_of::<Word>());
    const TYPE: &'static ItemType<H> = &ItemType {
        words: Self::WORDS,
        // SAFETY: the caller gives a record of this type, which it never uses again. `read` is made from `holder`, which
        // is unique, and is not used once that is.
        arrive: |holder, read, record| unsafe {
            *read += Self::WORDS;
            record.cast::<Self>().read().item.arrive(&mut *holder);
        },
        read: |record| {
            // SAFETY: the caller gives a record of this type.
            let item = unsafe { &(*record.cast::<Self>()).item };
            (item.address(), item.message().map(|it| it as _))
        },
        // SAFETY: the same, which it has borrowed uniquely.
        message_mut: |record| unsafe { &mut (*record.cast::<Self>()).item }.message_mut().map(|it| it as _),
        // SAFETY: the same, which it never uses again.
        drop: |record| unsafe { record.cast::<Self>().drop_in_place() },
    };
}

struct BoxedItem<I>(Box<I>);

impl<H, I: Item<H>> Item<H> for BoxedItem<I> {
    fn arrive(self, holder: &mut H) {
        self.0.arrive(holder);
    }

    fn address(&self) -> Address {
        self.0.address()
    }

    fn message(&self) -> Option<&dyn AnyMessage> {
        self.0.message()
    }

    fn message_mut(&mut self) -> Option<&mut dyn AnyMessage> {
        self.0.message_mut()
    }
}

pub(crate) struct Fifo<H: 'static> {
    words: Vec<Word>,
    read: usize,
    /// How long [`try_push`](Self::try_push) may make `words`.
    allowed: usize,
    /// How many words have been cut from the front.
    base: u64,
    /// Positions count from the first item that was ever pushed.
    popped: u64,
    pushed: u64,
    /// The position past the last item that [`deliver_due`](Self::deliver_due) may take.
    due: u64,
    bookmarks: VecDeque<(u64, u64)>,
    /// The items need be neither `Send` nor `Sync`, and take exactly an `H`.
    owns: PhantomData<*mut H>,
}

impl<H> Default for Fifo<H> {
    fn default() -> Self {
        Self {
            words: Vec::new(),
            read: 0,
            allowed: 0,
            base: 0,
            popped: 0,
            pushed: 0,
            due: 0,
            bookmarks: VecDeque::new(),
            owns: PhantomData,
        }
    }
}

impl<H> Fifo<H> {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        (self.pushed - self.popped) as usize
    }

    /// The position of the first item.
    #[inline(always)]
    pub(crate) fn popped(&self) -> u64 {
        self.popped
    }

    /// The position that the next item will have.
    #[inline(always)]
    pub(crate) fn pushed(&self) -> u64 {
        self.pushed
    }

    /// Lets [`try_push`](Self::try_push) add no more than `count` items, and perhaps fewer, until it is called again.
    #[inline]
    pub(crate) fn allow(&mut self, count: usize) {
        // Each takes a word at least.
        self.allowed = self.words.capacity().min(self.words.len().saturating_add(count));
    }

    /// Hands the item back unless it is [allowed](Self::allow), and there is room for it as it is.
    #[inline(always)]
    pub(crate) fn try_push<I: Item<H>>(&mut self, item: I) -> Result<(), I> {
        if !ItemRecord::<H, I>::FITS || self.words.len() + ItemRecord::<H, I>::WORDS > self.allowed {
            unlikely();
            return Err(item);
        }
        // SAFETY: it fits, and by invariant 3 there is room.
        unsafe { self.write(item) };
        Ok(())
    }

    /// # Safety
    ///
    /// Its record must fit, and there must be room for it.
    #[inline(always)]
    unsafe fn write<I: Item<H>>(&mut self, item: I) {
        let len = self.words.len();
        // SAFETY: there is room for the record, which needs no more alignment than a word.
        unsafe {
            let record = ItemRecord { item_type: ItemRecord::<H, I>::TYPE, item };
            self.words.as_mut_ptr().add(len).cast::<ItemRecord<H, I>>().write(record);
            self.words.set_len(len + ItemRecord::<H, I>::WORDS);
        }
        self.pushed += 1;
    }

    /// It may end what has been [allowed](Self::allow).
    pub(crate) fn push<I: Item<H>>(&mut self, item: I) {
        if ItemRecord::<H, I>::FITS { self.push_fitting(item) } else { self.push_fitting(BoxedItem(Box::new(item))) }
    }

    fn push_fitting<I: Item<H>>(&mut self, item: I) {
        assert!(ItemRecord::<H, I>::FITS);
        self.make_room(ItemRecord::<H, I>::WORDS);
        // SAFETY: both have just been seen to.
        unsafe { self.write(item) };
    }

    /// Frees enough that the words which are moved here are paid for by the pushes until the next time.
    fn make_room(&mut self, words: usize) {
        const LEAST: usize = 256;
        if self.words.capacity() - self.words.len() < words {
            self.cut_front();
            let len = self.words.len();
            if self.words.capacity() - len < words + len / 16 {
                self.words.reserve_exact(words + growth(len).max(LEAST));
            }
        }
    }

    /// Starts again at the front if it is empty, where the memory is likelier to be in the cache.
    #[inline]
    pub(crate) fn reset_if_empty(&mut self) {
        if self.popped == self.pushed {
            self.allowed = self.allowed.saturating_sub(self.read);
            self.words.clear();
            self.base += mem::take(&mut self.read) as u64;
        }
    }

    fn cut_front(&mut self) {
        self.allowed = 0;
        self.words.drain(..self.read);
        self.base += mem::take(&mut self.read) as u64;
    }

    /// Lets [`bookmarked`](Self::bookmarked) find the item that is pushed next.
    pub(crate) fn bookmark_next(&mut self) {
        let passed = self.bookmarks.partition_point(|&(position, _)| position < self.popped);
        self.bookmarks.drain(..passed);
        self.bookmarks.push_back((self.pushed, self.base + self.words.len() as u64));
    }

    pub(crate) fn bookmarked(&mut self, position: u64) -> Option<&mut dyn AnyMessage> {
        let at = self.bookmarks.binary_search_by_key(&position, |&(position, _)| position).ok()?;
        if !(self.popped..self.pushed).contains(&position) {
            return None;
        }
        let record = self.words.as_mut_ptr().wrapping_add((self.bookmarks[at].1 - self.base) as usize);
        // SAFETY: by invariant 2 a record starts there, and `self` is borrowed uniquely.
        unsafe { Some(&mut *(Self::type_of(record).message_mut)(record)?) }
    }

    /// # Safety
    ///
    /// A record of this buffer must start there.
    #[inline(always)]
    unsafe fn type_of(record: *const Word) -> &'static ItemType<H> {
        // SAFETY: it is the first field of every record.
        unsafe { *record.cast() }
    }

    /// Passes over the first record, and gives it with its type. The caller must move its item out or drop it.
    #[inline]
    fn pop(&mut self) -> Option<(*mut Word, &'static ItemType<H>)> {
        if self.popped == self.pushed {
            return None;
        }
        // SAFETY: by invariant 1 a record starts there.
        let (record, item_type) = unsafe {
            let record = self.words.as_mut_ptr().add(self.read);
            (record, Self::type_of(record))
        };
        self.read += item_type.words;
        self.popped += 1;
        Some((record, item_type))
    }

    /// Makes the items before a position due, and no others.
    #[inline]
    pub(crate) fn set_due(&mut self, end: u64) {
        self.due = end.min(self.pushed);
    }

    /// Gives the first item of the holder's buffer to the holder. Says whether there was one.
    #[inline(always)]
    pub(crate) fn deliver_first(holder: &mut H, fifo: impl FnOnce(&mut H) -> &mut Self) -> bool {
        Self::deliver::<false>(holder, fifo)
    }

    /// The same, if that is [due](Self::set_due).
    #[inline(always)]
    pub(crate) fn deliver_due(holder: &mut H, fifo: impl FnOnce(&mut H) -> &mut Self) -> bool {
        Self::deliver::<true>(holder, fifo)
    }

    #[inline(always)]
    fn deliver<const IF_DUE: bool>(holder: &mut H, fifo: impl FnOnce(&mut H) -> &mut Self) -> bool {
        let holder = &raw mut *holder;
        // SAFETY: it comes from a unique reference, which is not used again.
        let this = fifo(unsafe { &mut *holder });
        if this.popped >= if IF_DUE { this.due } else { this.pushed } {
            return false;
        }
        this.popped += 1;
        // SAFETY: by invariants 1 and 4 a record starts there, and the function was made for it.
        unsafe {
            let record = this.words.as_mut_ptr().add(this.read);
            (Self::type_of(record).arrive)(holder, &raw mut this.read, record);
        }
        true
    }

    /// Each item's position, address and message, first to last.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (u64, Address, Option<&dyn AnyMessage>)> {
        let mut at = self.read;
        (self.popped..self.pushed).map(move |position| {
            // SAFETY: by invariant 1 a record starts there. It is only read, while `self` is borrowed.
            unsafe {
                let record = self.words.as_ptr().add(at);
                at += Self::type_of(record).words;
                let (address, message) = (Self::type_of(record).read)(record);
                (position, address, message.map(|message| &*message))
            }
        })
    }

    /// Moves the first item to the end of `other`. Says whether there was one.
    pub(crate) fn move_first_to(&mut self, other: &mut Self) -> bool {
        let Some((record, &ItemType { words, .. })) = self.pop() else { return false };
        other.make_room(words);
        let len = other.words.len();
        // SAFETY: it is a whole record that has been passed over, and there is room for it.
        unsafe {
            other.words.as_mut_ptr().add(len).copy_from_nonoverlapping(record, words);
            other.words.set_len(len + words);
        }
        other.pushed += 1;
        true
    }

    /// An empty buffer whose first item will have the position of this one's first.
    pub(crate) fn successor(&self) -> Self {
        let mut empty = Self::default();
        (empty.popped, empty.pushed) = (self.popped, self.popped);
        empty
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.cut_front();
        self.words.shrink_to_fit();
        self.bookmarks.retain(|&(position, _)| position >= self.popped);
        self.bookmarks.shrink_to_fit();
    }

    fn drop_items(&mut self) {
        while let Some((record, item_type)) = self.pop() {
            // SAFETY: the function was made for this record, which has been passed over.
            unsafe { (item_type.drop)(record) }
        }
    }
}

impl<H> Drop for Fifo<H> {
    fn drop(&mut self) {
        // If one item's `Drop` panics, the second call drops the rest.
        finally(self, Self::drop_items).drop_items();
    }
}
