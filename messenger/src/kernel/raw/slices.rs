//! Listeners of one type as slices of their pool, so that copying them all needs no lookup for each.

use std::any::TypeId;
use std::ptr::NonNull;
use std::rc::Rc;
use std::slice;

use super::arena::Arena;
use super::pool::Slices;
use crate::model::id::ListenerId;
use crate::model::index::{Index, Kind, Slot};

/// For fewer than this, finding the slices costs more than they save.
const LEAST: usize = 32;

impl<H> Arena<H> {
    /// The values of `ids`, in that order. Gives `None` unless there are many, each is there, and none is lent out.
    pub(crate) fn slices<L: 'static>(
        &self,
        ids: &Rc<[ListenerId]>,
        slot_of: impl Fn(ListenerId) -> Option<Slot>,
    ) -> Option<impl Iterator<Item = &[L]>> {
        let slices = self.find_slices(TypeId::of::<L>(), ids, &slot_of)?;
        Some((0..slices.all.len()).map(move |at| {
            let (first, len) = slices.all[at];
            // SAFETY: they are live `L`s, side by side in one chunk, which can only be reached through `self`.
            unsafe { slice::from_raw_parts(first.cast().as_ptr(), len) }
        }))
    }

    /// As [`slices`](Self::slices).
    pub(crate) fn slices_mut<L: 'static>(
        &mut self,
        ids: &Rc<[ListenerId]>,
        slot_of: impl Fn(ListenerId) -> Option<Slot>,
    ) -> Option<impl Iterator<Item = &mut [L]>> {
        let slices = self.find_slices(TypeId::of::<L>(), ids, &slot_of)?;
        Some((0..slices.all.len()).map(move |at| {
            let (first, len) = slices.all[at];
            // SAFETY: as in `slices`. No value is in two of them, and `self` is borrowed uniquely.
            unsafe { slice::from_raw_parts_mut(first.cast().as_ptr(), len) }
        }))
    }

    /// Must be called when values of a kind stay in place under other ids.
    pub(crate) fn forget_slices(&mut self, kind: Kind) {
        self.pools[kind].forget_slices();
    }

    fn find_slices(
        &self,
        type_id: TypeId,
        ids: &Rc<[ListenerId]>,
        slot_of: &dyn Fn(ListenerId) -> Option<Slot>,
    ) -> Option<Rc<Slices>> {
        let kind = ids.get(LEAST - 1)?.kind;
        let pool = self.pools.find(kind).filter(|pool| pool.type_id == type_id && self.loan.is_none())?;
        pool.slices_of(ids, || {
            let (mut all, mut is_given) = (Vec::<(NonNull<u8>, usize)>::new(), vec![false; pool.len()]);
            for &id in ids.iter() {
                let place = self.places.find(slot_of(id)?).filter(|place| place.kind == kind)?;
                assert!(!std::mem::replace(&mut is_given[place.index.position()], true));
                match all.last_mut() {
                    Some((first, len)) if first.addr().get() + *len * pool.stride() == place.value.addr().get() => {
                        *len += 1;
                    }
                    _ => all.push((place.value, 1)),
                }
            }
            Some(all)
        })
    }
}
