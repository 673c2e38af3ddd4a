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
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # #[derive(Message, Clone)] struct Hit(u32);
    /// # struct Orc { health: u32 }
    /// # #[handler] impl OnHit for Orc { fn _on_hit(&mut self, hit: &Hit, _: &mut Context) { self.health -= hit.0; } }
    /// # let mut messenger = Messenger::new();
    /// let orc = messenger.register(Orc { health: 10 }, ());
    /// messenger.connect(Wire::on::<Hit>().map(|hit| Hit(hit.0 * 2)).to(orc));
    /// messenger.broadcast(Hit(3));
    /// assert_eq!(messenger[orc].health, 4);
    /// ```
    pub fn connect(&mut self, wire: Wire) -> ListenerId {
        wire.connect(&mut self.state)
    }

    /// Shows `see` every broadcast in `categories`, before the listeners. It never counts as heard.
    ///
    /// A tap that a handler makes belongs to that handler's listener.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # #[derive(Message, Clone)] struct Hit(u32);
    /// # let mut messenger = Messenger::new();
    /// messenger.tap(All, |message, cx| println!("{} from {:?}", message.name(), cx.sender()));
    /// assert_eq!(messenger.broadcast(Hit(3)).heard, 0);
    /// ```
    pub fn tap(
        &mut self,
        categories: impl Categories,
        see: impl FnMut(&dyn AnyMessage, &mut Context<'_>) + 'static,
    ) -> ListenerId {
        let owner = self.state.acting();
        self.state.add_tap(owner, Tap(Box::new(see)), CategorySet::of(categories))
    }
}
