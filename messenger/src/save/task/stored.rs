//! A task as a saved game or a snapshot holds it, and the way back to a running one.

use std::convert::Infallible;
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::record::{Entry, Record, Value};
use super::recorder::Rebuilt;
use crate::kernel::{Kernel, TaskBody};
use crate::model::id::ListenerId;
use crate::model::index::WaitNumber;
use crate::model::message::MessageType;
use crate::model::origin::CallSite;
use crate::save::error::{RestoreProblem, SaveError};
use crate::save::inventory::TaskFunction;
use crate::save::names::Named;
use crate::save::problems::At;
use crate::save::records::{Awaits, Due, Maybe, records};
use crate::save::value::AnyValue;
use crate::task::wait_state::WaitKind;

records! {
    pub(crate) struct Task {
        pub(crate) number: u32,
        pub(crate) function: String,
        pub(crate) version: u32,
        pub(crate) name: Maybe<String>,
        pub(crate) arguments: String,
        pub(crate) in_loop: bool,
        pub(crate) record: Vec<Entry<String>>,
    }
}

/// What a task was saved waiting for.
#[derive(Clone, Copy)]
pub(crate) enum Waiting<'a> {
    Time(Due),
    For(&'a Awaits),
}

pub(crate) struct Resumed {
    pub(crate) body: Rc<dyn TaskBody>,
    /// The type of each message that it waits for.
    pub(crate) messages: Vec<(WaitNumber, MessageType)>,
}

/// A function may well panic when it is given arguments or a record that it never made.
pub(crate) fn catching<T, E: Display>(work: impl FnOnce() -> Result<T, E>) -> Result<T, String> {
    let result = panic::catch_unwind(AssertUnwindSafe(work)).map_err(|_| "its function panics".to_owned())?;
    result.map_err(|error| error.to_string())
}

impl Task {
    /// `write` is given the function's name with each value.
    pub(crate) fn of(
        number: u32,
        name: Option<&str>,
        record: &Record,
        write: impl Fn(&'static str, &dyn AnyValue) -> Result<String, SaveError>,
    ) -> Result<Self, SaveError> {
        let function = TaskFunction::names().name_of(record.function)?;
        let value = |value: &Value| match value {
            Value::Unit => write(function, &()),
            Value::Held(value) => write(function, &**value),
            Value::Unread(text) => Ok(text.to_string()),
        };
        Ok(Self {
            number,
            function: function.to_owned(),
            version: record.function.version,
            name: name.map(str::to_owned).into(),
            arguments: write(function, &*record.arguments)?,
            in_loop: record.is_in_loop,
            record: record.entries.iter().map(|entry| entry.try_map(value)).collect::<Result<_, _>>()?,
        })
    }

    /// Whether it starts again from its arguments, because its function has a new version.
    pub(crate) fn restarts(&self, function: &TaskFunction) -> bool {
        self.version < function.version
    }

    /// Runs its function up to where it was, and checks that it then has just the `waits` that it was saved with. Ids are
    /// read by the codec that is in force.
    pub(crate) fn resume(
        &self,
        function: &'static TaskFunction,
        (kernel, id): (&Kernel, ListenerId),
        waits: &[(WaitNumber, Waiting<'_>)],
        (at, line): (At, CallSite),
    ) -> Result<Resumed, RestoreProblem> {
        let record = Rc::new(self.unread_record(function, at, line)?);
        let resumed = catching(|| {
            let rebuilt = Rebuilt::new(kernel, id, record)?;
            let messages = match_waits(&rebuilt, waits.to_vec()).ok_or("it now waits for other things")?;
            Ok::<_, String>(Resumed { messages, body: rebuilt.into_body() })
        });
        resumed.map_err(|reason| RestoreProblem::TaskChanged {
            task: function.naming().name,
            version: function.version,
            reason,
        })
    }

    fn unread_record(&self, function: &'static TaskFunction, at: At, line: CallSite) -> Result<Record, RestoreProblem> {
        let (name, saved, present) = (function.naming().name, self.version, function.version);
        let invalid = |reason| Err(RestoreProblem::Invalid { entry: at.to_string(), reason });
        if saved > present {
            return invalid(format!(
                "`{name}` was saved at version {saved}, which is newer than this program's ({present})"
            ));
        }
        if self.record.len() > Record::MOST_ENTRIES {
            return invalid(format!("its record has more than {} entries", Record::MOST_ENTRIES));
        }
        let arguments = ((function.arguments)().read)(&self.arguments).map_err(|error| RestoreProblem::Payload {
            entry: at.to_string(),
            message: name,
            reason: error.to_string(),
        })?;
        let mut record = Record::new(function, arguments, line);
        if !self.restarts(function) {
            let unread = |text: &String| Ok::<_, Infallible>(Value::Unread(Rc::from(&**text)));
            (record.is_in_loop, record.entries) =
                (self.in_loop, self.record.iter().flat_map(|it| it.try_map(unread)).collect());
        }
        Ok(record)
    }
}

fn match_waits(task: &Rebuilt, mut saved: Vec<(WaitNumber, Waiting<'_>)>) -> Option<Vec<(WaitNumber, MessageType)>> {
    let (begun, mut messages) = (task.waits(), Vec::new());
    saved.sort_unstable_by_key(|it| it.0);
    begun.iter().map(|it| it.0).eq(saved.iter().map(|it| it.0)).then_some(())?;
    for ((number, kind), (_, saved)) in begun.into_iter().zip(saved) {
        match (kind, saved) {
            (WaitKind::Sleep, Waiting::Time(Due::In(_) | Due::NextAdvance))
            | (WaitKind::Frame | WaitKind::Tick, Waiting::Time(Due::NextFrame(_)))
            | (WaitKind::Join, Waiting::For(Awaits::Task(_))) => {}
            (_, Waiting::For(Awaits::Message(name))) => messages.push((number, task.message(kind, name)?)),
            _ => return None,
        }
    }
    Some(messages)
}
