//! What only a handler can do.

use std::any::{Any, TypeId, type_name};
use std::fmt;
use std::ops::{Index, IndexMut};
use std::panic::Location;
use std::time::Duration;

use super::messenger::out_of_reach;
use crate::kernel::{Context, Flags, Kernel};
use crate::model::address::Address;
use crate::model::id::{Id, ListenerId};
use crate::model::message::{AnyMessage, Message, MutableMessage};
use crate::model::names::short_type_name;
use crate::model::outcome::Report;
use crate::model::target::Target;

/// # The current message, and follow-ups
impl Context<'_> {
    /// What keeps a listener out of reach: a removed one stays readable until the follow-ups are done.
    pub(crate) const GONE: Flags = Flags::DROPPED;

    /// Begins a call that can change the game.
    #[inline]
    pub(crate) fn edit(&mut self) -> &mut Kernel {
        let kernel = self.for_change();
        kernel.begin_edit();
        kernel
    }

    #[inline]
    pub(super) fn sign(kernel: &Kernel, address: Address) -> Address {
        kernel.signed(address)
    }

    /// The outer call tidies up, so there is nothing to do.
    #[inline]
    pub(crate) fn done<R>(&mut self, result: R) -> R {
        result
    }

    /// The running listener; a stale id when acting as nobody.
    #[inline]
    #[must_use]
    pub fn id(&self) -> ListenerId {
        self.kernel.acting().map_or(ListenerId::NOBODY, |slot| self.kernel.nodes().id(slot))
    }

    /// The running listener with its type, as in `cx.me::<Self>()`; a stale id when acting as nobody.
    ///
    /// # Panics
    ///
    /// If the running listener is not an `L`.
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn me<L: 'static>(&self) -> Id<L> {
        let Some(slot) = self.kernel.acting() else { return Id::nobody() };
        assert!(
            self.kernel.registry().listener_type(self.kernel.nodes().kind(slot)).type_id == TypeId::of::<L>(),
            "the running listener is a `{}`, not a `{}`",
            short_type_name(self.kernel.world().type_name(slot)),
            short_type_name(type_name::<L>()),
        );
        Id::new(self.kernel.nodes().id(slot))
    }

    /// The listener that sent the current message, which may since have been removed; `None` for the game loop.
    #[inline]
    #[must_use]
    pub fn sender(&self) -> Option<ListenerId> {
        self.kernel.frame().address().sender.map(|slot| self.kernel.nodes().id(slot))
    }

    /// The listener to which the current message was sent; `None` for a broadcast.
    #[inline]
    #[must_use]
    pub fn target(&self) -> Option<ListenerId> {
        let address = self.kernel.frame().address();
        // Only an observer sees a message whose target was already gone, and must not take it for a broadcast.
        (!address.is_broadcast())
            .then(|| address.target.map_or(ListenerId::NOBODY, |slot| self.kernel.nodes().id(slot)))
    }

    /// When the current message was sent, on the main clock.
    #[must_use]
    pub fn sent_at(&self) -> Duration {
        self.kernel.world().time_of(self.kernel.frame().sent()).into()
    }

    /// How long ago the current message was sent, on the main clock.
    #[must_use]
    pub fn age(&self) -> Duration {
        Duration::from(self.kernel.time().main_now()) - self.sent_at()
    }

    /// The time on the running listener's clock.
    #[must_use]
    pub fn now(&self) -> Duration {
        let clock = self.kernel.acting().map(|slot| self.kernel.nodes().clock(slot)).unwrap_or_default();
        self.kernel.time().shown(Some(clock)).now()
    }

    /// How many periods this firing of a [`Missed::Once`](crate::Missed::Once) timer stands for; otherwise 1.
    #[must_use]
    pub fn periods(&self) -> u64 {
        self.kernel.frame().periods()
    }

    /// Keeps the current message from the listeners after this one.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # #[derive(Message, Clone)] struct Hit(u32);
    /// # struct Orc { health: u32 }
    /// # #[handler] impl OnHit for Orc { fn _on_hit(&mut self, hit: &Hit, _: &mut Context) { self.health -= hit.0; } }
    /// # let mut messenger = Messenger::new();
    /// struct Shield;
    ///
    /// #[handler(priority = 1)]
    /// impl OnHit for Shield {
    ///     fn _on_hit(&mut self, _: &Hit, cx: &mut Context) {
    ///         cx.stop();
    ///     }
    /// }
    ///
    /// let orc = messenger.register(Orc { health: 10 }, All);
    /// messenger.register(Shield, All);
    /// assert!(messenger.broadcast(Hit(3)).stopped);
    /// assert_eq!(messenger[orc].health, 10);
    /// ```
    #[inline]
    pub fn stop(&mut self) {
        self.kernel.stop();
    }

    /// Broadcasts a message as a follow-up: after the current one has reached everyone, first in first out.
    #[inline]
    #[track_caller]
    pub fn broadcast<M: Message>(&mut self, message: M) {
        self.for_change().follow_up(None, message, Location::caller());
    }

    /// Sends a message to one listener and all that it owns, or to another [`Target`], as a follow-up.
    #[inline]
    #[track_caller]
    pub fn send_to<M: Message>(&mut self, target: impl Into<Target>, message: M) {
        self.for_change().follow_up(Some(target.into()), message, Location::caller());
    }

    /// Broadcasts a `mutable` message as a follow-up, and goes on with it once it has reached everyone.
    ///
    /// `then` acts for the running listener, which [`get_mut`](Self::get_mut) reaches there. It is skipped if another
    /// call has removed that listener. To have the answer at once, use [`ask`](Self::ask).
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # let mut messenger = Messenger::new();
    /// #[derive(Message)]
    /// #[message(mutable)]
    /// struct Price(u32);
    ///
    /// struct Purse(u32);
    ///
    /// let purse = messenger.register(Purse(50), ());
    /// messenger.with(purse, |_, cx| cx.ask_then(Price(20), move |price, cx| cx[purse].0 -= price.0));
    /// assert_eq!(messenger[purse].0, 30);
    /// ```
    #[track_caller]
    #[expect(clippy::missing_panics_doc, reason = "the kernel gives back the message that it was given")]
    pub fn ask_then<M: MutableMessage>(&mut self, message: M, then: impl FnOnce(M, &mut Context<'_>) + 'static) {
        let then = |answer: Box<dyn AnyMessage>, cx: &mut Context<'_>| {
            then(*(answer as Box<dyn Any>).downcast().expect("the question comes back"), cx);
        };
        self.edit().ask_then(Box::new(message), Box::new(then), Location::caller());
    }

    /// The `T` that the caller has [lent](crate::Messenger::lend).
    ///
    /// # Panics
    ///
    /// If none is lent, or [`with_state`](Self::with_state) has it.
    #[inline]
    #[track_caller]
    pub fn state<T: Any>(&mut self) -> &mut T {
        let Some(state) = self.try_state() else { not_lent::<T>() };
        state
    }

    /// The `T` that the caller has [lent](crate::Messenger::lend), if any.
    #[inline]
    pub fn try_state<T: Any>(&mut self) -> Option<&mut T> {
        self.kernel.lent()
    }

    /// Uses the lent `T` and the context side by side.
    ///
    /// # Panics
    ///
    /// If none is lent, or an enclosing `with_state` has it.
    #[track_caller]
    pub fn with_state<T: Any, R>(&mut self, work: impl FnOnce(&mut T, &mut Context<'_>) -> R) -> R {
        let Some(result) = self.for_change().with_lent(|lent, kernel| work(lent, &mut Context::new(kernel))) else {
            not_lent::<T>()
        };
        result
    }
}

