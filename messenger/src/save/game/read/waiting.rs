//! Reading timers, queued messages and sticky values.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::HashSet;
use std::rc::Rc;

use super::Reader;
use crate::codec::ListReader;
use crate::kernel::image::{QueuedImage, StickyImage, TimerImage};
use crate::kernel::{Phase, Round, Terms};
use crate::model::address::Marks;
use crate::model::id::ListenerId;
use crate::model::message::AnyMessage;
use crate::model::origin::Origin;
use crate::model::target::Reach;
use crate::model::time::Nanos;
use crate::model::timer::Missed;
use crate::save::calls::TextCalls;
use crate::save::copy::timer_value;
use crate::save::error::RestoreProblem;
use crate::save::game::format::{Mark, Message, Purpose, Timer, To};
use crate::save::game::reference::MARKS;
use crate::save::problems::{At, Problems, numbered};
use crate::save::records::{Due, Span};
use crate::save::types::{self, SavedType};
use crate::save::version::VERSION;

/// Ids in it are read by the codec that is in force.
pub(crate) fn read_message(name: &str, text: &str, at: At, problems: &mut Problems) -> Option<Box<dyn AnyMessage>> {
    read_value(find_message(name, problems)?, text, at, problems)
}

fn find_message(name: &str, problems: &mut Problems) -> Option<&'static SavedType> {
    types::in_snapshot(name, VERSION).map_err(|error| problems.add(error.problem(name))).ok()
}

fn read_value(saved: &SavedType, text: &str, at: At, problems: &mut Problems) -> Option<Box<dyn AnyMessage>> {
    problems.read((saved.calls::<TextCalls>().read)(text, VERSION), at, saved.name())
}

