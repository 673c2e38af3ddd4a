//! What fires a task's signals: a timer, a message, or the end of another task.

use std::cell::Cell;
use std::marker::PhantomData;
use std::rc::Rc;

use super::hub::{Hub, Signal, Trigger};
use crate::defer::finally;
use crate::id::ListenerId;
use crate::index::Slot;
use crate::message::{AnyMessage, Message};
use crate::origin::{Line, Origin};
use crate::payload::Payload;
use crate::raw::Call;
use crate::raw::Capsule;
use crate::state::{Alarm, State};
use crate::store::routes::Role;
use crate::store::timers::{Phase, Repeat, Terms};
use crate::time::Nanos;
use crate::timer::Missed;

struct Wakes(Rc<Signal<()>>);

impl Alarm for Wakes {
    fn ring(&mut self, state: &mut State, origin: Origin) {
        self.0.fire((), state, origin.cause);
    }

    fn message(&self) -> Option<&dyn AnyMessage> {
        None
    }
}

#[derive(Clone, Copy)]
pub(super) enum Until {
    After(Nanos),
    At(Nanos),
    NextFrame,
}

/// Fires `signal` when the task's clock gets there.
pub(super) fn sleep(state: &mut State, task: Slot, until: Until, line: Line, signal: Rc<Signal<()>>) {
    let clock = state.clock_of(Some(task));
    let terms = Terms {
        span: match until {
            Until::After(delay) => delay,
            Until::At(moment) => state.clocks[clock].time_until(moment),
            Until::NextFrame => Nanos::ZERO,
        },
        route: None,
        sender: None,
        owner: Some(task),
        target: None,
        clock,
        left: 0,
        repeat: Repeat::Never,
        missed: Missed::CatchUp,
    };
    let timer = state.add_timer(terms, None, Capsule::new(Wakes(Rc::clone(&signal))), state.origin(line));
    match until {
        Until::After(_) | Until::At(_) => state.restart(timer),
        Until::NextFrame => state.timers.set(timer, Phase::NextFrame, Nanos::ZERO, Nanos::ZERO),
    }
    signal.trigger.set(Some(Trigger::Timer(state.timers.id(timer))));
}

/// The hidden listener behind `next`.
struct WaitingFor<M> {
    task: ListenerId,
    wanted: Box<dyn FnMut(&M) -> bool>,
    signal: Rc<Signal<M>>,
}

struct Takes<M>(PhantomData<M>);

impl<M: Message + Clone> Call<State> for Takes<M> {
    type Listener = WaitingFor<M>;
    type Message = M;

    fn call(waiter: &mut WaitingFor<M>, message: Payload<'_, M>, state: &mut State) -> bool {
        // The predicate and the clone are the task's own code, so a panic in them ends it.
        state.blame = state.owners.head(waiter.task.slot);
        let (task, has_returned) = (waiter.task, Cell::new(false));
        let guard = finally(state, |state| {
            if !has_returned.get() {
                state.remove(task);
            }
        });
        let taken = (waiter.wanted)(message.get()).then(|| message.get().clone());
        has_returned.set(true);
        drop(guard);
        let (Some(taken), Some(slot)) = (taken, state.arena.running()) else { return false };
        state.end(slot);
        waiter.signal.fire(taken, state, state.watch.cause);
        true
    }
}

/// Fires `signal` with a clone of the next `M` that is `wanted`.
pub(super) fn next<M: Message + Clone>(
    state: &mut State,
    task: Slot,
    wanted: Box<dyn FnMut(&M) -> bool>,
    signal: Rc<Signal<M>>,
) {
    let waiter = WaitingFor { task: state.arena.id(task), wanted, signal: Rc::clone(&signal) };
    let waiter = state.admit_hidden(Some(task), waiter);
    state.attach::<Takes<M>>(waiter, Role::Waiter);
    signal.trigger.set(Some(Trigger::Waiter(state.arena.id(waiter))));
}

/// Fires `signal` when `other` ends, with whether it ran to its end.
pub(super) fn join(state: &mut State, other: ListenerId, signal: &Rc<Signal<bool>>) {
    if state.alive(other).is_none() {
        return signal.fire(state.arena.issued(other), state, None);
    }
    let hub = state.extension::<Hub>();
    let mut joiners = hub.joiners.borrow_mut();
    let joiners = joiners.entry(other).or_default();
    if joiners.len() == joiners.capacity() {
        joiners.retain(|joiner| joiner.strong_count() > 0);
        joiners.reserve(joiners.len());
    }
    joiners.push(Rc::downgrade(signal));
}
