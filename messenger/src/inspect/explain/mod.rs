//! Who would hear a message, and why the others would not.

mod explanation;
mod pending;
mod survey;

pub use explanation::{Absence, AbsenceReason, Explanation, Hearer};
pub use pending::PendingTimer;

use crate::api::on_messenger_and_context;
use crate::kernel::handler::declared_handlers;
use crate::model::message::{Message, MessageType};

on_messenger_and_context! {
    "Asking who would hear"

    /// Says who would hear the next broadcast of `M`, in order, and why each other listener with a handler would not.
    /// It also lists the timers that are yet to send one, with their clocks.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # #[derive(Category)] struct Combat;
    /// # #[derive(Message)] #[message(category = Combat)] struct OrcDied;
    /// # struct Score;
    /// # #[handler]
    /// # impl OnOrcDied for Score { fn _on_orc_died(&mut self, _: &OrcDied, _: &mut Context) {} }
    /// let mut messenger = Messenger::new();
    /// messenger.register(Score, ());
    /// let explanation = messenger.explain::<OrcDied>();
    /// assert!(explanation.hearers.is_empty());
    /// assert!(explanation.to_string().contains("not listening to `Combat`"));
    /// ```
    /// ```
    /// println!("{}", cx.explain::<Hit>());
    /// ```
    #[must_use]
    pub fn explain<M: Message>(&self) -> Explanation {
        survey::explain(&self.kernel, MessageType::of::<M>())
    }

    /// As [`explain`](Self::explain), for the message with this stable name. It is `None` if no type has a handler for
    /// such a message and this messenger has never met one. Of a generic message it explains one instance.
    #[must_use]
    pub fn explain_named(&self, name: &str) -> Option<Explanation> {
        let registry = self.kernel.registry();
        let met = registry.routes().map(|route| registry.message(route));
        let mut known = met.chain(declared_handlers().values().flatten().map(|handler| handler.message));
        known.find(|message| message.info.stable_name() == name).map(|message| survey::explain(&self.kernel, message))
    }
}