/// The message of each timer setup. It is sought only for a timer that is loaded, since it may have gone with its target.
type Messages = [OnceCell<Option<&'static SavedType>>];

impl Reader<'_> {
    /// It is `None` with no problem if the game is to be loaded without it.
    fn message(&mut self, Message(name, text): &Message, at: At) -> Option<Box<dyn AnyMessage>> {
        (!self.game.is_without(name)).then(|| read_message(name, text, at, &mut self.problems))?
    }

    /// It is `None` if the target is gone or dropped.
    fn to(&mut self, to: &To, at: At) -> Option<(Option<ListenerId>, Reach)> {
        let (target, reach) = match to {
            To::All => return Some((None, Reach::Parts)),
            To::Parts(target) => (target, Reach::Parts),
            To::Only(target) => (target, Reach::Only),
            To::Upward(target) => (target, Reach::Upward),
            To::Nobody => return None,
        };
        self.live(target, at).map(|target| (Some(target), reach))
    }

    fn sent_at(&mut self, age: Span, now: Nanos, at: At) -> Nanos {
        if Nanos::from(age) > now {
            self.problems.invalid(at, format!("it is older than the main clock's {} ns", now.0));
        }
        now - age.into()
    }

    pub(super) fn timers(&mut self) -> Vec<TimerImage> {
        let (mut timers, mut keys) = (Vec::with_capacity(self.game.timers.len()), HashSet::new());
        let messages = vec![OnceCell::new(); self.game.timer_setups.len()];
        let mut values = ListReader::new(&self.game.timer_values);
        for (at, timer) in numbered("timers", &self.game.timers) {
            let Some(image) = self.timer(timer, &messages, &mut values, at) else { continue };
            if let Some(key) = image.key.as_ref().filter(|&key| !keys.insert((image.terms.owner, Rc::clone(key)))) {
                self.problems.invalid(at, format!("its owner has another timer with the key `{key}`"));
            }
            timers.push(image);
        }
        if values.next().is_some() {
            self.problems.invalid("timer_values", "it has more values than there are timers that send one");
        }
        timers
    }

    fn timer(&mut self, timer: &Timer, messages: &Messages, values: &mut ListReader<'_>, at: At) -> Option<TimerImage> {
        let setup =
            self.problems.need(self.game.setup_of(timer), at, || format!("there is no setup {}", timer.setup))?;
        let value = match setup.does {
            Purpose::Send { .. } => self.problems.need(values.next(), at, || "it has no value".to_owned())?,
            Purpose::Wake(_) => Cow::default(),
        };
        let clock = self.clock(&timer.clock, at);
        let clock = self.problems.need(clock, at, || "it has no clock".to_owned())?;
        let (due, span) = (setup.due(timer), timer.span);
        let (phase, remaining, frames_waited) = due.parts(span.into());
        let mut image = TimerImage {
            id: self.ids.timer(at.1),
            terms: Terms::new(span, clock),
            key: None,
            round: if let Due::Overdue(by) = due { Round::Overdue(by.into()) } else { Round::Plain },
            is_paused: setup.paused,
            has_default_clock: setup.default_clock,
            origin: Origin::outside(self.line),
            phase,
            remaining,
            frames_waited,
        };
        let terms = &mut image.terms;
        let Timer { sender, target, key, .. } = timer;
        let (name, repeats) = match &setup.does {
            Purpose::Send { message, repeats } => (message, repeats),
            &Purpose::Wake(wait) => {
                if !sender.is_empty() || !target.is_empty() || key.get().is_some() {
                    self.problems.invalid(at, "a task's sleep has no sender, target or key");
                }
                (terms.owner, terms.count) = (Some(self.ids.node(self.running_task(&timer.owner, at)?)), wait);
                return Some(image);
            }
        };
        if phase == Phase::NextFrame || repeats.get().is_some() && span == Nanos::ZERO {
            self.problems.invalid(at, "no timer waits for a frame or repeats with a zero period");
        }
        terms.owner = match self.outline.position(&timer.owner) {
            Some(_) => Some(self.live(&timer.owner, at)?),
            None => self.any(&timer.owner, at),
        };
        if !target.is_empty() {
            (terms.target, terms.reach) = (Some(self.live(target, at)?), setup.reach.into());
        }
        if let Some(repeats) = repeats.get() {
            terms.repeat = Some(if repeats.catches_up { Missed::CatchUp } else { Missed::Once });
            terms.count = repeats.times_left;
            image.round = repeats.first_delay.get().map_or(image.round, |&delay| Round::First(delay.into()));
        }
        let find = || (!self.game.is_without(name)).then(|| find_message(name, &mut self.problems))?;
        let message = read_value((*messages[timer.setup as usize].get_or_init(find))?, &value, at, &mut self.problems)?;
        (terms.sender, terms.route) = (self.any(sender, at), Some(message.message_type().route));
        image.key = key.get().filter(|_| terms.owner.is_some() || timer.owner.is_empty()).map(|key| Rc::from(&**key));
        self.contents.messages.timers.push(timer_value(message, terms.target.is_none()));
        Some(image)
    }

    pub(super) fn queue(&mut self, now: Nanos) -> Vec<QueuedImage> {
        // As in the queue itself, what a bridge has brought in does not count.
        let queued = self.game.queue.iter().filter(|it| !it.marks.contains(&Mark::Imported)).count();
        let (mut images, backlog) = (Vec::new(), self.kernel.limits().backlog);
        if queued > backlog {
            self.problems.add(RestoreProblem::Full { queued, backlog });
            return images;
        }
        for (at, queued) in numbered("queue", &self.game.queue) {
            let to = self.to(&queued.to, at);
            if to.is_none() && queued.to != To::Nobody {
                continue;
            }
            let Some(message) = self.message(&queued.message, at) else { continue };
            let marks: Marks = MARKS.into_iter().filter(|it| queued.marks.contains(&it.0)).map(|it| it.1).collect();
            images.push(QueuedImage {
                sender: self.any(&queued.sender, at),
                target: to.and_then(|to| to.0),
                marks: marks | to.map_or(Marks::UNDELIVERABLE, |to| to.1.into()),
                sent_at: self.sent_at(queued.age, now, at),
            });
            self.contents.messages.queue.push(message);
        }
        images
    }

    pub(super) fn sticky(&mut self, now: Nanos) -> Vec<StickyImage> {
        let mut images = Vec::<StickyImage>::new();
        for (at, sticky) in numbered("sticky", &self.game.sticky) {
            let Some(message) = self.message(&sticky.message, at) else { continue };
            let (of, name) = (message.message_type(), message.name());
            if !of.info.options.sticky || images.iter().any(|other| other.route == of.route) {
                self.problems.invalid(at, format!("`{name}` is not a `sticky` message, or has a second value"));
                continue;
            }
            let [late, served] =
                [&sticky.late, &sticky.served].map(|all| all.iter().filter_map(|it| self.live(it, at)).collect());
            let (sender, sent_at) = (self.any(&sticky.sender, at), self.sent_at(sticky.age, now, at));
            images.push(StickyImage {
                route: of.route,
                sender,
                sent_at,
                origin: Origin::outside(self.line),
                late,
                served,
            });
            self.contents.messages.sticky.push(message);
        }
        images
    }
}
