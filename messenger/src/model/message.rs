//! Messages, and what the derive records about each type.

use std::any::{Any, TypeId};
use std::fmt;
use std::sync::OnceLock;
use std::time::Duration;

use crate::model::category::CategoryInfo;
use crate::model::index::RouteId;
use crate::model::route::{MaybeRoute, RouteCell};

/// A value that can be sent. Implement it with [`#[derive(Message)]`](macro@crate::Message).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a message",
    label = "not a message",
    note = "a message is passed by value, without `&`, and has `#[derive(Message)]` on its struct or enum"
)]
pub trait Message: Sized + 'static {
    #[doc(hidden)]
    const __OPTIONS: Options;
    #[doc(hidden)]
    fn __info() -> &'static MessageInfo;
    /// Where its route is kept. A generic message has no `static` of its own.
    #[doc(hidden)]
    #[inline]
    fn __route() -> Option<&'static RouteCell<Self>> {
        None
    }
    #[doc(hidden)]
    fn __debug(&self) -> Option<&dyn fmt::Debug>;
    /// Its `Clone`, if it has one. A generic message has one only where its own bounds ensure it.
    #[doc(hidden)]
    fn __cloner() -> Option<fn(&Self) -> Self>;
    /// Folds a newer message into this queued one.
    #[doc(hidden)]
    #[inline]
    fn __coalesce(&mut self, newer: Self) {
        *self = newer;
    }
}

/// A message declared with `#[message(mutable)]`, whose handlers may change it. Only the derive implements this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a `mutable` message",
    label = "its handlers cannot change it",
    note = "a `mutable` message has `#[message(mutable)]` on its struct or enum, and is passed by value, without `&mut`"
)]
pub trait MutableMessage: Message {}

/// A message of any type, as taps and hooks see it.
///
/// Its `Debug` output is the message's own where it has one, and its stable name otherwise.
pub trait AnyMessage: Any + sealed::Erased {
    /// The stable name, such as `combat.melee.orc_attack`.
    fn name(&self) -> &'static str {
        self.message_type().info.stable_name()
    }
}

impl dyn AnyMessage {
    /// The message itself, if it is an `M`.
    #[must_use]
    pub fn downcast_ref<M: Message>(&self) -> Option<&M> {
        (self as &dyn Any).downcast_ref()
    }
}

impl fmt::Debug for dyn AnyMessage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.as_debug() {
            Some(message) => message.fmt(f),
            None => f.write_str(self.name()),
        }
    }
}

pub(crate) mod sealed {
    #[expect(private_interfaces, reason = "only this crate can call them")]
    pub trait Erased {
        fn message_type(&self) -> super::MessageType;
        fn route(&self) -> super::RouteId;
        fn is_mutable(&self) -> bool;
        fn as_debug(&self) -> Option<&dyn std::fmt::Debug>;
        /// A copy, if it is `Clone`.
        fn duplicate(&self) -> Option<Box<dyn super::AnyMessage>>;
        /// Coalesces with a newer message of its own type.
        fn absorb(&mut self, newer: Box<dyn std::any::Any>);
    }
}

impl<M: Message> AnyMessage for M {}

#[expect(private_interfaces, reason = "only this crate can call them")]
impl<M: Message> sealed::Erased for M {
    fn message_type(&self) -> MessageType {
        MessageType::of::<M>()
    }

    fn route(&self) -> RouteId {
        route_of::<M>()
    }

    fn is_mutable(&self) -> bool {
        M::__OPTIONS.mutable
    }

    fn as_debug(&self) -> Option<&dyn fmt::Debug> {
        self.__debug()
    }

    fn duplicate(&self) -> Option<Box<dyn AnyMessage>> {
        M::__cloner().map(|clone| Box::new(clone(self)) as _)
    }

    fn absorb(&mut self, newer: Box<dyn Any>) {
        if M::__OPTIONS.coalesce {
            self.__coalesce(*newer.downcast().expect("only messages of one type coalesce"));
        }
    }
}

/// The options of `#[message(..)]` that change how a message is delivered.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Options {
    pub mutable: bool,
    pub sticky: bool,
    pub coalesce: bool,
    /// It coalesces even past other messages from its sender.
    pub overtake: bool,
    pub by_type: bool,
    pub save: bool,
    pub transient: bool,
    /// Every instance of a generic type shares one [`MessageInfo`].
    pub generic: bool,
    pub max_age: Option<Duration>,
}

/// A field of a struct, or a variant of an enum, as it was written.
#[derive(Debug)]
#[doc(hidden)]
pub struct FieldInfo {
    pub name: &'static str,
    /// The field's type, or the variant's own fields.
    pub shape: &'static str,
}

/// What the derive knows of a message type. Each lives in a `static`.
#[derive(Debug)]
#[doc(hidden)]
pub struct MessageInfo {
    pub type_name: &'static str,
    /// The last part of its stable name.
    pub name: &'static str,
    /// Earlier stable names.
    pub aliases: &'static [&'static str],
    pub category: fn() -> &'static CategoryInfo,
    pub options: Options,
    pub docs: &'static str,
    pub is_enum: bool,
    pub fields: &'static [FieldInfo],
    pub file: &'static str,
    pub line: u32,
    /// Worked out on first use.
    pub stable_name: OnceLock<String>,
}

impl MessageInfo {
    pub(crate) fn stable_name(&'static self) -> &'static str {
        self.stable_name.get_or_init(|| {
            let mut parts = (self.category)().path();
            parts.push(self.name);
            parts.join(".")
        })
    }
}

/// Lists a message type in the program's inventory.
#[derive(Debug)]
pub struct DeclaredMessage(pub &'static MessageInfo);

inventory::collect!(DeclaredMessage);

/// The index of `M`. No two types have the same, which `raw/` relies on.
#[inline]
pub(crate) fn route_of<M: Message>() -> RouteId {
    match M::__route() {
        Some(cell) => cell.route(),
        None => RouteId::of(TypeId::of::<M>()),
    }
}

/// As [`route_of`], but gives none rather than assign one.
#[inline(always)]
pub(crate) fn known_route_of<M: Message>() -> MaybeRoute {
    match M::__route() {
        Some(cell) => cell.known(),
        None => MaybeRoute::some(RouteId::of(TypeId::of::<M>())),
    }
}

/// A message type as a value, for code that is not generic.
#[derive(Clone, Copy, Debug)]
pub struct MessageType {
    pub(crate) info: &'static MessageInfo,
    pub(crate) route: RouteId,
    pub(crate) type_id: TypeId,
}

impl MessageType {
    pub(crate) fn of<M: Message>() -> Self {
        Self { info: M::__info(), route: route_of::<M>(), type_id: TypeId::of::<M>() }
    }
}
