//! One recipient's turn in a careful walk.

use std::rc::Rc;

use super::spans;
use super::walk::Walk;
use crate::defer::{finally, on_panic};
use crate::kernel::pending::{Actor, Call, Recipient, Way};
use crate::kernel::raw::{self, DirectRc, Letter};
use crate::kernel::world::{Awaited, Flags, WireRecord};
use crate::kernel::{Activity, Context, Event, Kernel, WireBody};
use crate::model::address::Marks;
use crate::model::id::ListenerId;
use crate::model::index::{BindingId, Slot, WaitSlot};
use crate::model::message::AnyMessage;
use crate::model::origin::CallSite;
use crate::model::payload::AnyPayload;

/// What has come of a turn so far. It outlives a panic.
#[derive(Clone, Copy, Default)]
struct TurnOutcome {
    has_heard: bool,
    /// The listener that a wire is acting on, which is blamed for a caught panic.
    target: Option<Slot>,
}

/// One wire's turn with one message.
pub(crate) struct Turn<'a> {
    kernel: &'a mut Kernel,
    record: &'a WireRecord<DirectRc<dyn WireBody>>,
    last_words_of: Option<Call>,
    progress: TurnOutcome,
}

impl Kernel {
    /// Runs one recipient's code, unless the message has been stopped or the recipient has left.
    #[inline]
    pub(super) fn visit(&mut self, walk: &mut Walk, recipient: Recipient, message: AnyPayload<'_>) {
        let slot = recipient.slot;
        if self.frame.is_stopped() && recipient.way != Way::Observer || !self.still_hears(walk, recipient) {
            return;
        }
        let mut progress = TurnOutcome::default();
        if !self.host.watch.is_on() && !walk.catches_panics {
            let _span = spans::handler(self, slot);
            self.take_turn(walk, recipient, message, &mut progress);
        } else {
            self.take_watched_turn(walk, recipient, message, &mut progress);
        }
        walk.heard += usize::from(progress.has_heard);
    }

    #[inline(never)]
    fn take_watched_turn(
        &mut self,
        walk: &Walk,
        recipient: Recipient,
        mut message: AnyPayload<'_>,
        progress: &mut TurnOutcome,
    ) {
        let (slot, was_stopped) = (recipient.slot, self.frame.is_stopped());
        let is_outside = self.is_supervised() && self.world.nodes.is_transient(slot);
        if is_outside && !self.shows(Some(slot), message.get()) {
            return;
        }
        let _span = spans::handler(self, slot);
        self.tell_monitors(Event::Turn);
        let marks = if is_outside { Marks::FROM_TRANSIENT } else { Marks::empty() };
        let turn = |kernel: &mut Self| kernel.take_turn(walk, recipient, message.reborrow(), progress);
        if let Err(panic) = self.catching(walk.catches_panics, |kernel| kernel.for_outsider(marks, turn)) {
            let recipient = if let Way::Wait(_) = recipient.way { self.world.tasks.listener(slot) } else { Some(slot) };
            self.report_panic(progress.target.or(recipient), &*panic);
        }
        if is_outside && (progress.has_heard || matches!(recipient.way, Way::Tap | Way::Observer)) {
            self.supervise(Activity::Shown);
        }
        if is_outside && self.frame.is_stopped() && !was_stopped {
            self.frame.set_stopped(self.admits_stop(message.get()));
        }
        self.tell_monitors(Event::Done { recipient: slot, has_heard: progress.has_heard });
        if self.frame.is_stopped() && !was_stopped {
            self.tell_monitors(Event::Stopped(slot));
        }
    }

    #[inline]
    fn still_hears(&self, walk: &Walk, Recipient { slot, way, .. }: Recipient) -> bool {
        let (flags, marks) = (self.world.nodes.flags(slot), self.frame.address().marks);
        let screen = if flags.contains(Flags::TRANSIENT) { Marks::NOT_TO_TRANSIENT } else { Marks::TO_TRANSIENT };
        let misses = marks.contains(screen)
            || flags.contains(Flags::HAS_LEFT) && self.has_left(walk, slot)
            || flags.contains(Flags::ENDED) && !self.hears_last_words(slot, walk.last_words_of)
            || way == Way::Wire && self.world.is_orphan(slot, &self.pending.last_words, walk.last_words_of);
        !misses
    }

    pub(super) fn has_left(&self, walk: &Walk, slot: Slot) -> bool {
        let has_left = |route| self.pending.departures.has_left(slot, route, walk.began);
        has_left(None) || self.frame.address().is_broadcast() && has_left(Some(walk.route))
    }

