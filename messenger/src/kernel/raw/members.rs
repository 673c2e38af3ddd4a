//! The members of a dispatch list, and cutting them into runs: stretches that one call of a function serves.

use std::cell::Cell;
use std::ptr::{self, NonNull};

use crate::model::index::{BindingId, Slot};

/// A shorter stretch of neighbours in a pool is not worth a call of its own.
pub(super) const LEAST_DENSE: usize = 16;

#[derive(Clone)]
pub(super) struct Member {
    /// `None` once it has left.
    pub(super) value: Cell<Option<NonNull<u8>>>,
    pub(super) slot: Slot,
    pub(super) binding: BindingId,
}

/// Calls one handler for so many members, and says how many heard.
///
/// # Safety
///
/// The members and the message must be of the types for which it was made, and no value may be lent out. No member
/// may be handed back, unless its pointer was just read from its place. It leaves the last that it called marked as lent
/// out. The message must be unique if it is `mutable`.
pub(super) type RunFn<H> = unsafe fn(&mut H, NonNull<()>, *const Member, usize) -> usize;

/// One handler's functions.
pub(super) struct RunFns<H> {
    /// For exactly one member. Most runs have one, and a loop would cost them as much as the handler does.
    pub(super) one: RunFn<H>,
    pub(super) many: RunFn<H>,
    /// For members that are neighbours in their pool, where the loop need read no pointers.
    pub(super) dense: RunFn<H>,
    /// The distance between such neighbours.
    pub(super) stride: usize,
}

pub(super) struct Run<H> {
    pub(super) call: RunFn<H>,
    pub(super) first: *const Member,
    pub(super) len: usize,
}

/// Makes the runs cover the members exactly and in order. They hold until the members move or are borrowed uniquely.
#[inline]
pub(super) fn cut_into_runs<'c, H: 'c>(
    members: &[Member],
    calls: impl Fn(&Member) -> &'c RunFns<H>,
    runs: &mut Vec<Run<H>>,
) {
    runs.clear();
    let mut rest = members;
    let first = |rest: &[Member]| members.as_ptr().wrapping_add(members.len() - rest.len());
    loop {
        // Where types take turns, as the parts of objects do, each run has one member.
        let (lone, others) = rest.split_at(rest.windows(2).take_while(|it| it[0].binding != it[1].binding).count());
        let (start, run) = (first(rest), |member, first| Run { call: calls(member).one, first, len: 1 });
        runs.extend(lone.iter().enumerate().map(|(at, member)| run(member, start.wrapping_add(at))));
        rest = others;
        let [member, later @ ..] = rest else { return };
        let calls = calls(member);
        let len = 1 + later.iter().take_while(|it| it.binding == member.binding).count();
        match len < LEAST_DENSE {
            true => runs.push(calls.scattered(first(rest), len)),
            false => calls.push_runs(&rest[..len], first(rest), runs),
        }
        rest = &rest[len..];
    }
}

impl<H> RunFns<H> {
    #[inline]
    fn scattered(&self, first: *const Member, len: usize) -> Run<H> {
        Run { call: if len == 1 { self.one } else { self.many }, first, len }
    }

    /// Adds the runs of members that are `alike`, and begin at `first`. Some may be dense.
    #[inline(never)]
    fn push_runs(&self, alike: &[Member], first: *const Member, runs: &mut Vec<Run<H>>) {
        let address = |member: &Member| member.value.get().map_or(ptr::null_mut(), NonNull::as_ptr).addr();
        // Any dense run holds two consecutive samples. Under churn there are none, and the rest need no look.
        let samples = || alike.iter().step_by(LEAST_DENSE / 2).map(address);
        if !samples().zip(samples().skip(1)).any(|(one, next)| one.wrapping_add(self.stride * LEAST_DENSE / 2) == next)
        {
            return runs.push(self.scattered(first, alike.len()));
        }
        // Those before `done` have runs, and those from there to `seen` are scattered.
        let (mut done, mut seen) = (0, 0);
        for neighbours in alike.chunk_by(|one, next| address(one) + self.stride == address(next)) {
            if neighbours.len() >= LEAST_DENSE {
                runs.extend((done < seen).then(|| self.scattered(first.wrapping_add(done), seen - done)));
                runs.push(Run { call: self.dense, first: first.wrapping_add(seen), len: neighbours.len() });
                done = seen + neighbours.len();
            }
            seen += neighbours.len();
        }
        runs.extend((done < seen).then(|| self.scattered(first.wrapping_add(done), seen - done)));
    }
}
