//! A queue that is always worked through to its end, and so needs no ring.

pub(crate) struct Worklist<T> {
    items: Vec<T>,
    /// How many have been popped. It is zero whenever none is left.
    done: usize,
}

impl<T> Default for Worklist<T> {
    fn default() -> Self {
        Self { items: Vec::new(), done: 0 }
    }
}

impl<T: Copy> Worklist<T> {
    /// Those that are left, first to last.
    pub(crate) fn as_slice(&self) -> &[T] {
        &self.items[self.done..]
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T) {
        self.items.push(item);
    }

    #[inline]
    pub(crate) fn first(&self) -> Option<T> {
        self.items.get(self.done).copied()
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<T> {
        let first = self.first()?;
        self.done += 1;
        if self.done == self.items.len() {
            self.items.clear();
            self.done = 0;
        }
        Some(first)
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.items.shrink_to_fit();
    }
}
