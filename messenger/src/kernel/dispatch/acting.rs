//! Running users' code on someone's behalf, other than as a handler in a walk.

use super::spans;
use crate::defer::finally;
use crate::hints::cold;
use crate::kernel::pending::{Actor, Sent, Trail, Work};
use crate::kernel::raw::{self, with_loan, without_loan};
use crate::kernel::world::Flags;
use crate::kernel::{Activity, Context, Kernel, OuterCall, TaskBody};
use crate::model::address::{Address, Marks};
use crate::model::id::ListenerId;
use crate::model::index::Slot;
use crate::model::origin::{CallSite, Origin, Serial};

impl Kernel {
    /// For whom code is running.
    #[inline]
    pub(crate) fn acting(&self) -> Option<Slot> {
        self.world.acting(&self.frame)
    }

    /// What to keep with a message that is sent from `line` and delivered later.
    #[inline]
    pub(crate) fn origin(&self, line: Option<CallSite>) -> Option<Origin> {
        self.host.origin(&self.frame, line)
    }

    /// Begins a call that is within no other of this frame.
    #[inline(always)]
    pub(super) fn next_call(&mut self, trail: Trail) {
        self.calls.next(&mut self.frame, trail);
    }

    /// Runs `work` as a call of its own.
    #[inline]
    pub(super) fn calling<R>(&mut self, actor: Actor, work: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.frame.begin_call(&mut self.calls, actor);
        work(&mut finally(self, |kernel| kernel.frame.end_call(outer)))
    }

    /// Runs `work` as a listener, which it borrows.
    #[inline]
    pub(crate) fn act_as<L: 'static, R>(
        &mut self,
        slot: Slot,
        work: impl FnOnce(&mut L, &mut Context<'_>) -> R,
    ) -> Option<R> {
        self.changing(|kernel| !kernel.world.nodes.is_transient(slot));
        self.calling(Actor::Running, |kernel| kernel.lend(slot, work))
    }

