//! The link between a generated `On…` trait and the runtime.

use std::any::{TypeId, type_name};
use std::error::Error;
use std::marker::PhantomData;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::raw::{Caller, TypedHandler};
use super::world::Persistence;
use super::world::routing::registry;
use super::{Context, Kernel};
use crate::model::message::{Message, MessageType};
use crate::model::names::short_type_name;
use crate::model::payload::Payload;

/// The hidden supertrait of every `On…` trait. Only `#[handler]` implements it, so leaving that off does not compile.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no `#[handler]` for `{M}`",
    label = "it would never hear that message",
    note = "add `#[handler]` above `impl On… for {Self}`"
)]
#[doc(hidden)]
pub trait Handler<M> {
    #[must_use]
    fn __priority() -> i32
    where
        Self: Sized;
}

/// A message that listeners of type `L` can handle: `L` implements its `On…` trait.
#[diagnostic::on_unimplemented(
    message = "this listener has no handler for `{Self}`",
    label = "it cannot be given a `{Self}`",
    note = "implement the message's `On…` trait for the listener, under `#[handler]`; in a wire, `.map` can turn the value into a message that the listener does handle"
)]
pub trait DeliverTo<L>: Dispatch<L> {}

#[diagnostic::do_not_recommend]
impl<L, M: Dispatch<L>> DeliverTo<L> for M {}

/// What the derive implements. It stands behind [`DeliverTo`] so that errors stop there, short of generated code.
#[doc(hidden)]
pub trait Dispatch<L>: Message {
    fn __priority() -> i32;
    fn __deliver(listener: &mut L, message: Payload<'_, Self>, cx: &mut Context<'_>);
}

impl Context<'_> {
    /// Reports the `Err` that the running handler has returned.
    #[cold]
    #[doc(hidden)]
    pub fn __fail(&mut self, error: Box<dyn Error>) {
        self.kernel.report_failure(&*error);
    }
}

struct Handles<L, M>(PhantomData<(L, M)>);

impl<L: 'static, M: DeliverTo<L>> TypedHandler<Kernel> for Handles<L, M> {
    type Listener = L;
    type Message = M;

    #[inline(always)]
    fn call(listener: &mut L, message: Payload<'_, M>, kernel: &mut Kernel) {
        // `Context::run` would cost a debug build a call for each listener.
        let mut cx = Context::new(kernel);
        M::__deliver(listener, message, &mut cx);
        cx.finish();
    }
}

pub(crate) type HandlerSpec = registry::HandlerSpec<Kernel>;

impl HandlerSpec {
    pub(crate) fn of<L: 'static, M: DeliverTo<L>>() -> Self {
        let (message, caller) = (MessageType::of::<M>(), Caller::of::<Handles<L, M>>());
        Self {
            listener_name: type_name::<L>(),
            short_name: M::__OPTIONS.by_type.then(|| short_type_name(type_name::<L>()).into()),
            message,
            message_name: type_name::<M>(),
            priority: M::__priority(),
            caller,
        }
    }

    pub(crate) fn listener(&self) -> TypeId {
        self.caller.listener()
    }
}

/// Lists a handler in the program's inventory.
#[derive(Debug)]
#[doc(hidden)]
pub struct DeclaredHandler(fn() -> HandlerSpec);

impl DeclaredHandler {
    #[must_use]
    pub const fn of<L: 'static, M: DeliverTo<L>>() -> Self {
        Self(HandlerSpec::of::<L, M>)
    }
}

inventory::collect!(DeclaredHandler);

/// Every handler in the program, by listener type. Each list is sorted, so that link order never shows.
pub(crate) fn declared_handlers() -> &'static FxHashMap<TypeId, Vec<HandlerSpec>> {
    static HANDLERS: OnceLock<FxHashMap<TypeId, Vec<HandlerSpec>>> = OnceLock::new();
    HANDLERS.get_or_init(|| {
        let mut handlers = FxHashMap::<_, Vec<_>>::default();
        for spec in inventory::iter::<DeclaredHandler>().map(|declared| (declared.0)()) {
            handlers.entry(spec.caller.listener()).or_default().push(spec);
        }
        for specs in handlers.values_mut() {
            specs.sort_by_key(|spec| (spec.message.info.stable_name(), spec.message_name));
        }
        handlers
    })
}

/// Lists what a `#[listener]` says of a type in the program's inventory.
#[derive(Debug)]
#[doc(hidden)]
pub struct DeclaredListener(fn() -> TypeId, Persistence);

impl DeclaredListener {
    #[must_use]
    pub const fn transient<L: 'static>() -> Self {
        Self(TypeId::of::<L>, Persistence::Transient)
    }

    #[must_use]
    pub const fn saved<L: 'static>() -> Self {
        Self(TypeId::of::<L>, Persistence::Saved)
    }

    pub(crate) const fn group<L: 'static>() -> Self {
        Self(TypeId::of::<L>, Persistence::Group)
    }
}

inventory::collect!(DeclaredListener);

pub(super) fn persistence_of(listener: TypeId) -> Persistence {
    static ALL: OnceLock<FxHashMap<TypeId, Persistence>> = OnceLock::new();
    let all = ALL.get_or_init(|| inventory::iter::<DeclaredListener>().map(|it| ((it.0)(), it.1)).collect());
    all.get(&listener).copied().unwrap_or(Persistence::Undeclared)
}
