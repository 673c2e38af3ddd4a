//! The entries that wait in the queue and among the follow-ups without a type of their own. `dispatch` says what each does
//! at its turn.

use super::state::Context;
use crate::model::address::{Address, Marks};
use crate::model::message::{AnyMessage, Options};

pub(super) struct BoxedEntry(pub(super) Address, pub(super) Box<dyn AnyMessage>);

pub(crate) type Then = Box<dyn FnOnce(Box<dyn AnyMessage>, &mut Context<'_>)>;

/// The rarer kinds of follow-up, which are compiled once.
pub(super) enum Rare {
    Boxed(Box<dyn AnyMessage>),
    Question(Box<dyn AnyMessage>, Then),
    /// Its task stands in its address as the target.
    FirstStep,
}

/// Says in a queued message's address whether it coalesces. A target that is gone cannot be told from any other, so its
/// messages are left apart.
pub(super) fn marked(mut address: Address, options: Options) -> Address {
    let was_sent_to_nobody = address.marks & (Marks::UNDELIVERABLE | Marks::COALESCES) == Marks::UNDELIVERABLE;
    address.marks.set(Marks::COALESCES, options.coalesce && !was_sent_to_nobody);
    address
}
