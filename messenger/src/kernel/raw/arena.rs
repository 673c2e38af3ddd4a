//! Owns every listener's value, and lends one out while the rest stay within reach.
//!
//! # Invariants
//!
//! 1. A place's `value` points to a live value of its kind's type, and no two places share one. It is in that kind's
//!    pool, unless the value has been handed back. A kind's type is the one that [`KindOf`] gives it.
//! 2. At most one value is lent out, the one in `loan`. [`Arena::reach`] refuses it.
//! 3. A value that is *handed back* is reached only through a pointer made from the reference that came back. Its place
//!    holds that pointer meanwhile, its kind is in `handed_back`, and `innermost` leads to its slot. No pointer to it in a
//!    dispatch list is used.
//! 4. While `loan` is not `None`, no value is evicted, and no dispatch list gains a member. One that is walkable only
//!    loses members, in place. No walk can be under way in any other, so that may be refreshed.
//! 5. The arena stays in its holder during a loan, as [`Holder`] promises. Dropping it then aborts the process.
//! 6. A room in `empty_places` holds no value, though dispatch lists may point to it. While there is one, `loan` is [`EMPTIED`].

use std::any::TypeId;
use std::iter;
use std::marker::PhantomData;
use std::mem;
use std::num::NonZeroU32;
use std::process;
use std::ptr::NonNull;

use super::lists::Lists;
use super::pool::Pool;
use crate::collections::Table;
use crate::defer::{Finally, finally};
use crate::hints::cold;
use crate::model::index::{Kind, PoolIndex, Slot};

/// What holds an arena, and is handed to a listener along with its message.
///
/// # Safety
///
/// `arena` must always give the same field, and that field must never be replaced or swapped during a loan.
pub(crate) unsafe trait Holder: Sized + 'static {
    fn arena(&mut self, key: ArenaKey) -> &mut Arena<Self>;
    /// Whether the message should go no further.
    fn is_stopped(&self) -> bool;
}

/// Only this module has one, so [`Holder`] gives no other a way around the privacy of a holder's field.
pub(crate) struct ArenaKey(());

pub(super) const KEY: ArenaKey = ArenaKey(());

/// Makes a struct the holder of one of its fields.
macro_rules! holder {
    ($holder:ty { $($field:ident).+, is_stopped: |$this:ident| $is_stopped:expr }) => {
        // SAFETY: it is always the one field. Only the holder's constructor and its drop move that.
        #[allow(unsafe_code)]
        unsafe impl $crate::kernel::raw::Holder for $holder {
            #[inline(always)]
            fn arena(&mut self, _: $crate::kernel::raw::ArenaKey) -> &mut $crate::kernel::raw::Arena<Self> {
                &mut self.$($field).+
            }

            #[inline(always)]
            fn is_stopped(&self) -> bool {
                let $this = self;
                $is_stopped
            }
        }
    };
}

pub(crate) use holder;

/// Stands in `loan` while every value that was lent out has been handed back.
pub(super) const HANDED_BACK: Slot = Slot(NonZeroU32::MAX);
/// Stands in `loan` from [`Arena::empty`] until [`Arena::end_refill`]. To all else it is a loan that never ends.
pub(super) const EMPTIED: Slot = Slot(NonZeroU32::new(u32::MAX - 1).unwrap());

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) value: NonNull<u8>,
    pub(super) index: PoolIndex,
    pub(super) kind: Kind,
    /// How many dispatch lists point to the value.
    pub(super) lists: u16,
}

/// The kind of `L`. It spares an insertion the comparison of types.
pub(crate) struct KindOf<L>(Kind, PhantomData<fn(L) -> L>);

impl<L: 'static> KindOf<L> {
    #[inline]
    pub(crate) fn new() -> Self {
        Self(Kind::of(TypeId::of::<L>()), PhantomData)
    }

    #[inline]
    pub(crate) fn get(&self) -> Kind {
        self.0
    }
}

/// A listener on its way into an arena, so that the code which brings it there need not know its type.
pub(crate) struct NewValue<'a> {
    kind: Kind,
    source: NonNull<()>,
    /// Moves the value from `source` to room for one of its kind, or panics if it has gone already.
    move_to: unsafe fn(NonNull<()>, NonNull<u8>),
    borrow: PhantomData<&'a mut ()>,
}

