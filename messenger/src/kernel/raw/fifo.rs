//! Values of many types, first in first out, side by side in one buffer.
//!
//! # Invariants
//!
//! 1. From `read` to its length, `words` holds whole records: a [`Head`], then a live item of the type that `types` has
//!    under the head's key. An item that needs more alignment than a word is boxed.
//! 2. An entry of `types` never changes once it is made.
//! 3. Each bookmark of a position that has not been popped gives where that record starts, counted from `base`.

use std::any::TypeId;
use std::collections::VecDeque;
use std::marker::PhantomData;
use std::mem::{self, MaybeUninit};

use crate::collections::{Table, growth};
use crate::defer::finally;
use crate::model::address::Address;
use crate::model::index::RouteId;
use crate::model::message::AnyMessage;

type Word = MaybeUninit<u64>;

/// What can wait, beside an [`Address`] and a `T`, to be given to an `H`.
pub(crate) trait Item<H, T>: 'static {
    /// The same each time, and shared with no other type that goes into the same buffer.
    fn key() -> RouteId;
    fn arrive(self, host: &mut H, address: Address, extra: T);

    /// Its message, for those who look into the buffer.
    fn message(&self) -> Option<&dyn AnyMessage> {
        None
    }

    fn message_mut(&mut self) -> Option<&mut dyn AnyMessage> {
        None
    }
}

#[repr(C)]
struct Head<T> {
    extra: T,
    address: Address,
    key: RouteId,
}

/// Each function must be given a record of the type for which it was made.
struct ItemType<H, T> {
    type_id: TypeId,
    words: usize,
    /// Moves the item out before any other code runs.
    arrive: unsafe fn(&mut H, *mut Head<T>),
    message: unsafe fn(*mut Head<T>) -> Option<*const dyn AnyMessage>,
    message_mut: unsafe fn(*mut Head<T>) -> Option<*mut dyn AnyMessage>,
    drop: unsafe fn(*mut Head<T>),
}

#[repr(C)]
struct Record<T, I> {
    head: Head<T>,
    item: I,
}

struct Boxed<I>(Box<I>);

impl<H, T, I: Item<H, T>> Item<H, T> for Boxed<I> {
    fn key() -> RouteId {
        I::key()
    }

    fn arrive(self, host: &mut H, address: Address, extra: T) {
        self.0.arrive(host, address, extra);
    }

    fn message(&self) -> Option<&dyn AnyMessage> {
        self.0.message()
    }

    fn message_mut(&mut self) -> Option<&mut dyn AnyMessage> {
        self.0.message_mut()
    }
}

impl<H, T: Copy> ItemType<H, T> {
    fn of<I: Item<H, T>>() -> Self {
        Self {
            type_id: TypeId::of::<I>(),
            words: words_for::<T, I>(),
            arrive: |host, head| {
                // SAFETY: the caller gives a record of this type, and never uses it again.
                let Record { head, item } = unsafe { head.cast::<Record<T, I>>().read() };
                item.arrive(host, head.address, head.extra);
            },
            // SAFETY: the caller gives a record of this type.
            message: |head| unsafe { &(*head.cast::<Record<T, I>>()).item }.message().map(|it| it as _),
            // SAFETY: the same, which it has borrowed uniquely.
            message_mut: |head| unsafe { &mut (*head.cast::<Record<T, I>>()).item }.message_mut().map(|it| it as _),
            // SAFETY: the same, which it never uses again.
            drop: |head| unsafe { head.cast::<Record<T, I>>().drop_in_place() },
        }
    }
}

const fn words_for<T, I>() -> usize {
    size_of::<Record<T, I>>().div_ceil(size_of::<Word>())
}

const fn fits<T, I>() -> bool {
    align_of::<Record<T, I>>() <= align_of::<Word>()
}

pub(crate) struct Fifo<H, T: Copy> {
    words: Vec<Word>,
    read: usize,
    /// How many words have been cut from the front.
    base: u64,
    /// Positions count from the first item that was ever pushed.
    popped: u64,
    pushed: u64,
    types: Table<RouteId, Option<ItemType<H, T>>>,
    bookmarks: VecDeque<(u64, u64)>,
    /// The items need be neither `Send` nor `Sync`.
    owns: PhantomData<*mut ()>,
}

impl<H, T: Copy> Default for Fifo<H, T> {
    fn default() -> Self {
        let (types, bookmarks) = (Table::default(), VecDeque::new());
        Self { words: Vec::new(), read: 0, base: 0, popped: 0, pushed: 0, types, bookmarks, owns: PhantomData }
    }
}