    /// As [`act_as`](Self::act_as), while a message is on its way and nothing supervises.
    #[inline]
    pub(super) fn hear_as<L: 'static>(&mut self, slot: Slot, work: impl FnOnce(&mut L, &mut Context<'_>)) {
        let outer = self.frame.begin_own_call(&mut self.calls, Actor::Running);
        let mut kernel = finally(self, |kernel| kernel.frame.end_call(outer));
        kernel.lend(slot, work);
    }

    /// As [`act_as`](Self::act_as), once a call has begun for it.
    #[inline]
    fn lend<L: 'static, R>(&mut self, slot: Slot, work: impl FnOnce(&mut L, &mut Context<'_>) -> R) -> Option<R> {
        raw::lend(self, slot, |listener, kernel| Context::run(kernel, |cx| work(listener, cx)))
    }

    /// Runs `work` on behalf of a listener, or of nobody, without borrowing it.
    #[inline]
    pub(crate) fn act_for<R>(&mut self, slot: Option<Slot>, work: impl FnOnce(&mut Context<'_>) -> R) -> R {
        let actor =
            slot.filter(|&it| self.world.nodes.has(it, Flags::DROPPED)).map_or(Actor::Proxy(slot), Actor::Dropped);
        self.calling(actor, |kernel| Context::run(kernel, work))
    }

    /// An outer call: runs `work` as a listener, by a handler's rules.
    #[inline]
    pub(crate) fn with<L: 'static, R>(
        &mut self,
        id: ListenerId,
        work: impl FnOnce(&mut L, &mut Context<'_>) -> R,
    ) -> Option<R> {
        self.act_outside(Some(id), |kernel| kernel.lend(kernel.world.nodes.live(id)?, work))
    }

    /// An outer call: runs `work` for nobody, by a handler's rules.
    #[inline]
    pub(crate) fn run<R>(&mut self, work: impl FnOnce(&mut Context<'_>) -> R) -> R {
        self.act_outside(None, |kernel| Context::run(kernel, work))
    }

    #[inline]
    fn act_outside<R>(&mut self, listener: Option<ListenerId>, work: impl FnOnce(&mut Self) -> R) -> R {
        if self.pending.signals.has_any() {
            let kernel = &mut *self;
            cold(move || kernel.prepare_to_act(listener));
        }
        finally(self, |kernel| _ = kernel.frame.set_outside(Marks::empty())).with_no_message(None, work)
    }

    fn prepare_to_act(&mut self, listener: Option<ListenerId>) {
        let slot = |kernel: &Self| listener.and_then(|id| kernel.world.nodes.live(id));
        self.begin_outer_call(|kernel| OuterCall::Act(slot(kernel)));
        self.settle();
        let marks = match self.is_supervised().then(|| slot(self)) {
            Some(None) => Marks::FROM_LOOP,
            Some(Some(slot)) if self.world.nodes.is_transient(slot) => Marks::FROM_TRANSIENT,
            _ => Marks::empty(),
        };
        self.frame.set_outside(marks);
    }

    #[inline]
    fn with_no_message<R>(&mut self, cause: Option<Serial>, work: impl FnOnce(&mut Self) -> R) -> R {
        self.frame.open(Address::OPEN, Sent::Now);
        self.frame.set_serial(cause);
        work(&mut finally(self, |kernel| kernel.frame.close()))
    }

    /// Runs a live task until it has to wait. The caller has begun a call for it.
    #[inline(always)]
    pub(super) fn step_task(&mut self, slot: Slot, cause: Option<Serial>) {
        let Some(body) = self.world.tasks.body(slot).cloned() else { return };
        let _span = spans::task(self, slot);
        self.with_no_message(
            cause,
            #[inline]
            |kernel| {
                if kernel.host.watch.is_on() {
                    kernel.take_watched_step(slot, &*body)
                } else {
                    body.step(kernel, slot)
                }
                if kernel.pending.signals.has(Work::GUARDS) {
                    cold(|| kernel.act_for(kernel.world.tasks.listener(slot), |cx| cx.for_change().see_to_guards()));
                }
            },
        );
    }

    #[inline(never)]
    fn take_watched_step(&mut self, slot: Slot, body: &dyn TaskBody) {
        self.supervise(Activity::Stepping(slot));
        let is_outside = self.is_supervised() && self.world.nodes.is_transient(slot);
        let step = |kernel: &mut Self| match is_outside {
            true => kernel.for_outsider(Marks::FROM_TRANSIENT, |kernel| body.step(kernel, slot)),
            false => body.step(kernel, slot),
        };
        if let Err(panic) = self.catching(self.host.watch.catches_panics(), step) {
            self.report_panic(self.world.tasks.listener(slot), &*panic);
        }
    }

    #[inline]
    pub(crate) fn stop(&mut self) {
        self.frame.stop();
        let address = self.frame.address();
        if let Some(route) =
            address.route.filter(|_| address.is_broadcast() && !address.marks.contains(Marks::REPLAYED))
        {
            self.world.routing.sticky.note_stop(route);
        }
    }

    /// Sets the trail that the running call's follow-ups will carry.
    pub(crate) fn set_trail(&mut self, trail: Trail) {
        self.frame.set_trail(trail);
    }

    /// The trail of each step of the cascade that has had one, since this was last asked.
    pub(crate) fn take_traced_steps(&mut self) -> Vec<Trail> {
        self.pending.cascade.take_traced()
    }

    /// The `T` that the caller has lent.
    #[inline]
    pub(crate) fn lent<T: 'static>(&mut self) -> Option<&mut T> {
        self.host.loans.get()
    }

    /// Runs `work` with `value` lent.
    #[inline]
    pub(crate) fn lending<T: 'static, R>(&mut self, value: &mut T, work: impl FnOnce(&mut Self) -> R) -> R {
        with_loan(self, value, work)
    }

    /// Runs `work` with the lent `T` beside the kernel, if there is one.
    pub(crate) fn with_lent<T: 'static, R>(&mut self, work: impl FnOnce(&mut T, &mut Self) -> R) -> Option<R> {
        without_loan(self, work)
    }
}
