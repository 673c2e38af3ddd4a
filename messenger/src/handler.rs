//! The link between a generated `On…` trait and the runtime.

use std::any::TypeId;
use std::error::Error;
use std::iter;
use std::marker::PhantomData;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::fault::Fault;
use crate::message::{Message, MessageType};
use crate::payload::Payload;
use crate::raw::{Call, Caller};
use crate::state::{Context, State};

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
        let causes: Vec<_> =
            iter::successors(Some(&*error), |&error| error.source()).map(ToString::to_string).collect();
        let fault = Fault::Failed {
            listener: self.id(),
            listener_type: self.state.acting().map_or("nobody", |slot| self.state.type_name(slot)),
            message: self.state.envelope.route.map_or("task", |route| self.state.routes[route].name()),
            error: causes.join(": "),
        };
        self.state.data_fault(&fault);
    }
}

struct Handles<L, M>(PhantomData<(L, M)>);

impl<L: 'static, M: DeliverTo<L>> Call<State> for Handles<L, M> {
    type Listener = L;
    type Message = M;

    #[inline(always)]
    fn call(listener: &mut L, message: Payload<'_, M>, state: &mut State) -> bool {
        M::__deliver(listener, message, &mut Context::new(state));
        true
    }
}

/// One listener type's handler for one message type.
pub(crate) struct HandlerSpec {
    pub(crate) listener_name: &'static str,
    pub(crate) message: MessageType,
    pub(crate) priority: i32,
    pub(crate) caller: Caller<State>,
}

impl HandlerSpec {
    pub(crate) fn of<L: 'static, M: DeliverTo<L>>() -> Self {
        Self { priority: M::__priority(), ..Self::calling::<Handles<L, M>>() }
    }

    pub(crate) fn calling<C: Call<State>>() -> Self {
        Self {
            listener_name: std::any::type_name::<C::Listener>(),
            message: MessageType::of::<C::Message>(),
            priority: 0,
            caller: Caller::of::<C>(),
        }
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
            specs.sort_by_key(|spec| (spec.message.info.stable_name(), spec.message.info.type_name));
        }
        handlers
    })
}
