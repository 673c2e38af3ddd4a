//! What the program has asked of a messenger. None of it is part of the game, so none is saved or rewound.

use std::any::Any;
use std::cell::OnceCell;
use std::io::Write;
use std::num::NonZeroU64;
use std::rc::Rc;
use std::sync::Arc;

use super::inbox::{Backlog, Wakeups};
use crate::model::fault::Fault;
use crate::model::message::AnyMessage;
use crate::model::origin::Serial;

pub(crate) type UnheardHook = dyn FnMut(&dyn AnyMessage);
pub(crate) type FaultHook = dyn FnMut(&Fault);

#[derive(Default)]
pub(super) struct Hooks {
    unheard: Option<Box<UnheardHook>>,
    fault: Option<Box<FaultHook>>,
    /// With no hook, the first fault of the outer call that must panic, and how many more there were.
    unhandled: Option<(Fault, usize)>,
    data_faults: u64,
    /// A panic that waits until the outer call has done its own work.
    postponed: Option<Box<dyn Any + Send>>,
}

impl Hooks {
    pub(super) fn set_unheard(&mut self, hook: Box<UnheardHook>) {
        self.unheard = Some(hook);
    }

    pub(super) fn set_fault(&mut self, hook: Box<FaultHook>) {
        self.fault = Some(hook);
    }

    #[inline]
    pub(super) fn wants_unheard(&self) -> bool {
        self.unheard.is_some()
    }

    pub(super) fn unheard(&mut self, message: &dyn AnyMessage) {
        if let Some(hook) = &mut self.unheard {
            hook(message);
        }
    }

    /// Says whether the outer call must now end in a panic.
    pub(super) fn report(&mut self, fault: Fault) -> bool {
        /// After these, only each one that doubles the count is printed. That needs no clock, which the web lacks.
        const ALWAYS_PRINTED: u64 = 8;
        self.data_faults += u64::from(!fault.panics());
        match (&mut self.fault, &mut self.unhandled, self.data_faults) {
            (Some(hook), ..) => hook(&fault),
            (None, _, count) if !fault.panics() => {
                if count <= ALWAYS_PRINTED || count.is_power_of_two() {
                    // Unlike `eprintln!`, this cannot panic when stderr is closed.
                    std::io::stderr().write_all(format!("messenger: fault {count}: {fault}\n").as_bytes()).ok();
                }
            }
            (None, Some((_, others)), _) => *others += 1,
            (None, unhandled, _) => *unhandled = Some((fault, 0)),
        }
        self.unhandled.is_some()
    }

    pub(super) fn take_unhandled(&mut self) -> Option<(Fault, usize)> {
        self.unhandled.take()
    }

    /// Only the first is kept. The process's panic hook has seen them all.
    pub(super) fn postpone(&mut self, panic: Box<dyn Any + Send>) {
        self.postponed.get_or_insert(panic);
    }

    pub(super) fn take_postponed(&mut self) -> Option<Box<dyn Any + Send>> {
        self.postponed.take()
    }

    pub(super) fn data_faults(&self) -> u64 {
        self.data_faults
    }
}

/// Whatever must see each delivery, and so rules out the plain walk. `M` is a monitor.
pub(super) struct Watch<M: ?Sized> {
    is_on: bool,
    is_supervised: bool,
    catches_panics: bool,
    monitors: Vec<Rc<M>>,
    /// Whether waiting messages carry their origins.
    is_recording: bool,
    /// The latest delivery that a monitor has seen.
    serial: Option<Serial>,
}

impl<M: ?Sized> Default for Watch<M> {
    fn default() -> Self {
        Self {
            is_on: false,
            is_supervised: false,
            catches_panics: false,
            monitors: Vec::new(),
            is_recording: false,
            serial: None,
        }
    }
}

impl<M: ?Sized> Watch<M> {
    #[inline(always)]
    pub(super) fn is_on(&self) -> bool {
        self.is_on
    }

    #[inline]
    pub(super) fn catches_panics(&self) -> bool {
        self.catches_panics
    }

    #[inline]
    pub(super) fn is_recording(&self) -> bool {
        self.is_recording
    }

    #[inline]
    pub(super) fn monitors(&self) -> &[Rc<M>] {
        &self.monitors
    }

    pub(super) fn set_catches_panics(&mut self, catches: bool) {
        self.catches_panics = catches;
        self.retain(|_| true);
    }

    pub(super) fn set_supervised(&mut self, is_supervised: bool) {
        self.is_supervised = is_supervised;
        self.retain(|_| true);
    }

    pub(super) fn set_recording(&mut self, is_recording: bool) {
        self.is_recording = is_recording;
    }

    pub(super) fn add(&mut self, monitor: Rc<M>) {
        self.monitors.push(monitor);
        self.is_on = true;
    }

    pub(super) fn retain(&mut self, keep: impl Fn(&M) -> bool) {
        self.monitors.retain(|monitor| keep(monitor));
        self.is_on = self.is_supervised || self.catches_panics || !self.monitors.is_empty();
    }

    pub(super) fn next_serial(&mut self) -> Serial {
        *self.serial.insert(Serial(self.serial.map_or(NonZeroU64::MIN, |last| last.0.saturating_add(1))))
    }
}

/// The ways in from other threads. Each part is made when it is first needed. `I` is an inbox.
pub(super) struct Inboxes<I: ?Sized> {
    all: Vec<Rc<I>>,
    backlog: Option<Arc<Backlog>>,
    wakeups: OnceCell<Arc<Wakeups>>,
}

impl<I: ?Sized> Default for Inboxes<I> {
    fn default() -> Self {
        Self { all: Vec::new(), backlog: None, wakeups: OnceCell::new() }
    }
}

impl<I: ?Sized> Inboxes<I> {
    #[inline]
    pub(super) fn all(&self) -> &[Rc<I>] {
        &self.all
    }

    pub(super) fn add(&mut self, inbox: Rc<I>) {
        self.all.push(inbox);
    }

    pub(super) fn retain(&mut self, keep: impl Fn(&I) -> bool) {
        self.all.retain(|inbox| keep(inbox));
    }

    #[inline(always)]
    pub(super) fn backlog(&self) -> Option<&Backlog> {
        // Each queued message asks thrice, and `as_deref` is a call in a debug build.
        match &self.backlog {
            Some(backlog) => Some(backlog),
            None => None,
        }
    }

    pub(super) fn share_backlog(&mut self) -> Arc<Backlog> {
        Arc::clone(self.backlog.get_or_insert_default())
    }

    #[inline]
    pub(super) fn has_woken_tasks(&self) -> bool {
        self.wakeups.get().is_some_and(|wakeups| wakeups.has_woken())
    }

    pub(super) fn wakeups(&self) -> &Arc<Wakeups> {
        self.wakeups.get_or_init(Arc::default)
    }
}
