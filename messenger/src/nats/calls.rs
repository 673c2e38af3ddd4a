//! The calls that need a `save` message's type.

use super::json;
use crate::model::message::{AnyMessage, Message, route_of};
use crate::model::origin::{Line, Origin};
use crate::save::types::Saveable;
use crate::state::State;
use crate::store::queue::{Address, Entry};

/// Both give the reason for a refusal as text.
pub(crate) struct Calls {
    pub(super) encode: fn(&dyn AnyMessage, &mut Vec<u8>) -> Result<(), String>,
    /// Queues the message in a payload, whatever the backlog.
    pub(super) enqueue: fn(&mut State, &[u8], Source) -> Result<(), String>,
}

impl Calls {
    pub(crate) fn of<M: Saveable>() -> Self {
        Self {
            encode: |message, payload| json::write(message.downcast_ref::<M>().expect("it is this type"), payload),
            enqueue: |state, payload, source| json::read::<M>(payload).map(|message| source.enqueue(state, message)),
        }
    }
}

/// Where imported messages are said to come from: the bridge, and the line that attached it.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub(super) address: Address,
    pub(super) line: Line,
}

impl Source {
    pub(super) fn enqueue<M: Message>(self, state: &mut State, message: M) {
        let entry = Entry { sent_at: state.main_time(), route: route_of::<M>(), address: self.address };
        let origin = state.watch.records.then_some(Origin::outside(self.line));
        state.put_admitted(entry, message, origin);
    }
}
