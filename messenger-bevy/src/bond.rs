//! Keeping track of a listener through loads and rewinds, which change its id.

use std::time::Duration;

use messenger::{ListenerId, Message, Messenger, Timer, TimerId};

/// The name of a clock that never runs.
const CLOCK: &str = "bevy ties";

/// The message of a timer that never fires.
#[derive(Message, Clone)]
#[message(name = "bevy_tie", transient)]
struct Marker;

/// What the plugin knows of the listener of one entity.
#[derive(Debug)]
pub(crate) struct Bond {
    pub(crate) listener: ListenerId,
    /// Its ids before loads, which a rewind may bring back.
    former: Vec<ListenerId>,
    /// A transient timer that the listener owns. A load passes it to the listener with the same path, while one that merely
    /// takes a free key does not get it. A part or a wire would do too, but would make an empty group undeclared.
    marker: Option<TimerId>,
    /// Whether the entity has been told that it has no listener.
    pub(crate) is_broken: bool,
}

impl Bond {
    pub(crate) fn new(listener: ListenerId) -> Self {
        Self { listener, former: Vec::new(), marker: None, is_broken: false }
    }

    /// The listener that a load has put in this one's place, or else this one if it is marked.
    pub(crate) fn marked(&self, messenger: &Messenger) -> Option<ListenerId> {
        messenger.timer_owner(self.marker?)
    }

    /// Every id that it is known to have had.
    pub(crate) fn ids(&self) -> impl Iterator<Item = ListenerId> {
        [self.listener].into_iter().chain(self.former.iter().copied())
    }

    /// The id that it has now, if it is alive.
    pub(crate) fn find(&self, messenger: &Messenger) -> Option<ListenerId> {
        self.ids().find(|&id| messenger.contains(id)).or_else(|| self.marked(messenger))
    }

    pub(crate) fn move_to(&mut self, listener: ListenerId) {
        self.former.retain(|&id| id != listener);
        self.former.push(self.listener);
        self.listener = listener;
    }

    /// Sees that the listener, if it is alive, has the marker.
    pub(crate) fn mark(&mut self, messenger: &mut Messenger) {
        if messenger.contains(self.listener) && self.marked(messenger) != Some(self.listener) {
            self.unmark(messenger);
            let clock = messenger.add_transient_clock(CLOCK);
            messenger.clock_mut(clock).pause();
            let never = Timer::after(Duration::from_secs(u32::MAX.into())).on(clock).owner(self.listener);
            self.marker = Some(messenger.schedule(Marker, never));
        }
    }

    pub(crate) fn unmark(&mut self, messenger: &mut Messenger) {
        if let Some(marker) = self.marker.take() {
            messenger.cancel(marker);
        }
    }
}
