//! Writing clocks, and all that waits.

use std::collections::hash_map::Entry;
use std::ptr;

use rustc_hash::FxHashMap;

use super::{Writer, name_of};
use crate::codec::END_OF_VALUE;
use crate::kernel::image::{AwaitedImage, ClockImage, TimerImage};
use crate::kernel::{self, Phase, Round};
use crate::model::address::{Address, Marks};
use crate::model::id::ListenerId;
use crate::model::lifecycle::LifeEvent;
use crate::model::message::AnyMessage;
use crate::model::target::Reach;
use crate::model::timer::Missed;
use crate::save::calls::TextCalls;
use crate::save::copy::calls_of;
use crate::save::error::{SaveError, unwritable};
use crate::save::game::format::*;
use crate::save::game::reference::MARKS;
use crate::save::names::Named;
use crate::save::records::{Awaits, Span};

/// The values of timers, with the type of the last and where that starts.
#[derive(Default)]
struct Payloads {
    list: String,
    last: Option<(&'static TextCalls, usize)>,
}

impl Writer<'_> {
    pub(super) fn waiting(&self, game: &mut Game) -> Result<(), SaveError> {
        let (image, messages, now) = (&self.checkpoint.image, &self.checkpoint.messages, self.checkpoint.image.now());
        let all = |ids: &[ListenerId]| ids.iter().map(|&id| self.optional(Some(id))).collect();
        // One of these may have left no node.
        let named = |id| self.numbers.node(id).unwrap_or_default();
        game.clocks =
            image.clocks.iter().filter(|clock| !clock.is_transient()).map(|clock| self.clock(clock)).collect();
        let clocks = self.kernel.clocks();
        let is_too_deep = |slot| clocks.lineage(slot).nth(DEEPEST_CLOCK + 1).is_some();
        if image.clocks.len() > DEEPEST_CLOCK && clocks.in_order().into_iter().any(is_too_deep) {
            return Err(SaveError::Payload {
                message: "clocks",
                reason: format!("they are nested more than {DEEPEST_CLOCK} deep"),
            });
        }
        self.timers(game)?;
        for wait in &image.waits {
            let awaits = match wait.awaited {
                AwaitedImage::Message(message) => Awaits::Message(message.info.stable_name().to_owned()),
                AwaitedImage::Task(other) if self.is_transient(other) => return Err(self.joins_transient(wait.task)),
                AwaitedImage::Task(other) => Awaits::Task(named(other).into()),
            };
            game.waits.push(Wait { task: named(wait.task), number: wait.number.0, awaits });
        }
        game.ready = all(&image.ready);
        for (queued, message) in image.queue.iter().zip(&messages.queue) {
            let reach = Address { marks: queued.marks, ..Address::OPEN }.reach();
            game.queue.push(Queued {
                message: self.message(&**message)?,
                sender: self.optional(queued.sender),
                to: if queued.marks.contains(Marks::UNDELIVERABLE) {
                    To::Nobody
                } else {
                    self.to(queued.target, reach)
                },
                age: (now - queued.sent_at).into(),
                marks: MARKS.into_iter().filter(|it| queued.marks.contains(it.1)).map(|it| it.0).collect(),
            });
        }
        for (sticky, message) in image.sticky.iter().zip(&messages.sticky) {
            game.sticky.push(Sticky {
                message: self.message(&**message)?,
                sender: self.optional(sticky.sender),
                age: (now - sticky.sent_at).into(),
                late: all(&sticky.late),
                served: all(&sticky.served),
            });
        }
        let notice = |&(id, event): &(_, _)| {
            if event == LifeEvent::Added { Notice::Added(named(id)) } else { Notice::Removed(named(id)) }
        };
        game.notices = image.notices.iter().map(notice).collect();
        Ok(())
    }

    fn is_transient(&self, id: ListenerId) -> bool {
        let nodes = self.kernel.nodes();
        self.verifies && nodes.live(id).is_some_and(|slot| nodes.is_transient(slot))
    }

    fn joins_transient(&self, task: ListenerId) -> SaveError {
        let place = self.checkpoint.image.structure.tasks.binary_search(&task).expect("the image has its task");
        let reason = "it waits in `join` for a transient task, which a load could not find again; make that one a \
                      `#[task(save)]`, or wait for a message from it";
        SaveError::Payload { message: self.checkpoint.records[place].function.naming().name, reason: reason.to_owned() }
    }

    fn to(&self, target: Option<ListenerId>, reach: Reach) -> To {
        match (target, reach) {
            (None, _) => To::All,
            (_, Reach::Parts) => To::Parts(self.optional(target)),
            (_, Reach::Only) => To::Only(self.optional(target)),
            (_, Reach::Upward) => To::Upward(self.optional(target)),
        }
    }

