//! Forks that have been dropped, kept empty so that the next ones need not be built from nothing.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use super::Messenger;
use crate::kernel::image::Numbering;
use crate::kernel::{Kernel, Recycler};
use crate::linking::Mark;

/// How many are kept. A search holds one fork for each of its levels at a time.
const MOST: usize = 16;

/// The messenger that was forked has them. Its forks, and theirs, share them for as long as it lives.
#[derive(Default)]
pub(super) struct Spares(RefCell<Vec<Box<Kernel>>>);

/// Where the kernel of a fork goes when that is dropped.
pub(crate) struct Return {
    spares: Weak<Spares>,
    forked_at: Numbering,
    mark: Mark,
}

impl Recycler<Kernel> for Option<Return> {
    fn recycle(&mut self, mut kernel: Box<Kernel>) {
        let Some(to) = self.as_ref().filter(|to| to.mark.is_here() && !std::thread::panicking()) else { return };
        let has_room = |spares: &Rc<Spares>| spares.0.borrow().len() < MOST;
        if let Some(spares) = to.spares.upgrade().filter(has_room)
            && kernel.empty(to.forked_at)
        {
            spares.0.borrow_mut().push(kernel);
        }
    }
}

impl Messenger {
    /// A fork whose kernel `fill` gives its game. That kernel is new, or has been [emptied](Kernel::empty).
    #[cfg(feature = "serde")]
    pub(crate) fn new_fork<E>(&self, fill: impl FnOnce(&mut Kernel) -> Result<(), E>) -> Result<Self, E> {
        let spares = self.spares().unwrap_or_else(|| self.kernel.extension());
        let spare = spares.0.borrow_mut().pop();
        let mut kernel = spare.unwrap_or_else(|| Box::new(Kernel::new(self.kernel.clocks().family())));
        fill(&mut kernel)?;
        let to = Return { spares: Rc::downgrade(&spares), forked_at: kernel.world().numbering(), mark: Mark::here() };
        Ok(Self::of(kernel, Some(to)))
    }

    pub(super) fn drop_spares(&self) {
        self.spares().inspect(|spares| drop(spares.0.take()));
    }

    fn spares(&self) -> Option<Rc<Spares>> {
        let shared = self.kernel.pointer().recycler().as_ref().and_then(|to| to.spares.upgrade());
        shared.or_else(|| self.kernel.find_extension())
    }
}
