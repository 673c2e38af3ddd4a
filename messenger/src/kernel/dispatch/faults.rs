//! Catching panics, and reporting what no return value can carry.

use std::any::Any;
use std::error::Error;
use std::iter;
use std::panic::{self, AssertUnwindSafe};
use std::thread;

use crate::kernel::pending::{Edge, Work};
use crate::kernel::{Event, Kernel};
use crate::model::address::Marks;
use crate::model::fault::{Fault, TASK};
use crate::model::index::Slot;
use crate::model::message::AnyMessage;

impl Kernel {
    /// Hands a fault to the hook. With none, it is printed, or kept to panic with as the outer call ends.
    #[cold]
    pub(crate) fn report(&mut self, fault: Fault) {
        self.tell_monitors(Event::Faulted(&fault));
        if self.host.hooks.report(fault) {
            self.pending.signals.raise(Work::FAULT);
        }
    }

    /// Reports a loop that a layer above has cut. If what the loop has set going runs away, that is no further fault.
    pub(crate) fn report_loop(&mut self, fault: Fault) {
        self.pending.cascade.set_explained();
        self.report(fault);
    }

    /// The last act of every outer call.
    #[inline]
    #[track_caller]
    pub(crate) fn raise_unhandled_fault(&mut self) {
        if self.pending.signals.has(Work::FAULT) {
            self.panic_with_fault();
        }
    }

    #[cold]
    #[track_caller]
    fn panic_with_fault(&mut self) {
        self.pending.signals.clear(Work::FAULT);
        match (self.host.hooks.take_unhandled(), self.host.hooks.take_postponed()) {
            (Some((fault, 0)), _) => panic!("{fault}"),
            (Some((fault, others)), _) => panic!("{fault} (and {others} more faults)"),
            (None, Some(panic)) => panic::resume_unwind(panic),
            (None, None) => {}
        }
    }

    /// Says whether `work` ran to its end. If it panics, that comes out as the outer call ends.
    pub(super) fn postponing_panic(&mut self, work: impl FnOnce(&mut Self)) -> bool {
        let Err(panic) = self.catching(true, work) else { return true };
        self.host.hooks.postpone(panic);
        self.pending.signals.raise(Work::FAULT);
        false
    }

    #[inline]
    pub(super) fn catching<R>(&mut self, catches: bool, work: impl FnOnce(&mut Self) -> R) -> thread::Result<R> {
        if catches { panic::catch_unwind(AssertUnwindSafe(|| work(self))) } else { Ok(work(self)) }
    }

    /// The messenger's own messages are no mistake if nobody hears them.
    pub(super) fn report_unheard(&mut self, message: &dyn AnyMessage, catches: bool) {
        const EXCUSED: Marks = Marks::NOTICE.union(Marks::TO_TRANSIENT).union(Marks::NOT_TO_TRANSIENT);
        if self.host.hooks.wants_unheard()
            && !self.frame.address().marks.intersects(EXCUSED)
            && let Err(panic) = self.catching(catches, |kernel| kernel.host.hooks.unheard(message))
        {
            self.report_panic(None, &*panic);
        }
    }

    fn current_name(&self) -> &'static str {
        self.frame.route().map_or(TASK, |route| self.registry().name(route))
    }

    #[cold]
    pub(super) fn report_panic(&mut self, listener: Option<Slot>, panic: &(dyn Any + Send)) {
        let text = panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
        let ((listener, listener_type), message) = (self.world.culprit(listener), self.current_name());
        self.report(Fault::Panicked {
            listener,
            listener_type,
            message,
            text: text.unwrap_or("a panic with no text").to_owned(),
        });
    }

    /// Reports the error that the running handler has returned.
    #[cold]
    pub(crate) fn report_failure(&mut self, error: &dyn Error) {
        let causes: Vec<_> = iter::successors(Some(error), |&error| error.source()).map(ToString::to_string).collect();
        let ((listener, listener_type), message) = (self.world.culprit(self.acting()), self.current_name());
        self.frame.count_failure();
        self.report(Fault::Failed { listener, listener_type, message, error: causes.join(": ") });
    }

    pub(super) fn runaway(&self, culprits: &[Edge], dropped: usize) -> Fault {
        let known = culprits.iter().filter_map(|edge| edge.to).filter(|&route| self.registry().knows_route(route));
        let mut messages: Vec<_> = known.map(|route| self.registry().name(route)).collect();
        messages.extend(messages.is_empty().then_some(TASK));
        let mut sent_from: Vec<_> = culprits.iter().filter_map(|edge| edge.line).collect();
        messages.sort_unstable();
        messages.dedup();
        sent_from.sort_unstable();
        sent_from.dedup();
        Fault::Runaway { messages, sent_from, dropped }
    }
}
