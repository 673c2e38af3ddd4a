//! Delivering a message in the middle of a handler.
//!
//! For a missing argument the compiler quotes the line with the method's name, so the comment there is part of the error.

use crate::kernel::Context;
use crate::model::message::{Message, MutableMessage};
use crate::model::outcome::Delivery;
use crate::model::target::Target;

/// Whatever is `Into<Target>`. It lets the compiler say what is wrong when a nested call lacks its `self`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a target: the arguments are `(self, target, message)`",
    label = "an id or a `Target` goes here, after `self`"
)]
pub trait IntoTarget: Into<Target> {}

#[diagnostic::do_not_recommend]
impl<T: Into<Target>> IntoTarget for T {}

/// # Delivering in the middle of a handler
///
/// In each call `me` is the running listener, `self`, which is handed back so that it can hear too. Where no listener
/// is running, as in [`run`](crate::Messenger::run), it is `&mut ()`.
#[rustfmt::skip]
impl Context<'_> {
    /// Broadcasts a message now, delivers all the follow-ups that it causes, and then returns.
    ///
    /// Follow-ups that were already waiting go on waiting. The running listener may be removed meanwhile, which
    /// `cx.contains(cx.id())` tells. Past [`Limits::depth`](crate::Limits::depth) nothing is delivered.
    ///
    /// # Panics
    ///
    /// If `me` is not the running listener.
    #[inline]
    #[track_caller]
    pub fn resolve<L: 'static, M: Message>( // Write `cx.resolve(self, message)`.
        &mut self,
        me: &mut L,
        message: M,
    ) -> Delivery {
        self.for_change().resolve(me, None, message)
    }

    /// As [`resolve`](Self::resolve), for one listener and all that it owns, or for another [`Target`].
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # #[derive(Message)] struct Hit(u32);
    /// # struct Orc { health: u32 }
    /// # #[handler] impl OnHit for Orc { fn _on_hit(&mut self, hit: &Hit, _: &mut Context) { self.health -= hit.0; } }
    /// #[derive(Message)]
    /// struct Flurry(Id<Orc>);
    ///
    /// struct Hero;
    ///
    /// #[handler]
    /// impl OnFlurry for Hero {
    ///     fn _on_flurry(&mut self, &Flurry(orc): &Flurry, cx: &mut Context) {
    ///         while cx[orc].health > 5 {
    ///             cx.resolve_to(self, orc, Hit(2));
    ///         }
    ///     }
    /// }
    ///
    /// let mut messenger = Messenger::new();
    /// let orc = messenger.register(Orc { health: 10 }, ());
    /// messenger.register(Hero, All);
    /// messenger.broadcast(Flurry(orc));
    /// assert_eq!(messenger[orc].health, 4);
    /// ```
    ///
    /// # Panics
    ///
    /// If `me` is not the running listener.
    #[inline]
    #[track_caller]
    pub fn resolve_to<L: 'static, M: Message>( // Write `cx.resolve_to(self, target, message)`.
        &mut self,
        me: &mut L,
        target: impl IntoTarget,
        message: M,
    ) -> Delivery {
        self.for_change().resolve(me, Some(target.into()), message)
    }

    /// As [`resolve`](Self::resolve), for a `mutable` message, which comes back as its handlers left it. Call it as
    /// `cx.ask(self, message)`.
    ///
    /// # Panics
    ///
    /// If `me` is not the running listener.
    #[inline]
    #[must_use = "use `resolve` if the answer does not matter"]
    #[track_caller]
    pub fn ask<L: 'static, M: MutableMessage>( // Write `cx.ask(self, message)`.
        &mut self,
        me: &mut L,
        mut message: M,
    ) -> M {
        self.for_change().ask_within(me, None, &mut message);
        message
    }

    /// As [`ask`](Self::ask), for one listener and all that it owns, or for another [`Target`].
    ///
    /// # Panics
    ///
    /// If `me` is not the running listener.
    #[inline]
    #[must_use = "use `resolve_to` if the answer does not matter"]
    #[track_caller]
    pub fn ask_to<L: 'static, M: MutableMessage>( // Write `cx.ask_to(self, target, message)`.
        &mut self,
        me: &mut L,
        target: impl IntoTarget,
        mut message: M,
    ) -> M {
        self.for_change().ask_within(me, Some(target.into()), &mut message);
        message
    }
}
