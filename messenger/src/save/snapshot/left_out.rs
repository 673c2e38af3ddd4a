//! The tally of what a snapshot does not hold.

use std::collections::BTreeMap;

use super::paths::Paths;
use crate::model::index::Slot;
use crate::state::{Job, State};

/// Sorted by what people read, so that the same state gives the same list.
#[derive(Default)]
pub(super) struct LeftOut {
    /// By kind of entry, stable name and reason.
    messages: BTreeMap<(&'static str, &'static str, &'static str), usize>,
    others: BTreeMap<String, usize>,
}

impl LeftOut {
    pub(super) fn transient(&mut self, entry: &'static str, message: &'static str) {
        *self.messages.entry((entry, message, "not a `save` message")).or_default() += 1;
    }

    pub(super) fn undeliverable(&mut self, message: &'static str) {
        *self.messages.entry(("queued", message, "whose target is gone")).or_default() += 1;
    }

    /// Counts the tasks among `listeners`.
    pub(super) fn tasks(&mut self, paths: &Paths<'_>, listeners: impl Iterator<Item = Slot>) {
        let state = paths.state;
        for task in listeners.filter(|&slot| state.arena.holds::<Job>(slot) && !paths.is_gone(slot)) {
            let path = state.owners.head(task).and_then(|listener| paths.name(listener));
            self.note(path.map_or_else(|| "task".to_owned(), |path| format!("task of `{path}`")), 1);
        }
    }

    /// Counts what has yet to reach the queue or a clock.
    pub(super) fn under_way(&mut self, state: &State) {
        let parcels = state.inbox.as_ref().map_or(0, |inbox| inbox.waiting());
        self.note("message from a `Remote`, which joins the queue at the next `process`".to_owned(), parcels);
        #[cfg(feature = "nats")]
        self.note(
            "what a bridge has received, which joins the queue at the next `process`".to_owned(),
            state.imports.as_ref().map_or(0, |imports| imports.waiting()),
        );
        self.note("follow-up that a panic left waiting".to_owned(), state.follow_ups.len());
        self.note("message from the game loop that a panic left waiting".to_owned(), state.stranded.len());
        for (_, clock) in state.clocks.all.iter().filter(|(_, clock)| clock.is_behind()) {
            self.note(format!("time that an interrupted `advance` owes the clock `{}`", clock.name), 1);
        }
    }

    fn note(&mut self, what: String, count: usize) {
        if count > 0 {
            *self.others.entry(what).or_default() += count;
        }
    }

    pub(super) fn into_lines(self) -> Vec<String> {
        let messages = self.messages.into_iter();
        let messages = messages.map(|((entry, message, why), count)| (format!("{entry} `{message}`, {why}"), count));
        messages.chain(self.others).map(|(what, n)| if n == 1 { what } else { format!("{what} ({n})") }).collect()
    }
}
