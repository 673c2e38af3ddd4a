//! What a save has met that is neither saved nor transient.

use std::collections::BTreeSet;
use std::fmt;

use crate::model::message::MessageInfo;
use crate::model::names::short_type_name;
use crate::model::origin::CallSite;

/// A type, a task or a wire that has not been declared either saved or transient. It prints with both cures.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Undeclared {
    sort: Sort,
    rust_name: String,
    stable_name: Option<String>,
    file: &'static str,
    line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Sort {
    Listener,
    Group,
    Message,
    Task,
    Wire,
    WiringFile,
}

impl Undeclared {
    /// Its name in Rust. For a task it is that of its listener's type, and for a wire that of its message.
    #[must_use]
    pub fn rust_name(&self) -> &str {
        &self.rust_name
    }

    /// The name that a save would know it by, if it has one yet.
    #[must_use]
    pub fn stable_name(&self) -> Option<&str> {
        self.stable_name.as_deref()
    }

    /// A line of the program that declares or makes it, with its file.
    #[must_use]
    pub fn line(&self) -> (&'static str, u32) {
        (self.file, self.line)
    }

    fn made_at(sort: Sort, rust_name: &str, line: CallSite) -> Self {
        Self { sort, rust_name: short_type_name(rust_name), stable_name: None, file: line.file(), line: line.line() }
    }

    pub(crate) fn listener(type_name: &str, line: CallSite) -> Self {
        let found = Self::made_at(Sort::Listener, type_name, line);
        Self { stable_name: Some(heck::ToSnakeCase::to_snake_case(&*found.rust_name)), ..found }
    }

    pub(crate) fn group(line: CallSite) -> Self {
        Self::made_at(Sort::Group, "Group", line)
    }

    pub(crate) fn message(info: &'static MessageInfo) -> Self {
        let (rust_name, stable_name) = (info.type_name.to_owned(), Some(info.stable_name().to_owned()));
        Self { sort: Sort::Message, rust_name, stable_name, file: info.file, line: info.line }
    }

    /// `listener` is the type that it acts for.
    pub(crate) fn task(listener: Option<&str>, line: CallSite) -> Self {
        Self::made_at(Sort::Task, listener.unwrap_or("Messenger"), line)
    }

    pub(crate) fn wire(hears: &'static MessageInfo, line: CallSite) -> Self {
        Self::made_at(Sort::Wire, hears.type_name, line)
    }

    pub(crate) fn wiring_file(line: CallSite) -> Self {
        Self::made_at(Sort::WiringFile, "Group", line)
    }
}

impl fmt::Display for Undeclared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, stable) = (&self.rust_name, self.stable_name().unwrap_or_default());
        let at = format!("{}:{}", self.file, self.line);
        let (what, save, transient) = match self.sort {
            Sort::Listener => (
                format!("the listener `{name}` (`{stable}`), registered at {at}"),
                "give it `#[listener(save)]`",
                "`#[listener(transient)]`",
            ),
            Sort::Group => (
                format!("a `Group` that has only had transient parts, from a call such as {at}"),
                "give it a saved part",
                "make it with `transient_group()`",
            ),
            Sort::Message => (
                format!("the message `{name}` (`{stable}`), declared at {at}"),
                "give it `#[message(save)]`",
                "`#[message(transient)]`",
            ),
            Sort::Task => (
                format!("a task of `{name}`, spawned at {at}"),
                "make it a `#[task(save)]` function and `start` that",
                "spawn it with `spawn_transient`",
            ),
            Sort::Wire => (
                format!("a wire on `{name}`, made at {at}"),
                "make it in a `#[wire(save)]` function",
                "add `.transient()`",
            ),
            Sort::WiringFile => (
                format!("the group of a wiring file, from a call such as {at}"),
                "give it a saved owner with `set_owner`",
                "a transient owner",
            ),
        };
        write!(f, "{what}: {save} if it is part of the game, or {transient} if it only shows the game")
    }
}

/// Lists each once, in an order that does not depend on the game. Gives `None` if there are none.
pub(crate) fn listed(found: impl IntoIterator<Item = Undeclared>) -> Option<Vec<Undeclared>> {
    let found: BTreeSet<_> = found.into_iter().collect();
    (!found.is_empty()).then(|| found.into_iter().collect())
}