impl<'a> NewValue<'a> {
    #[inline]
    pub(crate) fn new<L: 'static>(kind: &KindOf<L>, listener: &'a mut Option<L>) -> Self {
        // SAFETY: it is given this `source`, which is borrowed uniquely, and unused room for an `L`.
        let move_to = |source: NonNull<()>, room: NonNull<u8>| unsafe {
            room.cast().write(source.cast::<Option<L>>().as_mut().take().expect("a value is inserted once"));
        };
        Self { kind: kind.0, source: NonNull::from(listener).cast(), move_to, borrow: PhantomData }
    }

    #[inline]
    pub(crate) fn kind(&self) -> Kind {
        self.kind
    }
}

/// A set of kinds, which may seem to hold more than were put in.
#[derive(Clone, Copy, Default)]
pub(super) struct Kinds(u64);

impl Kinds {
    #[inline]
    pub(super) fn insert(&mut self, kind: Kind) {
        self.0 |= 1 << (kind.0.get() % 64);
    }

    #[inline]
    pub(super) fn may_overlap(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// How many calls of [`hand_back`] a loan is within.
#[derive(Clone, Copy)]
pub(crate) struct LoanLevel(usize);

/// It stands on the stack of a call to [`hand_back`].
struct HandedBack {
    slot: Slot,
    outer: Option<NonNull<Self>>,
}

pub(crate) struct Arena<H> {
    pub(super) places: Table<Slot, Option<Place>>,
    pub(super) empty_places: Table<Slot, Option<Place>>,
    pub(super) pools: Table<Kind, Option<Pool>>,
    pub(super) lists: Lists<H>,
    pub(super) loan: Option<Slot>,
    pub(super) handed_back: Kinds,
    innermost: Option<NonNull<HandedBack>>,
    /// A bit for each value that [`each_mut`](Self::each_mut) has given. It is kept for its memory.
    given: Vec<u64>,
}

impl<H> Arena<H> {
    /// It is not `Default`, since `mem::take` would break invariant 5.
    pub(crate) fn new() -> Self {
        let (places, empty_places, pools, lists) = Default::default();
        Self {
            places,
            empty_places,
            pools,
            lists,
            loan: None,
            handed_back: Kinds::default(),
            innermost: None,
            given: Vec::new(),
        }
    }

    pub(crate) fn add_kind<L: 'static>(&mut self, kind: &KindOf<L>) {
        self.pools.entry(kind.0).get_or_insert_with(Pool::of::<L>);
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, slot: Slot, listener: &mut NewValue<'_>) -> PoolIndex {
        let (index, value) = self.pools[listener.kind].claim();
        let place = self.places.entry(slot);
        assert!(place.is_none() && slot.0 < EMPTIED.0);
        // SAFETY: the room is unused, and by invariant 1 that kind's pool is for the listener's type.
        unsafe { (listener.move_to)(listener.source, value) };
        *place = Some(Place { value, index, kind: listener.kind, lists: 0 });
        index
    }

    /// Where the value in `slot` stands among those of its type, if there is one.
    #[inline]
    pub(crate) fn pool_index(&self, slot: Slot) -> Option<PoolIndex> {
        self.places.find(slot).map(|place| place.index)
    }

    /// The listener that is lent out.
    #[inline(always)]
    pub(crate) fn running(&self) -> Option<Slot> {
        self.loan.filter(|&slot| slot != HANDED_BACK)
    }

    /// Those that have been handed back, innermost first.
    pub(super) fn all_handed_back(&self) -> impl Iterator<Item = Slot> {
        // SAFETY: each call to `hand_back` takes its own off the chain before it returns.
        let follow = |link: Option<NonNull<HandedBack>>| link.map(|it| unsafe { it.as_ref() });
        iter::successors(follow(self.innermost), move |it| follow(it.outer)).map(|it| it.slot)
    }

    /// That of the running loan, or of the next.
    pub(crate) fn level(&self) -> LoanLevel {
        LoanLevel(self.all_handed_back().count())
    }

    /// The listener that was lent out at a level, and is still running or has been handed back.
    pub(super) fn lent_at(&self, level: LoanLevel) -> Option<Slot> {
        match self.level().0.checked_sub(level.0)? {
            0 => self.running(),
            deeper => self.all_handed_back().nth(deeper - 1),
        }
    }

    /// The value in `slot`, if it is an `L` and is not lent out.
    #[inline]
    fn reach<L: 'static>(&self, slot: Slot) -> Option<NonNull<L>> {
        let place = self.places.find(slot)?;
        (self.loan != Some(slot) && self.holds::<L>(place)).then_some(place.value.cast())
    }

