//! What `#[handler]` asks of a method's signature. Each mistake fails one bound, whose trait words the error.

use std::error::Error;
use std::marker::PhantomData;

use crate::kernel::Context;

/// Ties a message to its own trait, `T`, which is `dyn OnName`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the message of this trait",
    label = "the trait handles another type",
    note = "`#[derive(Message)]` on `Name` makes the trait `OnName`, whose method takes `&Name`"
)]
pub trait MessageOf<T: ?Sized> {
    /// How it was declared. Further bounds go on this, so that they are not tried once this one has failed.
    type Kind;
}

/// A message declared without `mutable`.
#[derive(Debug)]
pub struct ReadOnlyKind;

/// A `mutable` message.
#[derive(Debug)]
pub struct MutableKind;

/// A category that was taken for a message.
#[derive(Debug)]
pub struct CategoryKind;

#[diagnostic::on_unimplemented(
    message = "`{M}` is a category, and only a message can have a handler",
    label = "not a message",
    note = "to hear every message in it, write `messenger.tap({M}, |message, cx| ..)`"
)]
pub trait IsMessage<M> {}

#[diagnostic::do_not_recommend]
impl<M> IsMessage<M> for ReadOnlyKind {}
#[diagnostic::do_not_recommend]
impl<M> IsMessage<M> for MutableKind {}

#[diagnostic::on_unimplemented(
    message = "`{M}` is a `mutable` message",
    label = "write `&mut {M}`",
    note = "every handler of a `mutable` message takes it by `&mut`"
)]
pub trait AllowsRef<M> {}

#[diagnostic::do_not_recommend]
impl<M> AllowsRef<M> for ReadOnlyKind {}
#[diagnostic::do_not_recommend]
impl<M> AllowsRef<M> for CategoryKind {}

#[diagnostic::on_unimplemented(
    message = "`{M}` is not a `mutable` message",
    label = "its handlers cannot change it",
    note = "write `&{M}`, or add `#[message(mutable)]` to the definition of `{M}`"
)]
pub trait AllowsMut<M> {}

#[diagnostic::do_not_recommend]
impl<M> AllowsMut<M> for MutableKind {}
#[diagnostic::do_not_recommend]
impl<M> AllowsMut<M> for CategoryKind {}

/// Well formed if the method of `T` takes `&M`.
#[derive(Debug)]
pub struct ByRef<T: ?Sized, M: MessageOf<T>>(PhantomData<(M, T)>)
where
    M::Kind: IsMessage<M> + AllowsRef<M>;

/// Well formed if the method of `T` takes `&mut M`.
#[derive(Debug)]
pub struct ByMut<T: ?Sized, M: MessageOf<T>>(PhantomData<(M, T)>)
where
    M::Kind: IsMessage<M> + AllowsMut<M>;

/// What a handler that can fail returns. `How` only keeps the impls apart.
#[diagnostic::on_unimplemented(
    message = "a handler cannot return `{Self}`",
    label = "return nothing, or `Result<(), E>` with `E: Into<Box<dyn Error>>`",
    note = "to answer, declare the message `mutable` and write into it"
)]
pub trait HandlerResult<How> {
    fn into_error(self) -> Option<Box<dyn Error>>;
}

#[diagnostic::do_not_recommend]
impl<E: Into<Box<dyn Error>>> HandlerResult<()> for Result<(), E> {
    #[inline]
    fn into_error(self) -> Option<Box<dyn Error>> {
        self.err().map(Into::into)
    }
}

/// This common error type is no `Into<Box<dyn Error>>`, but it coerces to one.
#[diagnostic::do_not_recommend]
impl HandlerResult<Self> for Result<(), Box<dyn Error + Send + Sync>> {
    #[inline]
    fn into_error(self) -> Option<Box<dyn Error>> {
        Some(self.err()?)
    }
}

/// Runs the body of a handler that can fail, and reports its error.
#[inline]
pub fn attempt<R: HandlerResult<How>, How, M>(
    message: M,
    cx: &mut Context<'_>,
    body: impl FnOnce(M, &mut Context<'_>) -> R,
) {
    if let Some(error) = body(message, cx).into_error() {
        cx.__fail(error);
    }
}
