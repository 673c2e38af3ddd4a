//! Writing the state as records.

use rustc_hash::FxHashSet;

use super::capture_clocks::ClockCapture;
use super::capture_tasks;
use super::fate::Fate;
use super::file::Snapshot;
use super::format::{
    Fires, FirstDelay, Remaining, Saved, SavedMissed, SavedQueued, SavedReach, SavedSticky, SavedTimer, Span,
};
use super::left_out::LeftOut;
use super::paths::SnapshotPaths;
use super::payloads::{Payloads, path_of};
use crate::kernel::{Flags, Kernel, Phase, Round, Terms};
use crate::model::address::Marks;
use crate::model::id::ListenerId;
use crate::model::index::{RouteId, Slot, TimerSlot};
use crate::model::message::AnyMessage;
use crate::model::target::Reach;
use crate::model::time::Nanos;
use crate::model::timer::Missed;
use crate::save::copy::calls_of;
use crate::save::error::{SaveError, declared_at};
use crate::save::optional::Optional;
use crate::save::types;

/// Saves one object, or else the whole messenger.
pub(super) fn snapshot(kernel: &Kernel, object: Option<ListenerId>) -> Result<Snapshot, SaveError> {
    let paths = SnapshotPaths::new(kernel, object).ok_or(SaveError::Gone)?;
    if let Some(clash) = types::same_name() {
        let types = clash.iter().map(|saved| declared_at(saved.message.info)).collect();
        return Err(SaveError::SameName { name: clash[0].name(), types });
    }
    if let Some(undeclared) = paths.undeclared() {
        return Err(SaveError::Undeclared(undeclared));
    }
    if paths.is_interrupted() {
        return Err(SaveError::Interrupted);
    }
    let mut capture = SnapshotCapture { kernel, paths, payloads: Payloads::default(), left_out: LeftOut::default() };
    let (mut clocks, tasks) = (ClockCapture::default(), capture.paths.tasks(Fate::Saved));
    let timer_ids =
        capture.paths.timers().into_iter().filter(|it| it.2 == Fate::Saved).map(|it| kernel.timers().id(it.0));
    let timer_ids: Vec<_> = timer_ids.collect();
    capture.payloads.introduce(
        tasks.iter().map(|&task| kernel.nodes().id(task)),
        &timer_ids,
        kernel.tasks().outcomes(),
    );
    let tasks = capture_tasks::records(&capture.paths, &capture.payloads, &tasks, &timer_ids)?;
    let (timers, queue) = (capture.timers(&mut clocks)?, capture.queue()?);
    let clocks = clocks.into_records(&capture.paths)?;
    capture.left_out.unfinished(&capture.paths);
    let saved = if object.is_some() {
        Saved::Object { clocks, timers, queue, tasks }
    } else {
        capture.left_out.incoming(&capture.paths);
        Saved::Messenger { clocks, timers, queue, sticky: capture.sticky()?, tasks }
    };
    Ok(Snapshot::new(saved, capture.left_out.into_lines()))
}

struct SnapshotCapture<'a> {
    kernel: &'a Kernel,
    paths: SnapshotPaths<'a>,
    payloads: Payloads,
    left_out: LeftOut,
}