    fn hears_last_words(&self, slot: Slot, of: Option<Call>) -> bool {
        of.is_some_and(|call| self.pending.last_words.hears(slot, call))
    }

    #[inline]
    fn take_turn(&mut self, walk: &Walk, recipient: Recipient, message: AnyPayload<'_>, progress: &mut TurnOutcome) {
        let slot = recipient.slot;
        match recipient.way {
            Way::Handler(binding) => {
                progress.has_heard = true;
                self.call_handler(slot, binding, message);
            }
            Way::Wire if self.has_lost_target(slot, walk.last_words_of) => {}
            Way::Wire => self.conduct(slot, walk.last_words_of, Letter::erased(message), progress),
            Way::Tap => self.show(slot, message.get(), walk),
            Way::Observer => {
                // Everyone has heard by now, so its `stop` would only falsify the `Delivery`.
                let was_stopped = self.frame.is_stopped();
                finally(self, |kernel| kernel.frame.set_stopped(was_stopped)).show(slot, message.get(), walk);
            }
            Way::Wait(wait) => {
                let is_the_same = self.world.tasks.wait_stamp(wait).is_some_and(|it| recipient.rank.is_of(it));
                progress.has_heard = match is_the_same {
                    true => self.offer(wait, Letter::erased(message)),
                    false => self.offer_to_renewed(slot, walk, message),
                };
            }
        }
    }

    #[inline]
    fn call_handler(&mut self, slot: Slot, binding: BindingId, message: AnyPayload<'_>) {
        self.calling(Actor::Running, |kernel| raw::call(kernel, slot, binding, Letter::erased(message)));
    }

    /// Gives a wire its turn where nothing watches, and nobody has had one before it. Says whether it acted.
    #[inline]
    pub(super) fn conduct_alone(&mut self, wire: Rc<WireRecord<DirectRc<dyn WireBody>>>, message: Letter<'_>) -> bool {
        let mut turn = Turn { kernel: self, record: &wire, last_words_of: None, progress: TurnOutcome::default() };
        wire.body.conduct_if_it_hears(message, &mut turn);
        turn.progress.has_heard
    }

    /// Whether a wire has lost the listener that it acts on since it was listed.
    fn has_lost_target(&self, wire: Slot, last_words_of: Option<Call>) -> bool {
        let is_gone = |target| self.world.nodes.has_ended(target) && !self.hears_last_words(target, last_words_of);
        self.wires().record(wire).is_some_and(|it| it.ends.target.is_some_and(is_gone) && it.body.acts_on_target())
    }

    #[inline]
    fn conduct(&mut self, wire: Slot, last_words_of: Option<Call>, message: Letter<'_>, progress: &mut TurnOutcome) {
        if let Some(record) = self.world.routing.wires.record(wire).cloned() {
            let mut turn = Turn { kernel: self, record: &record, last_words_of, progress: *progress };
            record.body.conduct_if_it_hears(message, &mut finally(&mut turn, |turn| *progress = turn.progress));
        }
    }

    /// One that is running, further up, is not entered again.
    fn show(&mut self, tap: Slot, message: &dyn AnyMessage, walk: &Walk) {
        if let Some(body) = self.world.routing.taps.body(tap).map(Rc::clone)
            && let Ok(mut see) = body.try_borrow_mut()
        {
            let delivery = self.frame.outcome(walk.heard, walk.failures);
            self.act_for(Some(tap), |cx| see(message, delivery, cx));
        }
    }

    /// A nested message has ended the wait that a task was listed for. If it waits for this type again, it loses nothing.
    #[cold]
    fn offer_to_renewed(&mut self, task: Slot, walk: &Walk, mut message: AnyPayload<'_>) -> bool {
        let tasks = &self.world.tasks;
        let is_renewed = |&wait: &WaitSlot| {
            tasks.wait(wait).awaited == Awaited::Message(walk.route)
                && walk.waits.is_before(tasks.wait_handle(wait).stamp)
        };
        let renewed: Vec<_> = tasks.waits_of(task).filter(is_renewed).collect();
        renewed.into_iter().any(|wait| self.offer(wait, Letter::erased(message.reborrow())))
    }

    /// Says whether the task took the message.
    #[inline(always)]
    pub(super) fn offer(&mut self, slot: WaitSlot, message: Letter<'_>) -> bool {
        let task = self.world.tasks.wait(slot).task;
        let Some(receiver) = self.world.tasks.receiver(slot).cloned() else { return false };
        // The predicate and the clone are the task's own code, so a panic in them ends it.
        let is_taken =
            on_panic(self, |kernel| receiver.offer(kernel, message), move |kernel| kernel.editor().end(task, None));
        if is_taken {
            self.world.tasks.retire_wait(slot);
        }
        is_taken
    }
}

