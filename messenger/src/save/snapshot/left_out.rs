//! The tally of what a snapshot does not hold.

use std::collections::BTreeMap;

use super::fate::Fate;
use super::paths::SnapshotPaths;

/// Sorted by what people read, so that the same state gives the same list.
#[derive(Default)]
pub(super) struct LeftOut {
    /// By kind of entry, stable name and reason.
    messages: BTreeMap<(&'static str, &'static str, &'static str), usize>,
    others: BTreeMap<String, usize>,
}

impl LeftOut {
    /// Counts a message unless it is saved, and says whether it is.
    pub(super) fn admits(&mut self, entry: &'static str, message: &'static str, fate: Fate) -> bool {
        match fate {
            Fate::Saved => return true,
            Fate::Undeliverable => self.message(entry, message, "whose target is gone"),
            Fate::Transient | Fate::Undeclared => self.message(entry, message, "transient"),
        }
        false
    }

    pub(super) fn message(&mut self, entry: &'static str, message: &'static str, why: &'static str) {
        *self.messages.entry((entry, message, why)).or_default() += 1;
    }

    /// Counts the transient tasks, and what a panic has left on its way.
    pub(super) fn unfinished(&mut self, paths: &SnapshotPaths<'_>) {
        for task in paths.tasks(Fate::Transient) {
            let path = paths.kernel.tasks().listener(task).and_then(|listener| paths.name(listener));
            self.note(path.map_or_else(|| "task, transient".to_owned(), |it| format!("task of `{it}`, transient")), 1);
        }
        paths.interrupted().for_each(|(message, fate)| _ = self.admits("follow-up", message.info.stable_name(), fate));
    }

    /// Counts what has yet to reach the queue.
    pub(super) fn incoming(&mut self, paths: &SnapshotPaths<'_>) {
        let (inboxes, remote) = (paths.kernel.inboxes_with_mail(), paths.kernel.incoming());
        self.note("message from a `Remote`, which joins the queue at the next `process`".to_owned(), remote);
        self.note(
            "what a bridge has received, which joins the queue at the next `process`".to_owned(),
            inboxes.saturating_sub(remote.min(1)),
        );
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