impl SnapshotCapture<'_> {
    fn timers(&mut self, clocks: &mut ClockCapture) -> Result<Vec<SavedTimer>, SaveError> {
        let mut saved = Vec::new();
        for (slot, value, fate) in self.paths.timers() {
            if self.left_out.admits("timer", value.name(), fate) {
                saved.push(self.timer(slot, value, clocks)?);
            }
        }
        Ok(saved)
    }

    fn timer(
        &self,
        slot: TimerSlot,
        value: &dyn AnyMessage,
        clocks: &mut ClockCapture,
    ) -> Result<SavedTimer, SaveError> {
        let (timers, message) = (self.kernel.timers(), value.name());
        let terms = *timers.terms(slot);
        // A transient owner need not be there after a load. The timer still ends with its target.
        let is_orphan =
            self.paths.is_transient(terms.owner) && terms.owner.and_then(|it| self.paths.name(it)).is_none();
        // An object holds only the timers that are tied to it, so it stands in.
        let stand_in = self.paths.object().filter(|_| !terms.target.is_some_and(|it| self.paths.is_inside(it)));
        let overdue = if let Round::Overdue(by) = timers.round(slot) { by } else { Nanos::ZERO };
        Ok(SavedTimer {
            message: message.to_owned(),
            payload: self.payload(value)?,
            sender: self.paths.sender(terms.sender).into(),
            target: self.required(terms.target, message, "its timer's target")?,
            reach: reach(terms.reach),
            owner: self.required(if is_orphan { stand_in } else { terms.owner }, message, "its timer's owner")?,
            key: timers.key(slot).filter(|_| !is_orphan).map(ToString::to_string).into(),
            clock: clocks.of_timer(&self.paths, slot)?,
            default_clock: timers.has_default_clock(slot),
            remaining: match (timers.phase(slot), self.kernel.time().remaining(slot)) {
                _ if overdue > Nanos::ZERO => Remaining::OverdueNs(overdue.0),
                (Phase::Moment, Nanos::NEVER) => Remaining::Never,
                (Phase::Moment, Nanos(remaining)) => Remaining::Ns(remaining),
                (Phase::NextAdvance | Phase::NextFrame, _) => Remaining::NextAdvance,
            },
            first_delay: match timers.round(slot).first_delay() {
                None => FirstDelay::None,
                Some(Nanos::NEVER) => FirstDelay::Never,
                Some(Nanos(delay)) => FirstDelay::Ns(delay),
            },
            fires: fires(terms),
            paused: timers.is_paused(slot),
        })
    }

    fn queue(&mut self) -> Result<Vec<SavedQueued>, SaveError> {
        let (mut saved, mut coalescing) = (Vec::new(), Vec::new());
        for (address, sent_at, value) in self.kernel.queue().iter() {
            let message = value.name();
            if !self.paths.fate_in_queue(address).is_some_and(|fate| self.left_out.admits("queued", message, fate)) {
                continue;
            }
            // The sender that stands in for another must not replace that one's message with its own.
            let has_stand_in = address.sender.is_some_and(|it| self.paths.is_gone(it) || self.paths.name(it).is_none());
            coalescing.push(address.marks.contains(Marks::COALESCES));
            saved.push(SavedQueued {
                message: message.to_owned(),
                payload: self.payload(value)?,
                sender: self.paths.sender(address.sender).into(),
                target: self.required(address.target, message, "its target")?,
                reach: reach(address.reach()),
                age_ns: self.age(sent_at),
                waited: address.marks.contains(Marks::WAITED),
                imported: address.marks.contains(Marks::IMPORTED),
                sealed: has_stand_in || address.marks.contains(Marks::SEALED),
            });
        }
        // Senders that load as one seal each other's messages, so that is written too.
        let mut sealers = FxHashSet::default();
        for (queued, coalesces) in saved.iter_mut().zip(coalescing).rev() {
            if queued.sealed || !coalesces {
                sealers.insert(Option::clone(&queued.sender));
            }
            queued.sealed = coalesces && sealers.contains(&*queued.sender);
        }
        Ok(saved)
    }

    fn sticky(&mut self) -> Result<Vec<SavedSticky>, SaveError> {
        let mut saved = Vec::new();
        for kept in self.kernel.sticky().iter() {
            let message = kept.value.name();
            if self.left_out.admits("sticky", message, Fate::of_type(kept.value.message_type().info)) {
                let [owed_to, heard_by] = self.exceptions(kept.route, message);
                saved.push(SavedSticky {
                    message: message.to_owned(),
                    payload: self.payload(&*kept.value)?,
                    sender: self.paths.sender(kept.sender).into(),
                    age_ns: self.age(kept.sent_at),
                    owed_to,
                    heard_by,
                });
            }
        }
        Ok(saved)
    }

    /// Those who listen to a sticky value and have not heard it, and those who have heard it and no longer listen.
    fn exceptions(&mut self, route: RouteId, message: &'static str) -> [Vec<String>; 2] {
        let (nodes, sticky) = (self.kernel.nodes(), self.kernel.sticky());
        let (late, served): (FxHashSet<_>, FxHashSet<_>) =
            (sticky.late(route).collect(), sticky.served(route).collect());
        let (mut owed_to, mut heard_by) = (Vec::new(), Vec::new());
        for node in self.paths.nodes().into_iter().filter(|&node| !nodes.is_transient(node)) {
            let (id, listens) = (nodes.id(node), self.kernel.routing().listens_to(self.kernel.nodes(), node, route));
            if late.contains(&id) || listens && nodes.has(node, Flags::DISABLED) && !served.contains(&id) {
                match self.paths.name(node) {
                    Some(path) => owed_to.push(path),
                    None => self.left_out.message("replay of", message, "to a listener that has no key"),
                }
            } else if !listens && served.contains(&id) {
                heard_by.extend(self.paths.name(node));
            }
        }
        owed_to.sort_unstable();
        heard_by.sort_unstable();
        [owed_to, heard_by]
    }

    fn age(&self, sent_at: Nanos) -> u64 {
        (self.kernel.time().main_now() - sent_at).0
    }

    fn payload(&self, value: &dyn AnyMessage) -> Result<String, SaveError> {
        types::check_name(value.name())?;
        let calls = calls_of(value)?;
        self.payloads.write(&self.paths, value.name(), |text| (calls.write)(value, text), calls.verify)
    }

    fn required(
        &self,
        slot: Option<Slot>,
        of: &'static str,
        role: &'static str,
    ) -> Result<Optional<String>, SaveError> {
        slot.map(|slot| path_of(&self.paths, slot, of, role)).transpose().map(Into::into)
    }
}

fn reach(reach: Reach) -> SavedReach {
    match reach {
        Reach::Parts => SavedReach::Parts,
        Reach::Only => SavedReach::Only,
        Reach::Upward => SavedReach::Upward,
    }
}

fn fires(terms: Terms) -> Fires {
    let (span, times_left) = (Span::of(terms.span.0), Some(terms.count).filter(|&count| count > 0).into());
    match terms.repeat {
        None => Fires::Once { delay: span },
        Some(Missed::CatchUp) => Fires::Every { period: span, times_left, missed: SavedMissed::CatchUp },
        Some(Missed::Once) => Fires::Every { period: span, times_left, missed: SavedMissed::Once },
    }
}
