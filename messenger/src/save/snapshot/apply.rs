//! Carrying out a plan. Nothing here fails or runs users' code: what is replaced is dropped once the game is whole.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::check_tasks::PlannedTasks;
use super::paths::Sender;
use super::plan::{ClockKey, Outgoing, PlannedClock, PlannedSticky, Queued, RestorePlan, Timed, reach};
use crate::kernel::{Countdown, Kernel, Round, Terms};
use crate::model::address::Address;
use crate::model::category::CategorySet;
use crate::model::index::{ClockSlot, Slot, WaitNumber};
use crate::model::origin::CallSite;
use crate::save::copy::timer_value;
use crate::save::version::FIRST_VERSION;

pub(super) fn apply(kernel: &mut Kernel, plan: RestorePlan<'_>, line: CallSite) {
    let is_first_format = plan.version == FIRST_VERSION;
    let mut apply = Apply { kernel, line, is_first_format, is_object: plan.is_object, departed: FxHashMap::default() };
    apply.clear(plan.replaced, &plan.clocks);
    apply.kernel.editor().overtake(plan.numbering);
    let clocks = apply.clocks(&plan.clocks);
    apply.tasks(plan.tasks);
    plan.timers.into_iter().for_each(|timer| apply.timer(clocks[timer.clock], timer));
    plan.queue.into_iter().for_each(|queued| apply.queued(queued));
    plan.sticky.into_iter().for_each(|sticky| apply.sticky(sticky));
}

/// Stands for a sender that had been removed, so that the wires from its owners still hear its messages.
struct Departed;

struct Apply<'a> {
    kernel: &'a mut Kernel,
    line: CallSite,
    /// That format says nothing of own clocks, of nesting, or of which timers took their clock by default.
    is_first_format: bool,
    is_object: bool,
    /// By owner.
    departed: FxHashMap<Slot, Slot>,
}