impl<H, T: Copy> Fifo<H, T> {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        (self.pushed - self.popped) as usize
    }

    /// The position of the first item.
    #[inline(always)]
    pub(crate) fn popped(&self) -> u64 {
        self.popped
    }

    /// The position that the next item will have.
    #[inline]
    pub(crate) fn pushed(&self) -> u64 {
        self.pushed
    }

    /// Hands the item back unless its type is known here under the address's route, and there is room without growing.
    #[inline(always)]
    pub(crate) fn try_push<I: Item<H, T>>(&mut self, address: Address, extra: T, item: I) -> Result<(), I> {
        let Some(key) = address.route else { return Err(item) };
        self.try_push_as(key, address, extra, item)
    }

    #[inline(always)]
    fn try_push_as<I: Item<H, T>>(&mut self, key: RouteId, address: Address, extra: T, item: I) -> Result<(), I> {
        let (len, words) = (self.words.len(), const { words_for::<T, I>() });
        let is_known = matches!(self.types.find(key), Some(known) if known.type_id == TypeId::of::<I>());
        if !is_known || const { !fits::<T, I>() } || self.words.capacity() - len < words {
            return Err(item);
        }
        // SAFETY: there is room for the record, which needs no more alignment than a word, and `types` describes it.
        unsafe {
            let record = Record { head: Head { extra, address, key }, item };
            self.words.as_mut_ptr().add(len).cast::<Record<T, I>>().write(record);
            self.words.set_len(len + words);
        }
        self.pushed += 1;
        Ok(())
    }

    pub(crate) fn push<I: Item<H, T>>(&mut self, address: Address, extra: T, item: I) {
        if const { fits::<T, I>() } {
            self.push_fitting(address, extra, item);
        } else {
            self.push_fitting(address, extra, Boxed(Box::new(item)));
        }
    }

    fn push_fitting<I: Item<H, T>>(&mut self, address: Address, extra: T, item: I) {
        let key = I::key();
        self.types.entry(key).get_or_insert_with(ItemType::of::<I>);
        self.make_room(words_for::<T, I>());
        assert!(self.try_push_as(key, address, extra, item).is_ok(), "two types have one key");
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

    fn cut_front(&mut self) {
        self.words.drain(..self.read);
        self.base += mem::take(&mut self.read) as u64;
    }

    /// Lets [`bookmarked`](Self::bookmarked) find the item that is pushed next.
    pub(crate) fn bookmark_next(&mut self) {
        let passed = self.bookmarks.partition_point(|&(position, _)| position < self.popped);
        self.bookmarks.drain(..passed);
        self.bookmarks.push_back((self.pushed, self.base + self.words.len() as u64));
    }

    pub(crate) fn bookmarked(&mut self, position: u64) -> Option<(&mut T, &mut dyn AnyMessage)> {
        let at = self.bookmarks.binary_search_by_key(&position, |&(position, _)| position).ok()?;
        if !(self.popped..self.pushed).contains(&position) {
            return None;
        }
        let head = self.words.as_mut_ptr().wrapping_add((self.bookmarks[at].1 - self.base) as usize).cast::<Head<T>>();
        // SAFETY: by invariant 3 a record starts there. Its head and its item are apart, and `self` is borrowed uniquely.
        unsafe { Some((&mut (*head).extra, &mut *(self.types[(*head).key].message_mut)(head)?)) }
    }

    /// Passes over the first record, and gives it with its type. The caller must move its item out or drop it.
    #[inline(always)]
    fn pop(&mut self) -> Option<(*mut Head<T>, &ItemType<H, T>)> {
        if self.read == self.words.len() {
            return None;
        }
        // SAFETY: by invariant 1 a record starts there, and its key has a type.
        let (head, item_type) = unsafe {
            let head = self.words.as_mut_ptr().add(self.read).cast::<Head<T>>();
            (head, self.types.find((*head).key).unwrap_unchecked())
        };
        self.read += item_type.words;
        self.popped += 1;
        Some((head, item_type))
    }

    /// Gives the first item of the host's buffer to the host. Says whether there was one.
    #[inline(always)]
    pub(crate) fn deliver_first(host: &mut H, fifo: impl FnOnce(&mut H) -> &mut Self) -> bool {
        let Some((head, &ItemType { arrive, .. })) = fifo(host).pop() else { return false };
        // SAFETY: the function was made for this record, which has been passed over, and no code has run since.
        unsafe { arrive(host, head) };
        true
    }

    /// Each item's position and message, first to last.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (u64, Address, T, Option<&dyn AnyMessage>)> {
        let mut at = self.read;
        (self.popped..self.pushed).map(move |position| {
            // SAFETY: by invariant 1 a record starts there. It is only read, while `self` is borrowed.
            unsafe {
                let head = self.words.as_ptr().add(at).cast::<Head<T>>().cast_mut();
                let item_type = &self.types[(*head).key];
                at += item_type.words;
                (position, (*head).address, (*head).extra, (item_type.message)(head).map(|message| &*message))
            }
        })
    }

    /// Moves the first item to the end of `other`, with any changes to its head. Says whether there was one.
    pub(crate) fn move_first_to(&mut self, other: &mut Self, change: impl FnOnce(&mut Address, &mut T)) -> bool {
        let Some((head, item_type)) = self.pop() else { return false };
        // SAFETY: it is a whole record that has been passed over, so it is moved, to a buffer that knows its type.
        unsafe {
            change(&mut (*head).address, &mut (*head).extra);
            let known = other.types.entry((*head).key).get_or_insert(ItemType { ..*item_type });
            assert!(known.type_id == item_type.type_id, "two types have one key");
            other.make_room(item_type.words);
            let len = other.words.len();
            other.words.as_mut_ptr().add(len).copy_from_nonoverlapping(head.cast(), item_type.words);
            other.words.set_len(len + item_type.words);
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
        while let Some((head, item_type)) = self.pop() {
            // SAFETY: the function was made for this record, which has been passed over.
            unsafe { (item_type.drop)(head) }
        }
    }
}

impl<H, T: Copy> Drop for Fifo<H, T> {
    fn drop(&mut self) {
        // If one item's `Drop` panics, the second call drops the rest.
        finally(self, Self::drop_items).drop_items();
    }
}