    /// Whether the value in one of its places is an `L`.
    #[inline]
    pub(super) fn holds<L: 'static>(&self, place: &Place) -> bool {
        // SAFETY: by invariant 1, a place's kind has a pool.
        unsafe { self.pools.find(place.kind).unwrap_unchecked() }.type_id == TypeId::of::<L>()
    }

    #[inline]
    pub(crate) fn get<L: 'static>(&self, slot: Slot) -> Option<&L> {
        // SAFETY: by invariants 1 to 3 it is a live `L` that can only be reached through `self`.
        self.reach(slot).map(|value| unsafe { value.as_ref() })
    }

    #[inline]
    pub(crate) fn get_mut<L: 'static>(&mut self, slot: Slot) -> Option<&mut L> {
        // SAFETY: as in `get`, and `self` is borrowed uniquely.
        self.reach(slot).map(|mut value| unsafe { value.as_mut() })
    }

    /// The listeners in `slots`, none of which may come twice.
    pub(crate) fn each_mut<L: 'static>(
        &mut self,
        slots: impl Iterator<Item = Slot>,
    ) -> impl Iterator<Item = (Slot, &mut L)> {
        self.given.clear();
        slots.filter_map(move |slot| {
            let (mut value, index) = (self.reach(slot)?, self.places[slot].index.0.get() as usize);
            let given = &mut self.given;
            if given.len() <= index / 64 {
                given.resize(index / 64 + 1, 0);
            }
            assert!(given[index / 64] & 1 << (index % 64) == 0);
            given[index / 64] |= 1 << (index % 64);
            // SAFETY: as in `get_mut`, and `given` shows that no value is given twice.
            Some((slot, unsafe { value.as_mut() }))
        })
    }

    pub(crate) fn take<L: 'static>(&mut self, slot: Slot) -> Option<L> {
        self.reach::<L>(slot)?;
        // SAFETY: it is a live `L`, and `evict` has made sure that nothing reads it again.
        self.evict(slot).map(|(value, _)| unsafe { value.cast::<L>().read() })
    }

    /// Drops the value, if it is still there.
    #[inline]
    pub(crate) fn drop_value(&mut self, slot: Slot) {
        if let Some((value, pool)) = self.evict(slot) {
            // SAFETY: it is of its pool's type, and nothing reads it again. Its room cannot be claimed before this
            // returns, because `self` is borrowed.
            unsafe { (pool.drop_value)(value) }
        }
    }

    /// Forgets every pointer to the value in `slot`. Gives the last, and the pool that it points into.
    #[inline(always)]
    fn evict(&mut self, slot: Slot) -> Option<(NonNull<u8>, &Pool)> {
        assert!(self.loan.is_none());
        let mut place = self.places.take(slot)?;
        // It has nearly always left already.
        if place.lists > 0 {
            let lists = &mut self.lists;
            cold(move || lists.leave_all(&mut place));
        }
        // SAFETY: by invariant 1, a place's kind has a pool.
        let pool = unsafe { self.pools.find_mut(place.kind).unwrap_unchecked() };
        pool.vacate(place.index, place.value);
        Some((place.value, pool))
    }

    /// Gives back what memory it can. `shrunk` is told of the first index past those that each kind still has.
    pub(crate) fn shrink_to_fit(&mut self, mut shrunk: impl FnMut(Kind, PoolIndex)) {
        assert!(self.loan.is_none());
        self.places.shrink_to_fit();
        (self.empty_places, self.given) = Default::default();
        for kind in self.pools.iter().map(|(kind, _)| kind).collect::<Vec<_>>() {
            let end = self.pools[kind].shrink_to_fit();
            self.lists.shrink_positions(kind, end);
            shrunk(kind, end);
        }
    }

    fn drop_values(&mut self) {
        for place in self.places.items_mut().filter_map(Option::take) {
            // SAFETY: it is of its pool's type, and the arena is never used again.
            unsafe { (self.pools[place.kind].drop_value)(place.value) }
        }
    }
}