impl Turn<'_> {
    pub(crate) fn kernel(&mut self) -> &mut Kernel {
        self.kernel
    }

    pub(crate) fn view(&self) -> &Kernel {
        self.kernel
    }

    pub(crate) fn wire(&self) -> Slot {
        self.record.wire
    }

    pub(crate) fn has_acted(&self) -> bool {
        self.progress.has_heard
    }

    /// The slot of a listener that can be acted on: one that is live, or that still hears this message.
    #[inline]
    pub(crate) fn reach(&self, id: ListenerId) -> Option<Slot> {
        self.kernel.world.nodes.any(id).filter(|&slot| self.can_reach(slot))
    }

    #[inline]
    fn can_reach(&self, slot: Slot) -> bool {
        let flags = self.kernel.world.nodes.flags(slot);
        !flags.contains(Flags::ENDED)
            || !flags.contains(Flags::DROPPED) && self.kernel.hears_last_words(slot, self.last_words_of)
    }

    /// The holder of a key: the live one, or else one that the sender of this message has removed.
    pub(crate) fn holder(&self, scope: Option<Slot>, key: &str) -> Option<Slot> {
        let removed = || self.kernel.pending.last_words.holder(self.last_words_of?, scope, key);
        self.kernel.world.paths.holder(scope, key).or_else(removed)
    }

    /// Says whether the action may go ahead: a disabled target refuses.
    #[inline]
    pub(crate) fn begin_action(&mut self, target: Option<Slot>) -> bool {
        if target.is_some_and(|target| self.kernel.world.nodes.has(target, Flags::DISABLED)) {
            self.refuse(false, None);
            return false;
        }
        self.progress.has_heard = true;
        // It ends first, so that even an action that panics happens once.
        if self.record.ends.once {
            self.spend();
        }
        true
    }

    #[cold]
    #[inline(never)]
    fn spend(&mut self) {
        self.kernel.editor().end(self.record.wire, None);
        self.kernel.pending.last_words.silence(self.record.wire);
    }

    #[inline]
    pub(crate) fn refuse(&mut self, is_filtered: bool, filter: Option<CallSite>) {
        if self.kernel.host.watch.is_on() {
            self.tell_of_refusal(is_filtered, filter);
        }
    }

    #[cold]
    #[inline(never)]
    fn tell_of_refusal(&self, is_filtered: bool, filter: Option<CallSite>) {
        self.kernel.tell_monitors(Event::Refused { wire: self.record.wire, is_filtered, filter });
    }

    /// Runs `action` as the wire's target, if that will have it. A load may have passed the wire to a new one.
    #[inline]
    pub(crate) fn act_as_target<L: 'static>(&mut self, action: impl FnOnce(&mut L, &mut Context<'_>)) {
        let is_usual = |&slot: &Slot| !self.kernel.world.nodes.has(slot, Flags::ENDED.union(Flags::DISABLED));
        match self.record.lasting_target.filter(is_usual) {
            Some(slot) if !self.kernel.is_supervised() => {
                self.progress.has_heard = true;
                self.blaming(slot, |kernel| kernel.hear_as(slot, action));
            }
            _ => self.act_as_target_with_care(action),
        }
    }

    #[inline(never)]
    fn act_as_target_with_care<L: 'static>(&mut self, action: impl FnOnce(&mut L, &mut Context<'_>)) {
        let Some(slot) = self.record.ends.target else { return };
        if self.can_reach(slot) && self.begin_action(Some(slot)) {
            self.blaming(slot, |kernel| _ = kernel.act_as(slot, action));
        }
    }

    /// Gives a message to a handler of the target, once the action has begun.
    pub(crate) fn deliver(&mut self, target: Slot, binding: BindingId, message: AnyPayload<'_>) {
        self.blaming(target, |kernel| kernel.call_handler(target, binding, message));
    }

    #[inline]
    fn blaming(&mut self, target: Slot, work: impl FnOnce(&mut Kernel)) {
        let _span = spans::handler(self.kernel, target);
        self.progress.target = Some(target);
        work(self.kernel);
        self.progress.target = None;
    }

    pub(crate) fn act_for_owner(&mut self, action: impl FnOnce(&mut Context<'_>)) {
        self.kernel.act_for(self.kernel.world.nodes.owner(self.record.wire), action);
    }
}
