//! What the tasks of one messenger share, and their way to its state.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, VecDeque};
use std::rc::{Rc, Weak};
use std::task::Waker;

use rustc_hash::FxHashMap;

use super::bell::Bell;
use crate::id::{ListenerId, TimerId};
use crate::origin::Serial;
use crate::raw::Portal;
use crate::state::State;

type Errand = Box<dyn FnOnce(&mut State)>;

/// A task's name, under its listener.
pub(super) type Name = (Option<ListenerId>, String);

#[derive(Default)]
pub(super) struct Hub {
    /// Open while a task is polled.
    pub(super) portal: Portal<State>,
    /// What was asked while the portal was closed or in use, as from inside `task.run`.
    errands: RefCell<VecDeque<Errand>>,
    pub(super) polling: RefCell<Option<Rc<Bell>>>,
    pub(super) named: RefCell<HashMap<Name, ListenerId>>,
    pub(super) joiners: RefCell<FxHashMap<ListenerId, Vec<Weak<Signal<bool>>>>>,
}

impl Hub {
    /// Runs `errand` now if the state is within reach, and otherwise as soon as it is.
    pub(super) fn act(&self, errand: impl FnOnce(&mut State) + 'static) {
        if let Err(errand) = self.portal.enter(errand) {
            self.errands.borrow_mut().push_back(Box::new(errand));
        }
    }

    #[inline]
    pub(super) fn run_errands(&self, state: &mut State) {
        while let Some(errand) = { self.errands.borrow_mut().pop_front() } {
            errand(state);
        }
    }
}

/// What will fire a signal, and must be ended if nobody waits for it any more.
#[derive(Clone, Copy)]
pub(super) enum Trigger {
    Timer(TimerId),
    Waiter(ListenerId),
}

/// The meeting place of one `Wait` and the event that it waits for.
pub(super) struct Signal<T> {
    pub(super) value: RefCell<Option<T>>,
    pub(super) trigger: Cell<Option<Trigger>>,
    /// The task that last polled it, and the waker that it was given unless that was the task's own.
    pub(super) sleeper: Cell<(Option<Rc<Bell>>, Option<Waker>)>,
}

impl<T> Signal<T> {
    pub(super) fn new() -> Rc<Self> {
        Rc::new(Self { value: RefCell::new(None), trigger: None.into(), sleeper: (None, None).into() })
    }

    pub(super) fn fire(&self, value: T, state: &mut State, cause: Option<Serial>) {
        self.value.replace(Some(value));
        self.trigger.set(None);
        match self.sleeper.take() {
            (Some(bell), relay) => bell.ring(state, relay, cause),
            (None, Some(waker)) => waker.wake(),
            (None, None) => {}
        }
    }
}
