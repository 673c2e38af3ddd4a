//! Vectors indexed by a typed [`Index`], which grow gently.

use std::collections::VecDeque;
use std::iter;
use std::marker::PhantomData;

use crate::hints::cold;
use crate::model::index::Index;

/// Growing by an eighth is still amortised constant, and bounds the slack that doubling would leave per item.
pub(crate) fn growth(len: usize) -> usize {
    len / 8 + 4
}

/// Spares a small messenger, such as a fork, most of its reallocations.
const LEAST_GROWTH: usize = 16;

pub(crate) trait PushGently<T> {
    fn push_gently(&mut self, item: T);
}

impl<T> PushGently<T> for Vec<T> {
    #[inline]
    fn push_gently(&mut self, item: T) {
        if self.len() != self.capacity() {
            return self.push(item);
        }
        cold(|| self.reserve_exact(growth(self.len())));
        self.push(item);
    }
}

impl<T> PushGently<T> for VecDeque<T> {
    #[inline]
    fn push_gently(&mut self, item: T) {
        if self.len() != self.capacity() {
            return self.push_back(item);
        }
        cold(|| self.reserve_exact(growth(self.len())));
        self.push_back(item);
    }
}

/// With `expect`, the compiler loads the message ahead of each lookup.
#[cold]
#[inline(never)]
pub(super) fn no_entry() -> ! {
    unreachable!("an index names no entry")
}

/// A value for every index. It holds the default until written, so a table that nobody uses takes no memory.
pub(crate) struct Table<I, T> {
    /// By [`Index::number`], which spares every lookup a subtraction and leaves the first unused.
    items: Vec<T>,
    index: PhantomData<I>,
}

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Self { items: Vec::new(), index: PhantomData }
    }
}

impl<I: Index, T: Default> Table<I, T> {
    /// One that need not grow for any index before `end`.
    pub(crate) fn with_room(end: I) -> Self {
        Self { items: iter::repeat_with(T::default).take(end.number()).collect(), index: PhantomData }
    }

    /// `None` stands for the default.
    #[inline(always)]
    pub(crate) fn peek(&self, index: I) -> Option<&T> {
        self.peek_number(index.number())
    }

    /// The same by [`Index::number`]. That of no index, 0, has the default.
    #[inline(always)]
    pub(crate) fn peek_number(&self, number: usize) -> Option<&T> {
        // Here and in `find`, indexing spares a debug build the calls that `get` and `?` would be.
        let items = self.items.as_slice();
        if number < items.len() { Some(&items[number]) } else { None }
    }

    #[inline]
    pub(crate) fn peek_mut(&mut self, index: I) -> Option<&mut T> {
        self.items.get_mut(index.number())
    }

    #[inline]
    pub(crate) fn entry(&mut self, index: I) -> &mut T {
        let position = index.number();
        if position < self.items.len() { &mut self.items[position] } else { self.extend_to(position) }
    }

    /// Gives back the room of every index from `end` on, whose values no longer matter.
    pub(crate) fn truncate(&mut self, end: I) {
        self.items.truncate(if end.position() == 0 { 0 } else { end.number() });
        self.items.shrink_to_fit();
    }

    /// Gives back the room of the values at the end that are unused, and gives the first index past the others.
    pub(crate) fn shrink_while(&mut self, is_unused: impl Fn(&T) -> bool) -> I {
        let end = I::at(self.items.iter().rposition(|item| !is_unused(item)).unwrap_or(0));
        self.truncate(end);
        end
    }

    /// Those that have been written, and perhaps some more that hold the default.
    pub(crate) fn items(&self) -> impl Iterator<Item = (I, &T)> {
        self.items.get(1..).unwrap_or_default().iter().enumerate().map(|(position, item)| (I::at(position), item))
    }

    pub(crate) fn items_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.items.iter_mut().skip(1)
    }

    #[cold]
    #[inline(never)]
    fn extend_to(&mut self, position: usize) -> &mut T {
        if position >= self.items.capacity() {
            // Each item has a place in several tables, and pays for the slack of them all.
            self.items.reserve_exact(position + (growth(position) / 2).max(LEAST_GROWTH) - self.items.len());
        }
        self.items.resize_with(self.items.capacity(), T::default);
        &mut self.items[position]
    }
}

impl<I: Index, T: Copy + Default + PartialEq> Table<I, T> {
    #[inline]
    pub(crate) fn get(&self, index: I) -> T {
        self.items.get(index.number()).copied().unwrap_or_default()
    }

    #[inline]
    pub(crate) fn set(&mut self, index: I, value: T) {
        match self.items.get_mut(index.number()) {
            Some(item) => *item = value,
            None if value == T::default() => {}
            None => *self.extend_to(index.number()) = value,
        }
    }
}

/// A table of values that are made on demand.
impl<I: Index, T> Table<I, Option<T>> {
    #[inline(always)]
    pub(crate) fn find(&self, index: I) -> Option<&T> {
        let (items, position) = (self.items.as_slice(), index.number());
        if position < items.len()
            && let Some(item) = &items[position]
        {
            Some(item)
        } else {
            None
        }
    }

    #[inline]
    pub(crate) fn find_mut(&mut self, index: I) -> Option<&mut T> {
        self.items.get_mut(index.number())?.as_mut()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        self.items().filter_map(|(index, item)| Some((index, item.as_ref()?)))
    }

    #[inline]
    pub(crate) fn take(&mut self, index: I) -> Option<T> {
        self.items.get_mut(index.number())?.take()
    }

    /// Takes each value as the iterator comes to it.
    #[inline]
    pub(crate) fn drain(&mut self) -> impl Iterator<Item = (I, T)> {
        let items = self.items.get_mut(1..).unwrap_or_default().iter_mut().enumerate();
        items.filter_map(|(position, item)| item.take().map(|item| (I::at(position), item)))
    }

    /// Gives the first index past all that have a value.
    pub(crate) fn shrink_to_fit(&mut self) -> I {
        self.shrink_while(Option::is_none)
    }
}

impl<I: Index, T> std::ops::Index<I> for Table<I, Option<T>> {
    type Output = T;

    #[inline]
    fn index(&self, index: I) -> &T {
        self.find(index).unwrap_or_else(|| no_entry())
    }
}

impl<I: Index, T> std::ops::IndexMut<I> for Table<I, Option<T>> {
    #[inline]
    fn index_mut(&mut self, index: I) -> &mut T {
        self.find_mut(index).unwrap_or_else(|| no_entry())
    }
}
