//! The messages that the messenger itself sends.

use std::fmt;

use super::id::Id;
use crate::macros::{Category, Message};

/// The category of [`Added`], [`Removed`], [`Restored`] and [`Retracted`].
#[derive(Category, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Lifecycle;

/// A listener of type `L` has been registered.
///
/// It is a follow-up. From the game loop, it goes first in the next delivering call.
#[derive(Message)]
#[message(category = Lifecycle, transient)]
#[non_exhaustive]
pub struct Added<L> {
    /// The new listener.
    pub id: Id<L>,
}

/// A listener of type `L` has ended: by `remove` or `take`, with its owner, or through a guard.
///
/// Its value is still readable, unless it was taken.
///
/// ```
/// # use messenger::prelude::*;
/// use messenger::{Lifecycle, OnRemoved, Removed};
///
/// struct Enemy { name: &'static str }
/// struct Graveyard(Vec<&'static str>);
///
/// #[handler]
/// impl OnRemoved<Enemy> for Graveyard {
///     fn _on_removed(&mut self, removed: &Removed<Enemy>, cx: &mut Context) {
///         self.0.push(cx[removed.id].name);
///     }
/// }
///
/// let mut messenger = Messenger::new();
/// let graveyard = messenger.register(Graveyard(Vec::new()), Lifecycle);
/// let level = messenger.group();
/// messenger.register_in(level, Enemy { name: "Grub" }, ());
/// messenger.remove(level);
/// messenger.process();
/// assert_eq!(messenger[graveyard].0, ["Grub"]);
/// ```
#[derive(Message)]
#[message(category = Lifecycle, transient)]
#[non_exhaustive]
pub struct Removed<L> {
    /// The listener that has ended.
    pub id: Id<L>,
}

/// The game has been loaded or rewound. Only transient listeners hear it, after all else that has changed.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[message(category = Lifecycle, transient)]
#[non_exhaustive]
pub struct Restored;

/// A message that transient listeners heard did not happen after all, when its frame was played again.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[message(category = Lifecycle, transient)]
pub struct Retracted {
    pub(crate) message: &'static str,
}

impl Retracted {
    /// The stable name of that message.
    #[must_use]
    pub fn message(&self) -> &'static str {
        self.message
    }
}

/// Which of a listener type's two messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum LifeEvent {
    Added,
    Removed,
}

/// A derive would ask the same of `L`.
macro_rules! holds_only_an_id {
    ($($name:ident)*) => {$(
        impl<L> Clone for $name<L> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<L> Copy for $name<L> {}

        impl<L> PartialEq for $name<L> {
            fn eq(&self, other: &Self) -> bool {
                self.id == other.id
            }
        }

        impl<L> Eq for $name<L> {}

        impl<L> fmt::Debug for $name<L> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name)).field("id", &self.id).finish()
            }
        }
    )*};
}

holds_only_an_id!(Added Removed);
