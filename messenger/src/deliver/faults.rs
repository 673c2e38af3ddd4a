//! Catching panics, and reporting what no return value can carry.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};

use crate::fault::Fault;
use crate::id::ListenerId;
use crate::index::Slot;
use crate::state::State;
use crate::store::cascade::Edge;
use crate::store::signals::Work;

/// Stands in faults where a message's stable name would.
const TASK: &str = "task";

impl State {
    /// Hands a fault to the hook, or keeps it to panic with as the outer call ends.
    #[cold]
    pub(crate) fn fault(&mut self, fault: Fault) {
        match (&mut self.hooks.fault, &mut self.hooks.unhandled) {
            (Some(hook), _) => hook(&fault),
            (None, Some((_, others))) => *others += 1,
            (None, unhandled) => {
                *unhandled = Some((fault, 0));
                self.signals.raise(Work::FAULT);
            }
        }
    }

    /// Reports a fault that data has caused, which must never stop the game.
    #[cold]
    pub(crate) fn data_fault(&mut self, fault: &Fault) {
        /// After these, only each one that doubles the count is printed. That needs no clock, which the web lacks.
        const ALWAYS_PRINTED: u64 = 8;
        self.hooks.data_faults += 1;
        let count = self.hooks.data_faults;
        match &mut self.hooks.fault {
            Some(hook) => hook(fault),
            None if count <= ALWAYS_PRINTED || count.is_power_of_two() => {
                // Unlike `eprintln!`, this cannot panic when stderr is closed.
                let line = format!("messenger: fault {count}: {fault}\n");
                std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes()).ok();
            }
            None => {}
        }
    }

    /// The last act of every outer call.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn raise_unhandled_fault(&mut self) {
        if self.signals.has(Work::FAULT) {
            self.panic_with_fault();
        }
    }

    #[cold]
    #[track_caller]
    fn panic_with_fault(&mut self) {
        self.signals.clear(Work::FAULT);
        match self.hooks.unhandled.take() {
            Some((fault, 0)) => panic!("{fault}"),
            Some((fault, others)) => panic!("{fault} (and {others} more faults)"),
            None => {}
        }
    }

    /// Runs users' code for `listener`. Gives `None` if it panicked and panics are caught.
    #[inline]
    pub(crate) fn catching<R>(&mut self, listener: Option<Slot>, work: impl FnOnce(&mut Self) -> R) -> Option<R> {
        if !self.watch.catches_panics {
            return Some(work(self));
        }
        self.blame = None;
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| work(self)));
        outcome.map_err(|panic| self.report_panic(listener, &*panic)).ok()
    }

    #[cold]
    fn report_panic(&mut self, listener: Option<Slot>, panic: &dyn Any) {
        let text = panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
        let listener = self.blame.take().or(listener);
        self.fault(Fault::Panicked {
            listener: listener.map_or(ListenerId::NOBODY, |slot| self.arena.id(slot)),
            listener_type: listener.map_or("nobody", |slot| self.type_name(slot)),
            message: self.envelope.route.map_or(TASK, |route| self.routes[route].name()),
            text: text.unwrap_or("a panic with no text").to_owned(),
        });
    }

    pub(crate) fn runaway(&self, culprits: &[Edge], dropped: usize) -> Fault {
        let mut messages: Vec<_> = culprits.iter().filter_map(|edge| Some(self.routes[edge.to?].name())).collect();
        messages.extend(messages.is_empty().then_some(TASK));
        let mut sent_from: Vec<_> = culprits.iter().filter_map(|edge| edge.line).collect();
        messages.sort_unstable();
        messages.dedup();
        sent_from.sort_unstable();
        sent_from.dedup();
        Fault::Runaway { messages, sent_from, dropped }
    }
}