    fn clock(&self, clock: &ClockImage) -> Clock {
        let (state, parent) = (clock.state, clock.parent.map(|parent| self.numbers.clock(parent)).unwrap_or_default());
        Clock {
            number: self.numbers.clock_number(clock.id).unwrap_or_default() as u32,
            kind: match &clock.kind {
                kernel::ClockKind::Main => ClockKind::Main,
                kernel::ClockKind::Named { name, .. } => ClockKind::Named { name: name.to_string(), parent },
                &kernel::ClockKind::Own(listener) => ClockKind::Own(self.optional(Some(listener))),
            },
            now: state.now.into(),
            remainder: state.remainder,
            speed_billionths: state.speed,
            paused: state.paused,
            paused_for: state.pause_left.into(),
            owed: clock.arrears.1.into(),
            owed_billionths: clock.arrears.0.to_string(),
        }
    }

    fn timers(&self, game: &mut Game) -> Result<(), SaveError> {
        let (timers, mut setups) = (&self.checkpoint.image.timers, FxHashMap::default());
        let mut values = self.checkpoint.messages.timers.iter().map(|value| value.message());
        let mut payloads = Payloads::default();
        game.timers.reserve(timers.len());
        for timer @ TimerImage { terms, .. } in timers {
            let (message, owner) = (terms.route.and_then(|_| values.next()), self.optional(terms.owner));
            let (key, (due, amount)) =
                (message.map(|it| self.key(timer, &owner, it)).transpose()?.flatten(), due(timer));
            let repeats = terms.repeat.map(|missed| (missed, terms.count, timer.round.first_delay().map(|it| it.0)));
            let does = (terms.route, terms.wait().map(|it| it.0), repeats, terms.reach);
            let setup = match setups.entry((does, timer.has_default_clock, timer.is_paused, due)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    game.timer_setups.push(timer_setup(timer, message, due)?);
                    *new.insert(game.timer_setups.len() as u32 - 1)
                }
            };
            if let Some(message) = message {
                self.append_payload(message, &mut payloads)?;
            }
            let named =
                |id: Option<_>| if id.is_some() && id == terms.owner { owner.clone() } else { self.optional(id) };
            let (sender, target) = (named(message.and(terms.sender)), named(message.and(terms.target)));
            let (key, clock) = (key.map(str::to_owned).into(), self.numbers.clock(terms.clock));
            game.timers.push(Timer { setup, sender, target, owner, key, clock, span: terms.span, amount });
        }
        game.timer_values = payloads.list;
        Ok(())
    }

    /// Neighbours may be of other types, so it leaves out no names.
    fn append_payload(
        &self,
        message: &dyn AnyMessage,
        Payloads { list, last }: &mut Payloads,
    ) -> Result<(), SaveError> {
        let (calls, start) = (calls_of(message)?, list.len());
        (calls.write)(message, list).map_err(|error| unwritable(message.name())(error))?;
        // A crowd's timers often send one and the same, which need not be read back again.
        let is_repeat = |(of, before): (&TextCalls, usize)| {
            ptr::eq(of, calls) && list[before..start - 1].bytes().eq(list[start..].bytes())
        };
        if !last.replace((calls, start)).is_some_and(is_repeat) {
            self.check(message.name(), || (calls.verify)(&list[start..], &mut self.scratch.borrow_mut()))?;
        }
        list.push(END_OF_VALUE);
        Ok(())
    }

    fn key<'t>(
        &self,
        timer: &'t TimerImage,
        owner: &Ref,
        message: &dyn AnyMessage,
    ) -> Result<Option<&'t str>, SaveError> {
        let terms = &timer.terms;
        // A key belongs to its owner, so it goes with one that cannot be named.
        let key = timer.key.as_deref().filter(|_| !owner.is_empty() || terms.owner.is_none());
        let is_endless = terms.repeat.is_some() && terms.count == 0;
        if is_endless && key.is_none() && timer.key.is_some() && terms.owner.is_some_and(|it| self.is_transient(it)) {
            let reason = "its timer repeats for ever, and after a load its transient owner could not cancel it by its \
                          key; give that owner a key with `set_key`";
            return Err(SaveError::Payload { message: message.name(), reason: reason.to_owned() });
        }
        Ok(key)
    }
}

fn due(timer: &TimerImage) -> (When, u64) {
    match (timer.round, timer.phase) {
        (Round::Overdue(by), _) => (When::Overdue, by.0),
        (_, Phase::Moment) => (When::In, timer.remaining.0),
        (_, Phase::NextAdvance) => (When::NextAdvance, 0),
        (_, Phase::NextFrame) => (When::NextFrame, timer.frames_waited),
    }
}

fn timer_setup(timer: &TimerImage, message: Option<&dyn AnyMessage>, due: When) -> Result<TimerSetup, SaveError> {
    let repeats = timer.terms.repeat.map(|missed| Repeats {
        times_left: timer.terms.count,
        catches_up: missed == Missed::CatchUp,
        first_delay: timer.round.first_delay().map(Span::from).into(),
    });
    let does = match message {
        Some(message) => Purpose::Send { message: name_of(message)?, repeats: repeats.into() },
        None => Purpose::Wake(timer.terms.count),
    };
    let reach = timer.terms.reach.into();
    Ok(TimerSetup { does, reach, default_clock: timer.has_default_clock, paused: timer.is_paused, due })
}
