//! Learning which subjects the user may publish, so that no denial goes uncounted.
//!
//! The client drops all but [`EVENT_CAPACITY`] errors of a burst. So only a few exports at a time are risked on subjects
//! that the server has not been seen to allow.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::connection::{Connection, Epoch};
use super::dialling::EVENT_CAPACITY;
use super::subjects::TopicId;

/// How many such exports may be unanswered.
const MOST_RISKED: usize = EVENT_CAPACITY / 2;

/// So many denials between two answers come of a permission that was taken away, and may have filled the client's line.
const TOO_MANY_DENIALS: usize = EVENT_CAPACITY * 3 / 4;

#[derive(Default)]
pub(super) struct Permissions {
    /// Those that were tried and not denied, each with whether the server has answered since.
    topics: RefCell<FxHashMap<TopicId, bool>>,
    /// The connection for which that holds.
    epoch: Cell<Option<Epoch>>,
    risked: Cell<usize>,
    denials: Cell<usize>,
}

impl Permissions {
    /// Waits for a connection that is open to exports.
    pub(super) async fn until_open(&self, connection: &Connection) {
        let epoch = connection.until_open_to_exports().await;
        if self.epoch.replace(epoch) != epoch {
            self.topics.borrow_mut().clear();
            self.begin_count();
        }
    }

    /// Waits until one more export on `topic` may go.
    pub(super) async fn admit(&self, connection: &Connection, topic: TopicId) {
        while self.topics.borrow().get(&topic) != Some(&true) {
            if self.risked.get() < MOST_RISKED {
                self.risked.set(self.risked.get() + 1);
                self.topics.borrow_mut().insert(topic, false);
                return;
            }
            if let Some(epoch) = self.epoch.get()
                && connection.round_trip(epoch).await.is_some()
            {
                self.topics.borrow_mut().values_mut().for_each(|is_allowed| *is_allowed = true);
                self.begin_count();
            }
            self.until_open(connection).await;
        }
    }

    /// Says whether it has only now become possible that other denials were dropped.
    pub(super) fn note_denial(&self, topic: Option<TopicId>) -> bool {
        self.denials.set(self.denials.get() + 1);
        match topic.filter(|_| self.denials.get() < TOO_MANY_DENIALS) {
            Some(topic) => drop(self.topics.borrow_mut().remove(&topic)),
            None => self.topics.borrow_mut().clear(),
        }
        self.denials.get() == TOO_MANY_DENIALS
    }

    fn begin_count(&self) {
        self.risked.set(0);
        self.denials.set(0);
    }
}
