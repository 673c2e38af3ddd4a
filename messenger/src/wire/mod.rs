//! Wires and taps: listeners made of closures.

mod builder;
pub(crate) mod connection;

pub use builder::WireBuilder;
pub use connection::Wire;

use crate::api::on_messenger_and_context;
use crate::category::{Categories, CategorySet};
use crate::id::ListenerId;
use crate::message::AnyMessage;
use crate::state::{Context, Tap};

on_messenger_and_context! {
    /// Starts a [`Wire`]. It is a listener, so it can be removed, disabled or given to an owner by its id.
    ///
    /// It ends with any listener that it names; if one has been removed, it has already ended.
    pub fn connect(&mut self, wire: Wire) -> ListenerId {
        wire.connect(&mut self.state)
    }

    /// Shows `see` every broadcast in `categories`, before the listeners. It never counts as heard.
    ///
    /// A tap that a handler makes belongs to that handler's listener.
    pub fn tap(
        &mut self,
        categories: impl Categories,
        see: impl FnMut(&dyn AnyMessage, &mut Context<'_>) + 'static,
    ) -> ListenerId {
        let owner = self.state.acting();
        self.state.add_tap(owner, Tap(Box::new(see)), CategorySet::of(categories))
    }
}
