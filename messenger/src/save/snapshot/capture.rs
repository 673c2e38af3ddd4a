//! Writing the state as records.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::file::Snapshot;
use super::format::{Fires, Remaining, Saved, SavedClock, SavedMissed, SavedQueued, SavedSticky, SavedTimer, Span};
use super::left_out::LeftOut;
use super::paths::Paths;
use super::payloads::{Payloads, path_of};
use crate::clock::Clock;
use crate::model::id::ListenerId;
use crate::model::index::{RouteId, Slot, TimerSlot};
use crate::model::message::AnyMessage;
use crate::model::time::Nanos;
use crate::model::timer::{Missed, Timers};
use crate::save::calls::{Calls, Values};
use crate::save::error::{SaveError, declared_at};
use crate::save::optional::Optional;
use crate::save::types;
use crate::state::State;
use crate::store::queue::Marks;
use crate::store::timers::{Phase, Repeat, Terms};

pub(super) fn messenger(state: &State) -> Result<Snapshot, SaveError> {
    let mut capture = Capture::new(Paths::whole(state))?;
    let saved = Saved::Messenger {
        clocks: state.clocks.all.iter().map(|(_, it)| clock(it)).collect(),
        timers: capture.timers(&Timers::all())?,
        queue: capture.queue()?,
        sticky: capture.sticky()?,
    };
    capture.left_out.tasks(&capture.paths, state.arena.living());
    capture.left_out.under_way(state);
    Ok(Snapshot::new(saved, capture.left_out.into_lines()))
}

pub(super) fn object(state: &State, id: ListenerId) -> Result<Snapshot, SaveError> {
    let mut capture = Capture::new(Paths::within(state, id).ok_or(SaveError::Gone)?)?;
    let timers = capture.timers(&Timers::of(id))?;
    // In the order they were made, which is the order in which `restore_owned` makes them.
    let used: BTreeSet<_> = timers.iter().map(|timer| state.clocks.by_name[&timer.clock].slot).collect();
    let clocks = used.into_iter().map(|clock| state.clocks[clock].name.clone()).collect();
    capture.left_out.tasks(&capture.paths, state.owners.tree(id.slot));
    Ok(Snapshot::new(Saved::Object { clocks, timers }, capture.left_out.into_lines()))
}

struct Capture<'a> {
    state: &'a State,
    paths: Paths<'a>,
    payloads: Payloads,
    left_out: LeftOut,
}

impl<'a> Capture<'a> {
    fn new(paths: Paths<'a>) -> Result<Self, SaveError> {
        if let Some(clash) = types::same_name() {
            let types = clash.iter().map(|saved| declared_at(saved.message.info)).collect();
            return Err(SaveError::SameName { name: clash[0].name(), types });
        }
        Ok(Self { state: paths.state, paths, payloads: Payloads::default(), left_out: LeftOut::default() })
    }

    fn timers(&mut self, selection: &Timers) -> Result<Vec<SavedTimer>, SaveError> {
        let mut saved = Vec::new();
        for slot in self.state.select_messages(selection) {
            let record = &self.state.timers[slot];
            let value = record.alarm.as_ref().and_then(|alarm| alarm.get().message()).expect("no timer is ringing");
            if record.terms.owner.into_iter().chain(record.terms.target).any(|it| self.paths.is_gone(it)) {
                continue;
            }
            if value.message_type().info.options.save {
                saved.push(self.timer(slot, value)?);
            } else {
                self.left_out.transient("timer", value.name());
            }
        }
        Ok(saved)
    }

    fn timer(&self, slot: TimerSlot, value: &dyn AnyMessage) -> Result<SavedTimer, SaveError> {
        let (record, message) = (&self.state.timers[slot], value.name());
        let clock = &self.state.clocks[record.terms.clock];
        Ok(SavedTimer {
            message: message.to_owned(),
            payload: self.payload(value)?,
            sender: self.sender(record.terms.sender),
            target: self.required(record.terms.target, message, "its timer's target")?,
            owner: self.required(record.terms.owner, message, "its timer's owner")?,
            key: self.state.timers.keys.key(slot).map(ToString::to_string).into(),
            clock: clock.name.clone(),
            remaining: match (record.phase, record.remaining(clock.now)) {
                (Phase::Moment, Nanos::NEVER) => Remaining::Never,
                (Phase::Moment, Nanos(remaining)) => Remaining::Ns(remaining),
                (Phase::NextAdvance | Phase::NextFrame, _) => Remaining::NextAdvance,
            },
            fires: fires(record.terms),
            paused: record.paused,
        })
    }

