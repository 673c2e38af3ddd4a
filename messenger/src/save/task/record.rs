//! All that is needed to bring a task to where it is.

use std::borrow::Cow;
use std::rc::Rc;

use crate::model::index::WaitNumber;
use crate::model::origin::CallSite;
use crate::save::inventory::TaskFunction;
use crate::save::value::Shared;

/// Checkpoints share it until the task next steps.
#[derive(Clone)]
pub(crate) struct Record {
    pub(crate) function: &'static TaskFunction,
    /// As they stood when the task began, or its present round did.
    pub(crate) arguments: Shared,
    /// Whether it begins at the loop that ends its function.
    pub(crate) is_in_loop: bool,
    pub(crate) entries: Vec<Entry<Value>>,
    /// What keeps it from being complete, as the cure for that.
    pub(crate) flaw: Option<&'static str>,
    /// Where the task was started.
    pub(crate) line: CallSite,
}

/// `V` is a value.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Entry<V> {
    /// The task ran until it had to wait. What it did meanwhile follows.
    Poll,
    /// A wait ended. It was for a `sleep`, a `frame` or a `join`, or else for the message with this stable name.
    Ended(u32, Cow<'static, str>, V),
    /// A wait had its value as it began.
    AtOnce(u32, V),
    /// A `with` or a `run` gave this.
    Step(V),
}

#[derive(Clone)]
pub(crate) enum Value {
    /// `()`, which most are.
    Unit,
    Held(Shared),
    /// As a saved game has it. Only running the function shows its type.
    Unread(Rc<str>),
}

impl Record {
    pub(crate) const MOST_ENTRIES: usize = 65_536;

    pub(crate) fn new(function: &'static TaskFunction, arguments: Shared, line: CallSite) -> Self {
        Self { function, arguments, is_in_loop: false, entries: Vec::new(), flaw: None, line }
    }
}

impl<V> Entry<V> {
    pub(crate) fn is_at_once(&self, wait: WaitNumber) -> bool {
        matches!(*self, Self::AtOnce(number, _) if number == wait.0)
    }

    pub(crate) fn value_mut(&mut self) -> Option<&mut V> {
        match self {
            Self::Poll => None,
            Self::Ended(.., value) | Self::AtOnce(_, value) | Self::Step(value) => Some(value),
        }
    }

    pub(crate) fn try_map<W, E>(&self, convert: impl FnOnce(&V) -> Result<W, E>) -> Result<Entry<W>, E> {
        Ok(match self {
            Self::Poll => Entry::Poll,
            Self::Ended(wait, what, value) => Entry::Ended(*wait, what.clone(), convert(value)?),
            Self::AtOnce(wait, value) => Entry::AtOnce(*wait, convert(value)?),
            Self::Step(value) => Entry::Step(convert(value)?),
        })
    }
}