#[cold]
#[track_caller]
fn not_lent<T>() -> ! {
    panic!(
        "no `{}` is lent, or `with_state` has it: lend one with `messenger.lend(&mut value)` before the delivering call",
        short_type_name(type_name::<T>())
    )
}

/// Nothing implements this. It words the error for a call that would re-enter a handler.
#[diagnostic::on_unimplemented(
    message = "only the game loop may call this: it would run handlers inside a handler",
    label = "not available on a `Context`",
    note = "`cx.broadcast` and `cx.send_to` are delivered as soon as the current message is done, `cx.enqueue` in the next `process`, and `cx.resolve(self, ..)` and `cx.ask(self, ..)` at once"
)]
pub trait GameLoopOnly {}

#[doc(hidden)]
#[allow(clippy::missing_panics_doc, reason = "none of these can be called")]
impl Context<'_> {
    pub fn process(&mut self) -> Report
    where
        Self: GameLoopOnly,
    {
        unreachable!()
    }

    pub fn process_within<B>(&mut self, _: B) -> Report
    where
        Self: GameLoopOnly,
    {
        unreachable!()
    }

    pub fn advance(&mut self, _: Duration)
    where
        Self: GameLoopOnly,
    {
    }
}

const UNREACHABLE: &str = "stale, or names the running listener, which is `self`";

impl<L: 'static> Index<Id<L>> for Context<'_> {
    type Output = L;

    #[inline]
    #[track_caller]
    fn index(&self, id: Id<L>) -> &L {
        let Some(listener) = self.get(id) else { out_of_reach::<L>(UNREACHABLE) };
        listener
    }
}

impl<L: 'static> IndexMut<Id<L>> for Context<'_> {
    #[inline]
    #[track_caller]
    fn index_mut(&mut self, id: Id<L>) -> &mut L {
        let Some(listener) = self.get_mut(id) else { out_of_reach::<L>(UNREACHABLE) };
        listener
    }
}

impl fmt::Debug for Context<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("id", &self.id())
            .field("message", &self.kernel.frame().route().map(|route| self.kernel.registry().name(route)))
            .field("sender", &self.sender())
            .field("target", &self.target())
            .finish_non_exhaustive()
    }
}
