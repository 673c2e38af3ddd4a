//! The latest deliveries, and what caused them.

mod ended;
mod entry;
pub(super) mod recorder;
mod tree;

use std::any::TypeId;
use std::rc::Rc;
use std::{fmt, iter, slice};

pub use ended::{EndedTimer, TimerEnd};
pub use entry::{HistoryEntry, Refusal, SentVia};

use self::recorder::Recorder;
use crate::api::{Messenger, on_messenger_and_context};
use crate::model::message::Message;

/// # Recording a history
impl Messenger {
    /// Keeps the latest `capacity` deliveries for [`history`](Self::history). With 0 it stops, and forgets them.
    ///
    /// A second call changes the capacity. An entry's size is bounded, whatever the message and however many hear it.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # #[derive(Message)] struct KeyHit;
    /// # #[derive(Message)] struct Attack;
    /// # struct Player;
    /// # #[handler]
    /// # impl OnKeyHit for Player { fn _on_key_hit(&mut self, _: &KeyHit, cx: &mut Context) { cx.enqueue(Attack) } }
    /// # let mut messenger = Messenger::new();
    /// # messenger.register(Player, All);
    /// messenger.record(1000);
    /// messenger.broadcast(KeyHit);
    /// messenger.process();
    ///
    /// let history = messenger.history();
    /// let causes = history.causes(history.latest::<Attack>().unwrap());
    /// assert!(causes.iter().map(|entry| entry.message).eq(["general.key_hit", "general.attack"]));
    /// println!("{causes}");
    /// ```
    pub fn record(&mut self, capacity: usize) {
        Recorder::set_capacity(self.edit(), capacity);
    }
}

on_messenger_and_context! {
    "Reading the history"

    /// A copy of the deliveries that have been [recorded](crate::Messenger::record), oldest first.
    #[must_use]
    pub fn history(&self) -> History {
        let copy = |it: Rc<Recorder>| History { entries: it.entries(), ended_timers: it.ended_timers() };
        self.kernel.find_extension().map(copy).unwrap_or_default()
    }
}

/// Deliveries, oldest first. It prints as a tree, with each beneath its cause, and then the
/// [timers that ended early](Self::ended_timers).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct History {
    entries: Vec<HistoryEntry>,
    ended_timers: Vec<EndedTimer>,
}

impl History {
    /// The entries, oldest first.
    #[must_use]
    pub fn entries(&self) -> &[HistoryEntry] {
        &self.entries
    }

    /// The latest timers that ended with a listener or were replaced, oldest first. As many are kept as deliveries.
    #[must_use]
    pub fn ended_timers(&self) -> &[EndedTimer] {
        &self.ended_timers
    }

    /// Goes through the entries, oldest first.
    pub fn iter(&self) -> slice::Iter<'_, HistoryEntry> {
        self.entries.iter()
    }

    /// How many entries there are.
    #[must_use]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are none.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The entry with this [`number`](HistoryEntry::number).
    #[must_use]
    pub fn get(&self, number: u64) -> Option<&HistoryEntry> {
        self.position(number).map(|position| &self.entries[position])
    }

    /// The latest delivery of an `M`.
    #[must_use]
    pub fn latest<M: Message>(&self) -> Option<&HistoryEntry> {
        self.entries.iter().rfind(|entry| entry.type_id == TypeId::of::<M>())
    }

    /// The chain that led to `entry`: its earliest cause that is still held, and so on down to `entry` itself.
    #[must_use]
    pub fn causes(&self, entry: &HistoryEntry) -> History {
        let mut entries: Vec<_> =
            iter::successors(Some(entry), |it| self.cause_of(it).map(|at| &self.entries[at])).cloned().collect();
        entries.reverse();
        History { entries, ended_timers: Vec::new() }
    }

    fn position(&self, number: u64) -> Option<usize> {
        self.entries.binary_search_by_key(&number, |entry| entry.number).ok()
    }

    fn cause_of(&self, entry: &HistoryEntry) -> Option<usize> {
        self.position(entry.cause?)
    }
}

impl<'a> IntoIterator for &'a History {
    type Item = &'a HistoryEntry;
    type IntoIter = slice::Iter<'a, HistoryEntry>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Display for History {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() && self.ended_timers.is_empty() {
            return writeln!(f, "no deliveries are recorded; `record(capacity)` keeps those that come after it");
        }
        tree::write(f, &self.entries, |entry| self.cause_of(entry))?;
        self.ended_timers.iter().try_for_each(|timer| writeln!(f, "{timer}"))
    }
}
