//! Collecting the messages of one type, for tests.

use std::cell::RefCell;
use std::fmt;
use std::rc::{Rc, Weak};

use crate::api::Messenger;
use crate::kernel::{Event, Kernel, Monitor};
use crate::model::index::RouteId;
use crate::model::message::{AnyMessage, Message, route_of};
use crate::model::origin::Via;

/// Collects a clone of each `M` that is delivered, until it is dropped. Made by [`Messenger::probe`].
#[must_use = "a probe collects nothing once it is dropped"]
pub struct Probe<M> {
    collected: Rc<RefCell<Vec<M>>>,
}

/// # Testing
impl Messenger {
    /// Starts to collect a clone of each `M` that is sent, to everyone or to one listener, without counting as heard.
    ///
    /// The clone is made as the delivery begins: before a handler can change or stop the message, and for a queued or
    /// scheduled one when its turn comes. The replay of a sticky message is not collected again.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # #[derive(Message)] struct Hurt(u32);
    /// # #[derive(Message, Clone, Debug, PartialEq)] struct Died;
    /// # struct Health(u32);
    /// # #[handler]
    /// # impl OnHurt for Health {
    /// #     fn _on_hurt(&mut self, hurt: &Hurt, cx: &mut Context) { if hurt.0 >= self.0 { cx.broadcast(Died) } }
    /// # }
    /// let mut messenger = Messenger::new();
    /// let health = messenger.register(Health(3), ());
    /// let deaths = messenger.probe::<Died>();
    /// messenger.send_to(health, Hurt(5));
    /// assert_eq!(deaths.take(), [Died]);
    /// ```
    pub fn probe<M: Message + Clone>(&mut self) -> Probe<M> {
        let collected = Rc::default();
        self.edit().add_monitor(Rc::new(Collector(Rc::downgrade(&collected))));
        Probe { collected }
    }
}

impl<M> Probe<M> {
    /// Hands over the messages collected so far, oldest first, and goes on collecting.
    pub fn take(&self) -> Vec<M> {
        self.collected.take()
    }

    /// Clones of the messages collected so far, oldest first.
    #[must_use]
    pub fn to_vec(&self) -> Vec<M>
    where
        M: Clone,
    {
        self.collected.borrow().clone()
    }

    /// How many messages it holds.
    #[must_use]
    pub fn len(&self) -> usize {
        self.collected.borrow().len()
    }

    /// Whether it holds none.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.collected.borrow().is_empty()
    }
}

impl<M: Message> fmt::Debug for Probe<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Probe ")?;
        f.debug_list().entries(self.collected.borrow().iter().map(|it| it as &dyn AnyMessage)).finish()
    }
}

/// The messenger's end of a probe.
struct Collector<M>(Weak<RefCell<Vec<M>>>);

impl<M: Message + Clone> Monitor for Collector<M> {
    fn hears(&self, route: RouteId) -> bool {
        route == route_of::<M>()
    }

    fn needs_turns(&self) -> bool {
        false
    }

    fn see(&self, kernel: &Kernel, event: Event<'_>) {
        if let Event::Began { message, via, .. } = event
            && via != Via::Replay
            && let Some(message) = message.downcast_ref::<M>()
            && let Some(collected) = self.0.upgrade()
            && kernel.shows_to_probe(message)
        {
            let clone = message.clone();
            collected.borrow_mut().push(clone);
        }
    }

    fn is_wanted(&self) -> bool {
        self.0.strong_count() > 0
    }
}

#[cfg(test)]
mod tests {
    use crate::model::message::route_of;
    use crate::{Message, Messenger};

    #[derive(Message, Clone)]
    struct Tick;

    #[test]
    fn deliveries_are_plain_again_once_nothing_observes() {
        let mut messenger = Messenger::new();
        let is_plain = |messenger: &mut Messenger| {
            messenger.broadcast(Tick);
            messenger.kernel.is_plain(route_of::<Tick>())
        };
        let probe = messenger.probe::<Tick>();
        assert!(!is_plain(&mut messenger));
        drop(probe);
        assert!(is_plain(&mut messenger));
        messenger.record(1);
        assert!(!is_plain(&mut messenger));
        messenger.record(0);
        assert!(is_plain(&mut messenger));
    }
}
