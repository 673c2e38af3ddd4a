//! Keeping a task's record as it runs, and running a new one against a record.

use std::any::{Any, TypeId};
use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::handle::SavedTask;
use super::record::{Entry, Record, Value};
use crate::kernel::{Kernel, TaskBody};
use crate::model::fault::Fault;
use crate::model::id::{ListenerId, TaskId};
use crate::model::index::WaitNumber;
use crate::model::message::MessageType;
use crate::save::error::SaveError;
use crate::save::names::Named;
use crate::save::types::earlier_names;
use crate::save::value::{Shared, ValueType};
use crate::task::runner::{Journal, Runner};
use crate::task::wait_state::WaitKind;

const TOO_LONG: &str = "its record has more than 65,536 entries. End its body in a `loop`, and make what lasts from one \
                        round to the next an argument, so that each round starts a fresh record";
const OUTSIDE: &str = "it has waited on a future that is not one of its own waits. Do that in a task from \
                       `spawn_transient`, and send the result as a message";

pub(crate) struct Recorder {
    record: RefCell<Rc<Record>>,
    /// The messages that the task has waited for.
    awaited: RefCell<Vec<(MessageType, ValueType)>>,
    mode: Cell<RecorderMode>,
    /// Something has happened that the next poll may act on.
    has_news: Cell<bool>,
    has_reported: Cell<bool>,
    /// Why the record has been found not to fit the function.
    misfit: RefCell<Option<String>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum RecorderMode {
    Waiting,
    /// A poll is noted only if something comes of it, so that a tween's frames leave no mark.
    Polling {
        is_noted: bool,
    },
    Replaying {
        next: usize,
        rounds: u32,
    },
}

/// A task at the start of `record`.
pub(super) fn runner(kernel: &Kernel, id: ListenerId, record: Rc<Record>) -> (Rc<Runner>, Rc<Recorder>) {
    let recorder = Rc::new(Recorder {
        record: RefCell::new(Rc::clone(&record)),
        awaited: RefCell::default(),
        mode: Cell::new(RecorderMode::Waiting),
        has_news: Cell::new(true),
        has_reported: Cell::new(false),
        misfit: RefCell::new(None),
    });
    let runner = Runner::new(kernel, id, record.line, Some(recorder.clone()));
    runner.set_future((record.function.run)(&*record.arguments, SavedTask::new(&runner, Rc::clone(&recorder))));
    (runner, recorder)
}

/// The record of a task, if that is live and saved.
pub(crate) fn present_record(kernel: &Kernel, task: ListenerId) -> Option<Rc<Record>> {
    let body: &dyn Any = &**kernel.tasks().body(kernel.nodes().live(task)?)?;
    let journal: &dyn Any = &**body.downcast_ref::<Runner>()?.journal()?;
    Some(Rc::clone(&journal.downcast_ref::<Recorder>()?.record.borrow()))
}

/// The same for a task that must be both, unless its record has a flaw.
pub(crate) fn complete_record(kernel: &Kernel, task: ListenerId) -> Result<Rc<Record>, SaveError> {
    let record = present_record(kernel, task).expect("a saved task has a record");
    match record.flaw {
        Some(cure) => Err(SaveError::Payload { message: record.function.naming().name, reason: cure.to_owned() }),
        None => Ok(record),
    }
}

/// A task that has been brought to the end of its record. The kernel has heard nothing of it.
pub(crate) struct Rebuilt {
    runner: Rc<Runner>,
    recorder: Rc<Recorder>,
}

impl Rebuilt {
    /// Calls none of the closures that the task gives to `with` and `run`. An error says how the record does not fit.
    pub(crate) fn new(kernel: &Kernel, id: ListenerId, record: Rc<Record>) -> Result<Self, String> {
        let (runner, recorder) = runner(kernel, id, record);
        recorder.mode.set(RecorderMode::Replaying { next: 0, rounds: 0 });
        runner.set_detached(true);
        while recorder.end_waits(&runner) {
            recorder.has_news.set(false);
            if recorder.next_if(|entry| matches!(entry, Entry::Poll)).is_none() {
                recorder.refuse("it now waits where the record has a step");
            } else if runner.poll_detached() {
                recorder.refuse("it now ends before its record does");
            }
        }
        recorder.mode.set(RecorderMode::Waiting);
        runner.set_detached(false);
        recorder.misfit.take().map_or(Ok(Self { runner, recorder }), Err)
    }

    /// What it is waiting for.
    pub(crate) fn waits(&self) -> Vec<(WaitNumber, WaitKind)> {
        self.runner.begun()
    }

