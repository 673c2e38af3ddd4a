//! What transient listeners heard in one frame, and matching the next playing of it against that.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::kernel::{Flags, Interest, Kernel, Role};
use crate::model::id::{ListenerId, TimerId};
use crate::model::index::RouteId;

/// Equal for messages that count as the same.
pub(super) type Key = (RouteId, Option<u64>);

/// What began the cascade that a message is part of. It decides whether playing its frame again sends it again.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Root {
    #[default]
    Game,
    /// A transient timer that the game set. It is not sent again unless a load undoes the setting.
    Timer(TimerId),
    /// Likewise, a transient message that the game queued in this frame.
    Queued(u64),
    /// Something transient. What it sends is never retracted.
    Outside,
}

/// One message.
pub(super) struct Heard {
    pub(super) key: Key,
    pub(super) name: &'static str,
    pub(super) root: Root,
    pub(super) is_sticky: bool,
    /// Whether anything transient took it. A wire may have had its turn and refused.
    pub(super) is_shown: bool,
    /// Who has had a turn with it, and what it then was.
    pub(super) turns: Vec<(ListenerId, Key)>,
}

/// The messages from the last playing of a frame that may happen again.
#[derive(Default)]
pub(super) struct Earlier {
    heard: Vec<Heard>,
    /// For each that has happened again, its place in the new log.
    repeats: Vec<Option<usize>>,
    /// The same for each of their turns that has, since equal messages may now go to others.
    repeated_turns: Vec<(usize, usize)>,
    /// The places of those that have not, by key and by whether they are from outside.
    messages: FxHashMap<(Key, bool), VecDeque<usize>>,
    /// The same for each turn.
    turns: FxHashMap<(Key, bool, ListenerId), VecDeque<usize>>,
}

impl Earlier {
    pub(super) fn new(heard: Vec<Heard>) -> Self {
        let mut earlier = Self { repeats: vec![None; heard.len()], ..Self::default() };
        for (place, heard) in heard.iter().enumerate() {
            let is_outside = heard.root == Root::Outside;
            if heard.is_shown {
                earlier.messages.entry((heard.key, is_outside)).or_default().push_back(place);
            }
            for &(hearer, key) in &heard.turns {
                earlier.turns.entry((key, is_outside, hearer)).or_default().push_back(place);
            }
        }
        Self { heard, ..earlier }
    }

    /// Says whether the message with this place in the new log has happened before.
    pub(super) fn repeat(&mut self, key: Key, root: Root, place: usize) -> bool {
        let earlier = self.messages.get_mut(&(key, root == Root::Outside)).and_then(VecDeque::pop_front);
        earlier.inspect(|&earlier| self.repeats[earlier] = Some(place)).is_some()
    }

    /// Says whether `hearer` has had this turn before.
    pub(super) fn repeat_turn(&mut self, key: Key, root: Root, hearer: ListenerId, place: usize) -> bool {
        let earlier = self.turns.get_mut(&(key, root == Root::Outside, hearer)).and_then(VecDeque::pop_front);
        self.repeated_turns.extend(earlier.map(|earlier| (earlier, place)));
        earlier.is_some()
    }

    /// Adds what still counts as heard to the new log, and gives the names of the messages to retract, in order.
    pub(super) fn conclude(self, kernel: &Kernel, log: &mut Vec<Heard>) -> Vec<&'static str> {
        let mut missed = vec![Vec::new(); self.heard.len()];
        for ((key, _, hearer), places) in self.turns {
            places.into_iter().for_each(|place| missed[place].push((hearer, key)));
        }
        let (mut retracted, mut is_standing) = (Vec::new(), Vec::new());
        for ((heard, repeat), missed) in self.heard.into_iter().zip(self.repeats).zip(missed) {
            let is_kept_from = |&(hearer, _): &(ListenerId, Key)| would_hear(kernel, hearer, heard.key.0);
            let has_happened = repeat.is_some() || missed.len() < heard.turns.len();
            let is_retracted =
                heard.root != Root::Outside && heard.is_shown && (!has_happened || missed.iter().any(is_kept_from));
            is_standing.push(heard.is_shown && !is_retracted);
            if is_retracted {
                retracted.push(heard.name);
            } else if let Some(place) = repeat {
                log[place].is_shown = true;
                log[place].turns.extend(missed);
            } else if heard.root == Root::Outside {
                log.push(Heard { is_shown: heard.is_shown && !has_happened, turns: missed, ..heard });
            }
        }
        self.repeated_turns.into_iter().for_each(|(earlier, place)| log[place].is_shown |= is_standing[earlier]);
        retracted
    }
}

/// Whether it is the game's doing if this listener has missed a message, and not its own.
fn would_hear(kernel: &Kernel, id: ListenerId, route: RouteId) -> bool {
    let slot = kernel.nodes().find(id, Flags::ENDED | Flags::DISABLED);
    let has_stopped = |slot, binding| kernel.routing().interest(slot, binding) == Interest::CarvedOut;
    slot.filter(|&slot| kernel.nodes().role(slot) == Role::Listener)
        .is_some_and(|slot| kernel.handler_of(slot, route).is_some_and(|binding| !has_stopped(slot, binding)))
}