impl<H> Drop for Arena<H> {
    fn drop(&mut self) {
        if self.loan.is_some_and(|slot| slot != EMPTIED) {
            eprintln!("a messenger was replaced while one of its listeners was running");
            process::abort();
        }
        // If one listener's `Drop` panics, the second call drops the rest.
        finally(self, Self::drop_values).drop_values();
    }
}

/// Lends the listener in `slot` to `work`, along with the holder. Gives `None` unless it is an `L`. Nothing may be lent out.
#[inline]
pub(crate) fn lend<H: Holder, L: 'static, R>(
    holder: &mut H,
    slot: Slot,
    work: impl FnOnce(&mut L, &mut H) -> R,
) -> Option<R> {
    let mut holder = start_lending(holder);
    let arena = holder.arena(KEY);
    let value = arena.places.find(slot).filter(|place| arena.holds::<L>(place))?.value;
    // SAFETY: `insert` gives that slot no place.
    unsafe { std::hint::assert_unchecked(slot != HANDED_BACK) };
    arena.loan = Some(slot);
    // SAFETY: it is a live `L`, and nothing was lent out. Until the guard drops, `reach` refuses it, and nothing is evicted.
    Some(work(unsafe { value.cast().as_mut() }, &mut holder))
}

/// Checks that nothing is lent out, and ends the loans that follow when the result is dropped.
#[inline(always)]
pub(super) fn start_lending<H: Holder>(holder: &mut H) -> Finally<'_, H, impl FnMut(&mut H)> {
    let before = holder.arena(KEY).loan;
    assert!(holder.arena(KEY).running().is_none());
    finally(holder, move |holder| holder.arena(KEY).loan = before)
}

/// Takes back the listener that is lent out, so that `work` can reach it and lend it again. Hands `work` back unless
/// `me` is that listener.
#[inline]
pub(crate) fn hand_back<H: Holder, L: 'static, R, F: FnOnce(&mut H) -> R>(
    holder: &mut H,
    me: &mut L,
    work: F,
) -> Result<R, F> {
    let (arena, me) = (holder.arena(KEY), NonNull::from(me).cast::<u8>());
    let Some(slot) = arena.running() else { return Err(work) };
    let place = &arena.places[slot];
    // Had the optimiser seen that the two addresses are equal, it could use either pointer for the other. The handler
    // would then read its fields from before the nested call. A volatile read tells it nothing.
    let address = me.addr();
    // SAFETY: it is a local.
    let address = unsafe { (&raw const address).read_volatile() };
    if !arena.holds::<L>(place) || address != place.value.addr() {
        return Err(work);
    }
    let place = &mut arena.places[slot];
    let (lent, handed_back) = (mem::replace(&mut place.value, me), arena.handed_back);
    arena.handed_back.insert(place.kind);
    let blanks_passed = arena.lists.blanks_passed;
    let link = &HandedBack { slot, outer: arena.innermost };
    (arena.loan, arena.innermost) = (Some(HANDED_BACK), Some(link.into()));
    Ok(work(&mut finally(holder, move |holder| {
        let arena = holder.arena(KEY);
        // SAFETY: by invariants 4 and 5, the place is still there.
        unsafe { arena.places.find_mut(link.slot).unwrap_unchecked() }.value = lent;
        (arena.loan, arena.handed_back, arena.innermost) = (Some(link.slot), handed_back, link.outer);
        // A nested walk may have changed them.
        (arena.lists.is_disturbed, arena.lists.blanks_passed) = (true, blanks_passed);
    })))
}
