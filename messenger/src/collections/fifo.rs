//! A queue of small values that is cheaper than a ring: a vector, and how far it has been read.

use super::table::growth;

pub(crate) struct Fifo<T> {
    items: Vec<T>,
    read: usize,
}

impl<T> Default for Fifo<T> {
    fn default() -> Self {
        Self { items: Vec::new(), read: 0 }
    }
}

impl<T: Copy> Fifo<T> {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.items.len() - self.read
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, item: T) {
        if self.items.len() != self.items.capacity() {
            return self.items.push(item);
        }
        self.make_room();
        self.items.push(item);
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<T> {
        let item = *self.items.get(self.read)?;
        self.read += 1;
        Some(item)
    }

    #[cfg(feature = "serde")]
    pub(crate) fn as_slice(&self) -> &[T] {
        &self.items[self.read..]
    }

    pub(crate) fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.items[self.read..]
    }

    /// Frees enough that the items moved here are paid for by the pushes until the next time.
    #[cold]
    fn make_room(&mut self) {
        const LEAST: usize = 64;
        self.items.drain(..self.read);
        let freed = std::mem::take(&mut self.read);
        if freed < (self.items.len() / 16).max(LEAST / 2) {
            self.items.reserve_exact(growth(self.items.len()).max(LEAST));
        }
    }
}