impl Apply<'_> {
    fn clear(&mut self, replaced: Outgoing, clocks: &[PlannedClock<'_>]) {
        let kernel = &mut *self.kernel;
        kernel.timing().discard_timers(replaced.timers);
        replaced.tasks.into_iter().for_each(|task| kernel.editor().end(task, None));
        if replaced.queued.contains(&true) {
            let mut goes = replaced.queued.into_iter();
            kernel.editor().retain_queued(|_, _, _| goes.next() != Some(true));
        }
        let forgotten: Vec<_> = replaced.sticky.into_iter().map(|route| kernel.listening().forget(route)).collect();
        kernel.discard(forgotten);
        // A stun from the abandoned game must not outlast it.
        let saved: FxHashSet<_> = clocks.iter().map(|clock| clock.key).collect();
        for listener in replaced.own_clocks.into_iter().filter(|&it| !saved.contains(&ClockKey::Own(it))) {
            if let Some(clock) = kernel.clocks().own(listener).filter(|_| !self.is_first_format) {
                let id = kernel.clocks().id(clock);
                kernel.timing().remove_clock(id);
            }
        }
    }

    fn clocks(&mut self, planned: &[PlannedClock<'_>]) -> Vec<ClockSlot> {
        let (slots, are_new): (Vec<_>, Vec<_>) = planned.iter().map(|clock| self.find_or_add(clock)).unzip();
        let (mut nestings, mut settings) = (Vec::new(), Vec::new());
        for ((clock, &slot), is_new) in planned.iter().zip(&slots).zip(are_new) {
            let inherits = matches!(clock.key, ClockKey::Own(_)) && clock.parent.is_none();
            if (is_new || clock.setting.is_some()) && !inherits && !self.is_first_format {
                nestings.push((slot, clock.parent.map(|parent| slots[parent])));
            }
            if clock.setting.is_some() || !self.is_object {
                settings.push((slot, clock.setting));
            }
        }
        self.kernel.editor().nest_clocks(nestings);
        self.kernel.editor().set_clocks(&settings);
        slots
    }

    /// Also says whether the clock is new.
    fn find_or_add(&mut self, clock: &PlannedClock<'_>) -> (ClockSlot, bool) {
        let kernel = &mut *self.kernel;
        match clock.key {
            ClockKey::Named(name) => {
                let is_new = kernel.clocks().named(name).is_none();
                (kernel.editor().add_clock(name, clock.is_transient), is_new)
            }
            ClockKey::Own(listener) => {
                let is_new = kernel.clocks().own(listener).is_none();
                let id = kernel.nodes().id(listener);
                kernel.editor().own_clock(id);
                (kernel.clocks().own(listener).expect("the listener is live"), is_new)
            }
        }
    }

    fn timer(&mut self, saved_clock: ClockSlot, Timed { id, message, target, owner, timing, saved, .. }: Timed<'_>) {
        let default = self.kernel.clocks().default_for(self.kernel.nodes(), owner, target);
        let has_default_clock = if self.is_first_format { saved_clock == default } else { saved.default_clock };
        // An object may come back among other surroundings, which have a clock of their own.
        let has_moved = self.is_object && has_default_clock && default != ClockSlot::MAIN;
        let terms = Terms {
            span: timing.span,
            sender: self.sender(message.sender),
            owner,
            target,
            clock: if has_moved { default } else { saved_clock },
            count: timing.times_left.unwrap_or(0),
            route: Some(self.kernel.editor().route(&*message.value)),
            repeat: timing.repeat,
            reach: target.map(|_| reach(saved.reach)).unwrap_or_default(),
        };
        let (key, value) = (saved.key.as_deref().map(Rc::from), timer_value(message.value, target.is_none()));
        self.kernel.timing().resume_timer(
            (id, terms),
            key,
            Some(value),
            timing.countdown,
            has_default_clock,
            self.line,
        );
    }

    fn tasks(&mut self, tasks: PlannedTasks<'_>) {
        let kernel = &mut *self.kernel;
        let slot = |kernel: &Kernel, task| kernel.nodes().live(task).expect("it has just been resumed");
        tasks
            .outcomes
            .into_iter()
            .for_each(|(task, has_finished)| kernel.editor().remember_outcome(task, has_finished));
        for task in tasks.running {
            let parent = task.parent.map(|it| slot(kernel, it));
            kernel.editor().resume_task_as(task.id, task.listener, parent, task.name, task.body);
        }
        for (id, task, sleep) in tasks.sleeps {
            let (task, (phase, remaining, frames_waited)) = (slot(kernel, task), sleep.due.parts(sleep.span));
            let terms = kernel.world().sleep_terms(task, WaitNumber(sleep.wait), sleep.span.into());
            let countdown = Countdown { phase, remaining, round: Round::Plain, frames_waited, is_paused: sleep.paused };
            kernel.timing().resume_timer((id, terms), None, None, countdown, true, self.line);
        }
        tasks.ready.into_iter().for_each(|task| kernel.make_ready(task, None));
        tasks.waits.into_iter().for_each(|(task, number, awaited)| kernel.resume_wait(None, task, number, awaited));
    }

    fn queued(&mut self, Queued { message, target, age, marks }: Queued) {
        let address = Address { sender: self.sender(message.sender), target, route: None, marks };
        self.kernel.editor().requeue(address, age, message.value, self.line);
    }

    /// The state of whoever is not transient already shows the value, so only the transient hear it again.
    fn sticky(&mut self, PlannedSticky { message, age, owed_to, heard_by }: PlannedSticky) {
        let sender = self.sender(message.sender);
        let kernel = &mut *self.kernel;
        let route = kernel.editor().keep_unsent(message.value, sender, age, self.line);
        for node in kernel.nodes().all().filter(|&node| !kernel.nodes().has_ended(node)).collect::<Vec<_>>() {
            let has_heard = !kernel.nodes().is_transient(node)
                && !owed_to.contains(&node)
                && (heard_by.contains(&node) || kernel.routing().listens_to(kernel.nodes(), node, route));
            kernel.listening().set_has_heard(node, route, has_heard);
        }
    }

    fn sender(&mut self, sender: Option<Sender>) -> Option<Slot> {
        let kernel = &mut *self.kernel;
        Some(match sender? {
            Sender::Live(sender) => sender,
            Sender::GonePartOf(owner) => *self.departed.entry(owner).or_insert_with(|| {
                let owner = kernel.nodes().id(owner);
                let id = kernel.register(Some(owner), Departed, CategorySet::of(()), false);
                let slot = kernel.nodes().live(id.into()).expect("its owner is live");
                kernel.editor().end(slot, None);
                slot
            }),
        })
    }
}
