//! Wires, taps and observers: closures that hear messages.

mod builder;
mod chain;
pub(crate) mod connection;

use std::cell::RefCell;
use std::rc::Rc;

pub use builder::WireBuilder;
pub use connection::{IntoWire, Wire};

use crate::api::on_messenger_and_context;
use crate::kernel::{Context, Role};
use crate::model::category::{Categories, CategorySet};
use crate::model::id::ListenerId;
use crate::model::message::AnyMessage;
use crate::model::outcome::Delivery;

on_messenger_and_context! {
    "Wires, taps and observers"

    /// Starts a [`Wire`]. By its id it can be removed, disabled or given to an owner, as a listener can.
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
    /// ```
    /// // The running listener owns the wire, so it ends with that.
    /// cx.connect(Wire::on::<Hit>().from(target).map(|hit| Hit(hit.0 / 2)).to(cx.me::<Orc>()));
    /// ```
    pub fn connect(&mut self, wire: impl IntoWire) -> ListenerId {
        wire.into_wire().connect(self.edit())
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
    /// ```
    /// let tap = cx.tap(All, |message, _| println!("{}", message.name()));
    /// assert_eq!(cx.owner(tap), Some(cx.id()));
    /// ```
    pub fn tap(
        &mut self,
        categories: impl Categories,
        mut see: impl FnMut(&dyn AnyMessage, &mut Context<'_>) + 'static,
    ) -> ListenerId {
        let body = RefCell::new(move |message: &dyn AnyMessage, _: Delivery, cx: &mut Context<'_>| see(message, cx));
        let kernel = self.edit();
        let owner = kernel.acting();
        kernel.editor().add_tap(Role::Tap, owner, CategorySet::of(categories), Rc::new(body))
    }

    /// Shows `see` every message in `categories` after its listeners, with what became of it: direct and stopped ones
    /// too, as their handlers left them. It never counts as heard.
    ///
    /// An observer that a handler makes belongs to that handler's listener.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # #[derive(Message, Clone)] struct Hit(u32);
    /// # let mut messenger = Messenger::new();
    /// # let orc = messenger.group();
    /// messenger.observe(All, |message, delivery, cx| {
    ///     println!("{} to {:?}, heard by {}", message.name(), cx.target(), delivery.heard);
    /// });
    /// messenger.send_to(orc, Hit(3));
    /// ```
    /// ```
    /// cx.observe(All, |message, delivery, _| println!("{} heard {}", delivery.heard, message.name()));
    /// ```
    pub fn observe(
        &mut self,
        categories: impl Categories,
        see: impl FnMut(&dyn AnyMessage, Delivery, &mut Context<'_>) + 'static,
    ) -> ListenerId {
        let kernel = self.edit();
        let owner = kernel.acting();
        kernel.editor().add_tap(Role::Observer, owner, CategorySet::of(categories), Rc::new(RefCell::new(see)))
    }
}
