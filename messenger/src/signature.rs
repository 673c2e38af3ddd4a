//! What `#[handler]` checks of a method's message. Each mistake fails one bound, whose trait words the error.

use crate::handler::{DeclaredHandler, DeliverTo};
use crate::message::{Message, MutableMessage};

/// Ties a message to its own trait, `T`, which is `dyn OnName`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the message of this trait",
    label = "the trait handles another type",
    note = "`#[derive(Message)]` on `Name` makes the trait `OnName`, whose method takes `&Name`"
)]
pub trait MessageOf<T: ?Sized> {
    /// `Self`. Further bounds go on this, so that they are not tried once this one has failed.
    type Checked: Message;
}

/// A message declared without `mutable`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is a `mutable` message",
    label = "write `&mut {Self}`",
    note = "every handler of a `mutable` message takes it by `&mut`"
)]
pub trait ReadOnlyMessage: Message {}

/// The entry for `impl T for L`, whose method takes `&M`.
#[must_use]
pub const fn handler_by_ref<T: ?Sized, L: 'static, M: MessageOf<T>>() -> DeclaredHandler
where
    M::Checked: ReadOnlyMessage + DeliverTo<L>,
{
    DeclaredHandler::of::<L, M::Checked>()
}

/// The entry for `impl T for L`, whose method takes `&mut M`.
#[must_use]
pub const fn handler_by_mut<T: ?Sized, L: 'static, M: MessageOf<T>>() -> DeclaredHandler
where
    M::Checked: MutableMessage + DeliverTo<L>,
{
    DeclaredHandler::of::<L, M::Checked>()
}