    /// The message that a wait is for, if it has this name or once had it.
    pub(crate) fn message(&self, wait: WaitKind, name: &str) -> Option<MessageType> {
        self.recorder.message(wait).filter(|message| is_called(*message, name))
    }

    pub(crate) fn into_body(self) -> Rc<dyn TaskBody> {
        self.runner
    }
}

fn is_called(message: MessageType, name: &str) -> bool {
    message.info.stable_name() == name || earlier_names(message.info).any(|earlier| earlier == name)
}

/// Recording.
impl Recorder {
    pub(super) fn is_in_loop(&self) -> bool {
        self.record.borrow().is_in_loop
    }

    pub(super) fn expect(&self, message: MessageType, value: ValueType) {
        let mut awaited = self.awaited.borrow_mut();
        if !awaited.iter().any(|(known, _)| known.route == message.route) {
            awaited.push((message, value));
        }
    }

    fn message(&self, wait: WaitKind) -> Option<MessageType> {
        self.awaited.borrow().iter().map(|it| it.0).find(|message| wait == WaitKind::Message(message.route))
    }

    fn name_of(&self, wait: WaitKind) -> &'static str {
        match wait {
            WaitKind::Sleep => "sleep",
            WaitKind::Frame | WaitKind::Tick => "frame",
            WaitKind::Join => "join",
            WaitKind::Spawn => "spawn",
            WaitKind::Message(_) => self.message(wait).map_or("", |message| message.info.stable_name()),
        }
    }

    fn value_type(&self, type_id: TypeId) -> ValueType {
        let awaited = self.awaited.borrow();
        let mut known = awaited.iter().map(|it| it.1).chain([ValueType::of::<bool>(), ValueType::of::<TaskId>()]);
        known.find(|known| known.type_id == type_id).unwrap_or_else(ValueType::of::<()>)
    }

    fn push(&self, entry: Entry<Value>) {
        let mut record = self.record.borrow_mut();
        match record.entries.len() {
            _ if record.flaw.is_some() => {}
            Record::MOST_ENTRIES => Self::spoil(&mut record, TOO_LONG),
            _ => Rc::make_mut(&mut record).entries.push(entry),
        }
    }

    fn spoil(record: &mut Rc<Record>, cure: &'static str) {
        let fresh = Record::new(record.function, Rc::clone(&record.arguments), record.line);
        *record = Rc::new(Record { flaw: Some(cure), ..fresh });
    }

    /// Says whether the task itself is running, and so whether a step belongs in its record.
    pub(super) fn note_poll(&self) -> bool {
        if self.mode.get() == (RecorderMode::Polling { is_noted: false }) {
            self.mode.set(RecorderMode::Polling { is_noted: true });
            self.push(Entry::Poll);
        }
        matches!(self.mode.get(), RecorderMode::Polling { .. })
    }

    pub(super) fn note_step(&self, value: &dyn Any, of: ValueType) {
        self.push(Entry::Step(Self::keep(value, of)));
    }

    fn keep(value: &dyn Any, of: ValueType) -> Value {
        if value.is::<()>() { Value::Unit } else { (of.keep)(value).map_or(Value::Unit, Value::Held) }
    }

    /// Starts a fresh record. Says whether the task may go on, as it may not if a record should have ended here.
    pub(super) fn begin_round(&self, runner: &Runner, arguments: Shared) -> bool {
        if let RecorderMode::Replaying { next, rounds } = self.mode.get() {
            self.mode.set(RecorderMode::Replaying { next, rounds: rounds + 1 });
            let fits = rounds == 0 && self.is_in_loop();
            if !fits {
                self.refuse("it now begins a round of its loop where the record does not");
            }
            return fits;
        }
        // A wait that has been leaked keeps its number, so the old record has to go on.
        if runner.begun().is_empty() {
            let mut record = self.record.borrow_mut();
            let mut entries = Rc::get_mut(&mut record).map(|it| std::mem::take(&mut it.entries)).unwrap_or_default();
            entries.clear();
            entries.push(Entry::Poll);
            *record =
                Rc::new(Record { is_in_loop: true, entries, ..Record::new(record.function, arguments, record.line) });
            runner.next_number().set(WaitNumber::default());
            self.mode.set(RecorderMode::Polling { is_noted: true });
        }
        true
    }
}

/// Replaying.
impl Recorder {
    pub(super) fn is_replaying(&self) -> bool {
        matches!(self.mode.get(), RecorderMode::Replaying { .. })
    }