    fn queue(&mut self) -> Result<Vec<SavedQueued>, SaveError> {
        let (mut saved, mut lanes) = (Vec::new(), FxHashMap::<RouteId, Values<'_>>::default());
        for entry in self.state.queue.iter() {
            let route = &self.state.routes[entry.route];
            if !route.message.info.options.save {
                self.left_out.transient("queued", route.name());
                continue;
            }
            let lane = match lanes.entry(entry.route) {
                Entry::Occupied(lane) => lane.into_mut(),
                Entry::Vacant(lane) => lane.insert((calls(route.name())?.queued)(self.state)),
            };
            let value = lane.next().expect("every entry has a value");
            if self.paths.has_lost_its_target(entry.address) {
                self.left_out.undeliverable(route.name());
                continue;
            }
            saved.push(SavedQueued {
                message: route.name().to_owned(),
                payload: self.payload(value)?,
                sender: self.sender(entry.address.sender),
                target: self.required(entry.address.target, route.name(), "its target")?,
                age_ns: (self.state.main_time() - entry.sent_at).0,
                waited: entry.address.marks.contains(Marks::WAITED),
                imported: entry.address.marks.contains(Marks::IMPORTED),
            });
        }
        Ok(saved)
    }

    fn sticky(&mut self) -> Result<Vec<SavedSticky>, SaveError> {
        let mut saved = Vec::new();
        for kept in self.state.sticky.iter().filter_map(|&route| self.state.routes[route].kept.as_ref()) {
            if !kept.value.message_type().info.options.save {
                self.left_out.transient("sticky", kept.value.name());
                continue;
            }
            saved.push(SavedSticky {
                message: kept.value.name().to_owned(),
                payload: self.payload(&*kept.value)?,
                sender: self.sender(kept.sender),
                age_ns: (self.state.main_time() - kept.sent_at).0,
            });
        }
        Ok(saved)
    }

    fn payload(&self, value: &dyn AnyMessage) -> Result<String, SaveError> {
        self.payloads.write(&self.paths, calls(value.name())?, value)
    }

    /// A message outlives its sender, so one that cannot be named is nobody.
    fn sender(&self, sender: Option<Slot>) -> Optional<String> {
        sender.filter(|&sender| !self.paths.is_gone(sender)).and_then(|sender| self.paths.name(sender)).into()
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

fn calls(message: &'static str) -> Result<&'static Calls, SaveError> {
    if let Some([present, earlier]) = types::reused(message) {
        return Err(SaveError::ReusedName {
            name: message,
            present: declared_at(present),
            earlier: declared_at(earlier),
        });
    }
    let unlisted = || "`save` messages cannot register themselves on this platform, or from a plugin".to_owned();
    Ok(types::by_name(message).map_err(|_| SaveError::Payload { message, reason: unlisted() })?.calls())
}

fn clock(clock: &Clock) -> SavedClock {
    SavedClock {
        name: clock.name.clone(),
        now_ns: clock.now.0,
        remainder: clock.remainder,
        speed_billionths: clock.speed,
        paused: clock.paused,
    }
}

fn fires(terms: Terms) -> Fires {
    let span = if terms.span == Nanos::NEVER { Span::Never } else { Span::Ns(terms.span.0) };
    let missed = match terms.missed {
        Missed::CatchUp => SavedMissed::CatchUp,
        Missed::Once => SavedMissed::Once,
    };
    match terms.repeat {
        Repeat::Never => Fires::Once { delay: span },
        Repeat::Counted => Fires::Every { period: span, times_left: Some(terms.left).into(), missed },
        Repeat::Forever => Fires::Every { period: span, times_left: None.into(), missed },
    }
}
