//! Putting clocks, tasks and messages in place as they once stood. None of this runs users' code.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::editor::Editor;
use crate::kernel::state::TaskBody;
use crate::kernel::world::{ClockKind, ClockState, Kept, Phase, Role};
use crate::model::address::Address;
use crate::model::id::ListenerId;
use crate::model::index::{ClockSlot, RouteId, Slot};
use crate::model::message::AnyMessage;
use crate::model::origin::{CallSite, Origin};
use crate::model::stamp::Stamp;
use crate::model::time::Nanos;

/// What a clock is to read, and the time that it has yet to move through.
#[derive(Clone, Copy)]
pub(crate) struct ClockSetting {
    pub(crate) state: ClockState,
    pub(crate) owed: Nanos,
}

/// Clocks.
impl Editor<'_> {
    /// Gives each clock its parent. A nesting that would make a cycle is not made.
    pub(crate) fn nest_clocks(&mut self, mut nestings: Vec<(ClockSlot, Option<ClockSlot>)>) {
        nestings.retain(|&(clock, parent)| self.world.clocks().parent(clock) != parent);
        // All come loose first, since the old nesting and half of the new one could make a cycle.
        nestings.iter().for_each(|&(clock, _)| self.nest_clock(clock, None));
        for (clock, parent) in nestings {
            if parent.is_some_and(|parent| self.world.clocks().lineage(parent).all(|it| it != clock)) {
                self.nest_clock(clock, parent);
            }
        }
    }

    fn nest_clock(&mut self, clock: ClockSlot, parent: Option<ClockSlot>) {
        let ClockKind::Own(listener) = *self.world.clocks().kind(clock) else {
            return self.world.time.set_parent(clock, parent);
        };
        let (nodes, parent) = (&mut self.world.nodes, parent.unwrap_or(ClockSlot::MAIN));
        let inherited = nodes.owner(listener).map_or(ClockSlot::MAIN, |owner| nodes.clock(owner));
        nodes.assign_clock(listener, Some(parent).filter(|&parent| parent != inherited));
        self.hand_down(listener);
    }

    /// Moves clocks, backwards too. Timers keep their remaining time, and messages their age. If the main clock is
    /// among them, they take their turns in this order, ahead of all others. One with no setting only takes its turn.
    pub(crate) fn set_clocks(&mut self, settings: &[(ClockSlot, Option<ClockSetting>)]) {
        let moved: FxHashSet<_> = settings.iter().map(|&(clock, _)| clock).collect();
        let (timers, others): (Vec<_>, _) = match moved.contains(&ClockSlot::MAIN) {
            true => (self.world.timers().all().collect(), self.world.clocks().in_order()),
            false => (settings.iter().flat_map(|&(clock, _)| self.world.timers().on(clock)).collect(), Vec::new()),
        };
        let time = &mut self.world.time;
        let waiting = timers.into_iter().filter(|&timer| time.timers().phase(timer) == Phase::Moment);
        let remaining: Vec<_> = waiting.map(|timer| (timer, time.remaining(timer))).collect();
        let then = time.main_now();
        let others = others.into_iter().filter(|clock| !moved.contains(clock)).map(|clock| (clock, None));
        for (clock, setting) in settings.iter().copied().chain(others) {
            let present = || (time.clocks().get(Some(clock)).state(), time.clocks().arrears(clock));
            let (state, arrears) = setting.map_or_else(present, |it| (it.state, (0, it.owed)));
            time.restore_clock(clock, state, arrears);
        }
        remaining.into_iter().for_each(|(timer, remaining)| time.set(timer, Phase::Moment, remaining));
        let now = time.main_now();
        if now != then {
            self.world.routing.sticky.shift(then, now);
            self.retain_queued(|_, _, sent_at| {
                *sent_at = now - (then - *sent_at);
                true
            });
        }
    }
}

/// Tasks and messages.
impl Editor<'_> {
    /// Adds a task that has already begun, under an id that is later than all others. Its name must be free.
    pub(crate) fn resume_task_as(
        &mut self,
        id: ListenerId,
        listener: Option<Slot>,
        parent: Option<Slot>,
        name: Option<Rc<str>>,
        body: Rc<dyn TaskBody>,
    ) {
        let (slot, ..) = self.insert_node(Some(id), id.kind, Role::Task, parent.or(listener), false);
        self.world.tasks.insert(slot, body.into(), listener, name);
    }

    pub(crate) fn remember_outcome(&mut self, task: Stamp, has_finished: bool) {
        self.world.tasks.remember(task, has_finished, false);
    }

    /// Queues a message that has already waited for `age`. It coalesces with none that is there.
    pub(crate) fn requeue(&mut self, address: Address, age: Nanos, message: Box<dyn AnyMessage>, line: CallSite) {
        self.append(address, self.world.time.main_now() - age, message, self.host.origin(self.frame, Some(line)));
    }

    /// Keeps a sticky value, as if everyone who is listening had heard it. Its route is given back.
    pub(crate) fn keep_unsent(
        &mut self,
        message: Box<dyn AnyMessage>,
        sender: Option<Slot>,
        age: Nanos,
        line: CallSite,
    ) -> RouteId {
        let (route, sent_at) = (self.world.routing.route(&*message), self.world.time.main_now() - age);
        let kept = Kept { route, value: message.into(), sender, sent_at, origin: Origin::outside(line) };
        let replaced = self.listening().keep(kept);
        replaced.into_iter().for_each(|kept| self.pending.discard(kept));
        route
    }
}