    fn refuse(&self, why: impl Into<String>) {
        self.misfit.borrow_mut().get_or_insert_with(|| why.into());
    }

    /// Moves past the next entry if it is `wanted`, and gives its position.
    fn next_if(&self, wanted: impl FnOnce(&Entry<Value>) -> bool) -> Option<usize> {
        let RecorderMode::Replaying { next, rounds } = self.mode.get() else { return None };
        let is_wanted = self.misfit.borrow().is_none() && self.record.borrow().entries.get(next).is_some_and(wanted);
        is_wanted.then(|| self.mode.set(RecorderMode::Replaying { next: next + 1, rounds })).map(|()| next)
    }

    /// A copy of an entry's value, which is read now if it has not been.
    fn value(&self, position: usize, of: ValueType) -> Option<Box<dyn Any>> {
        let mut entry = self.record.borrow().entries[position].clone();
        let value = entry.value_mut()?;
        if let Value::Unread(text) = value {
            let read = (of.read)(text).map_err(|error| self.refuse(format!("entry {position} is unreadable: {error}")));
            *value =
                read.ok().map(|it| if of.type_id == TypeId::of::<()>() { Value::Unit } else { Value::Held(it) })?;
            *Rc::make_mut(&mut self.record.borrow_mut()).entries[position].value_mut()? = value.clone();
        }
        let copy: Box<dyn Any> = if let Value::Held(held) = value { held.copy() } else { Box::new(()) };
        if (*copy).type_id() != of.type_id {
            self.refuse(format!("entry {position} has a value of another type"));
            return None;
        }
        Some(copy)
    }

    /// Ends the waits that the record ends next. Says whether it goes on after those.
    fn end_waits(&self, runner: &Runner) -> bool {
        while let Some(position) = self.next_if(|entry| matches!(entry, Entry::Ended(..))) {
            let Entry::Ended(number, what, _) = self.record.borrow().entries[position].clone() else { break };
            let fits = |kind| self.name_of(kind) == what || self.message(kind).is_some_and(|it| is_called(it, &what));
            let value = |kind, type_id| fits(kind).then(|| self.value(position, self.value_type(type_id))).flatten();
            if !runner.fulfil_detached(WaitNumber(number), value) {
                self.refuse(format!("it has no wait for the `{what}` in entry {position}"));
            }
            self.has_news.set(true);
        }
        let RecorderMode::Replaying { next, .. } = self.mode.get() else { return false };
        self.misfit.borrow().is_none() && next < self.record.borrow().entries.len()
    }

    /// What the next step gave, unless the record has none here.
    pub(super) fn replay_step(&self, runner: &Runner, of: ValueType) -> Option<Box<dyn Any>> {
        self.end_waits(runner);
        let position = self.next_if(|entry| matches!(entry, Entry::Step(_)));
        if position.is_none() {
            self.refuse("it now takes a step where the record has none");
        }
        self.value(position?, of)
    }
}

impl Journal for Recorder {
    fn fulfilled(&self, wait: WaitNumber, kind: WaitKind, value: &dyn Any, is_immediate: bool) {
        let value = Self::keep(value, self.value_type(value.type_id()));
        self.note_poll();
        self.has_news.set(self.has_news.get() || !is_immediate);
        self.push(match is_immediate {
            true => Entry::AtOnce(wait.0, value),
            false => Entry::Ended(wait.0, Cow::Borrowed(self.name_of(kind)), value),
        });
    }

    fn immediate(&self, wait: WaitNumber, value_type: TypeId) -> Option<Box<dyn Any>> {
        self.value(self.next_if(|entry| entry.is_at_once(wait))?, self.value_type(value_type))
    }

    fn polling(&self) {
        self.mode.set(RecorderMode::Polling { is_noted: false });
        if self.has_news.take() {
            self.note_poll();
        }
    }

    fn polled(&self, kernel: &mut Kernel, task: ListenerId, is_outside: bool) {
        self.mode.set(RecorderMode::Waiting);
        if is_outside {
            Self::spoil(&mut self.record.borrow_mut(), OUTSIDE);
        }
        let record = Rc::clone(&self.record.borrow());
        let is_in_the_game = || kernel.nodes().live(task).is_some_and(|slot| !kernel.nodes().is_transient(slot));
        if let Some(cure) = record.flaw.filter(|_| is_in_the_game() && !self.has_reported.replace(true)) {
            kernel.report(Fault::Unsaveable { task: record.function.naming().name, cure });
        }
    }
}
