//! Registering, reaching and removing listeners, and choosing what they hear.

use std::any::TypeId;
use std::rc::Rc;

use super::on_messenger_and_context;
use crate::guard::{Guard, Remover};
use crate::kernel::handler::{DeliverTo, HandlerSpec};
use crate::model::category::{Categories, CategorySet};
use crate::model::error::ListenError;
use crate::model::id::{Id, ListenerId};
use crate::model::index::Kind;
use crate::model::message::{Message, route_of};

on_messenger_and_context! {
    "Listeners"

    /// Takes a listener, which hears the broadcasts in `categories`: one, a tuple, [`All`](crate::All), or `()`.
    ///
    /// One registered during a delivery hears from the next message on.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # #[derive(Message, Clone)] struct Hit(u32);
    /// # struct Orc { health: u32 }
    /// # #[handler] impl OnHit for Orc { fn _on_hit(&mut self, hit: &Hit, _: &mut Context) { self.health -= hit.0; } }
    /// # let mut messenger = Messenger::new();
    /// let orc = messenger.register(Orc { health: 10 }, General);
    /// messenger.broadcast(Hit(3));
    /// assert_eq!(messenger[orc].health, 7);
    /// ```
    /// ```
    /// let summoned = cx.register(Orc { health: 5 }, All);
    /// cx.send_to(summoned, Hit(1));
    /// ```
    ///
    /// # Panics
    ///
    /// If it has no handler in one of the categories.
    #[track_caller]
    pub fn register<L: 'static>(&mut self, listener: L, categories: impl Categories) -> Id<L> {
        self.edit().register(None, listener, CategorySet::of(categories), false)
    }

    /// As [`register`](Self::register), but gives the mistake as an error.
    ///
    /// # Errors
    ///
    /// If the listener has no handler in one of the categories.
    #[track_caller]
    pub fn try_register<L: 'static>(&mut self, listener: L, categories: impl Categories) -> Result<Id<L>, ListenError> {
        let (kernel, categories) = (self.edit(), CategorySet::of(categories));
        kernel.editor().check_categories::<L>(categories)?;
        Ok(kernel.register(None, listener, categories, false))
    }

    /// Adds categories to what a listener hears, and says whether anything changed. Overlaps deliver once.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # #[derive(Message, Clone)] struct Hit(u32);
    /// # struct Orc { health: u32 }
    /// # #[handler] impl OnHit for Orc { fn _on_hit(&mut self, hit: &Hit, _: &mut Context) { self.health -= hit.0; } }
    /// # let mut messenger = Messenger::new();
    /// let orc = messenger.register(Orc { health: 10 }, ());
    /// assert_eq!(messenger.broadcast(Hit(3)).heard, 0);
    /// messenger.listen(orc, General);
    /// assert_eq!(messenger.broadcast(Hit(3)).heard, 1);
    /// ```
    /// ```
    /// // From the next message on, the running listener hears every broadcast that it has a handler for.
    /// assert!(cx.listen(cx.id(), All));
    /// ```
    ///
    /// # Panics
    ///
    /// If it has no handler in one of the categories.
    #[track_caller]
    pub fn listen(&mut self, id: impl Into<ListenerId>, categories: impl Categories) -> bool {
        match self.try_listen(id, categories) {
            Ok(is_change) => is_change,
            Err(mistake) => panic!("{mistake}"),
        }
    }

    /// As [`listen`](Self::listen), but gives the mistake as an error.
    ///
    /// # Errors
    ///
    /// If the listener has no handler in one of the categories. Nothing is changed.
    pub fn try_listen(&mut self, id: impl Into<ListenerId>, categories: impl Categories) -> Result<bool, ListenError> {
        self.edit().listening().listen(id.into(), CategorySet::of(categories))
    }

    /// Takes categories from what a listener hears, and says whether anything changed. A child is carved out of its
    /// parent. The listener keeps its place in the order.
    pub fn unlisten(&mut self, id: impl Into<ListenerId>, categories: impl Categories) -> bool {
        let changed = self.edit().listening().unlisten(id.into(), CategorySet::of(categories));
        self.done(changed)
    }

    /// Makes a listener hear the broadcasts of one message, and says whether anything changed.
    ///
    /// It needs no `inventory`, so it is how a `#[handler(manual)]` is attached.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # #[derive(Message, Clone)] struct Hit(u32);
    /// # let mut messenger = Messenger::new();
    /// struct Counter<T>(T, u32);
    ///
    /// #[handler(manual)]
    /// impl<T> OnHit for Counter<T> {
    ///     fn _on_hit(&mut self, _: &Hit, _: &mut Context) {
    ///         self.1 += 1;
    ///     }
    /// }
    ///
    /// let counter = messenger.register(Counter("hits", 0), ());
    /// messenger.subscribe::<Hit, _>(counter);
    /// assert_eq!(messenger.broadcast(Hit(3)).heard, 1);
    /// ```
    /// ```
    /// assert!(cx.subscribe::<Hit, _>(cx.me::<Orc>()));
    /// ```
    pub fn subscribe<M: DeliverTo<L>, L: 'static>(&mut self, id: Id<L>) -> bool {
        self.edit().editor().subscribe(id.into(), &HandlerSpec::of::<L, M>())
    }

    /// Stops a listener hearing the broadcasts of one message, and says whether anything changed.
    pub fn unsubscribe<M: Message>(&mut self, id: impl Into<ListenerId>) -> bool {
        let changed = self.edit().listening().unsubscribe(id.into(), route_of::<M>());
        self.done(changed)
    }

    /// Overrides the priority of all of a listener's handlers. Higher runs first. Set during a delivery, it counts from
    /// the next message.
    pub fn set_priority(&mut self, id: impl Into<ListenerId>, priority: i32) {
        self.edit().listening().set_priority(id.into(), priority);
        self.done(());
    }

    /// Whether the listener exists and has not been removed.
    #[inline]
    #[must_use]
    pub fn contains(&self, id: impl Into<ListenerId>) -> bool {
        self.kernel.nodes().live(id.into()).is_some()
    }

    /// A listener.
    ///
    /// A handler reaches any but the running one, and can read a removed one until the follow-ups are done.
    #[inline]
    #[must_use]
    pub fn get<L: 'static>(&self, id: Id<L>) -> Option<&L> {
        self.kernel.value(self.kernel.nodes().find(id.into(), Self::GONE)?)
    }

    /// A listener, to change. A handler reaches any but the running one.
    #[inline]
    #[must_use]
    pub fn get_mut<L: 'static>(&mut self, id: Id<L>) -> Option<&mut L> {
        let kernel = self.edit();
        kernel.value_mut(kernel.nodes().live(id.into())?)
    }

    /// The first registered listener of a type, leaving out the running one. It suits a type that has only one.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # let mut messenger = Messenger::new();
    /// struct Score(u32);
    ///
    /// messenger.register(Score(7), ());
    /// assert_eq!(messenger.first::<Score>().map(|score| score.0), Some(7));
    /// ```
    /// ```
    /// // The running listener is `self`, so this finds another.
    /// let health = cx.first::<Orc>().map(|other| other.health);
    /// assert_eq!(health, Some(10));
    /// ```
    #[must_use]
    pub fn first<L: 'static>(&self) -> Option<&L> {
        self.iter().next().map(|(_, listener)| listener)
    }

    /// As [`first`](Self::first), to change.
    #[must_use]
    pub fn first_mut<L: 'static>(&mut self) -> Option<&mut L> {
        self.edit();
        let (id, _) = self.iter::<L>().next()?;
        self.get_mut(id)
    }

    /// Every listener of a type but the running one, in the order of registration.
    pub fn iter<L: 'static>(&self) -> impl Iterator<Item = (Id<L>, &L)> {
        let (kernel, kind) = (&*self.kernel, Kind::of(TypeId::of::<L>()));
        kernel.nodes().of_kind(kind).filter_map(|slot| Some((Id::new(kernel.nodes().id(slot)), kernel.value(slot)?)))
    }

    /// Every listener of a type but the running one, to change, in the order of registration.
    pub fn iter_mut<L: 'static>(&mut self) -> impl Iterator<Item = (Id<L>, &mut L)> {
        self.edit().values_mut(Kind::of(TypeId::of::<L>())).map(|(id, listener)| (Id::new(id), listener))
    }

    /// The ids of every listener of a type, the running one included, in the order of registration.
    #[must_use]
    pub fn ids<L: 'static>(&self) -> Vec<Id<L>> {
        let slots = self.kernel.nodes().of_kind(Kind::of(TypeId::of::<L>()));
        slots.map(|slot| Id::new(self.kernel.nodes().id(slot))).collect()
    }

    /// Ends a listener with all that it owns: listeners, wires, timers and tasks. Says whether it existed.
    ///
    /// One that a handler removes misses the rest of the current message. It still hears that handler's *last words*:
    /// whatever the same call broadcasts or sends, before the removal or after it.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # use std::time::Duration;
    /// # #[derive(Message, Clone)] struct Hit(u32);
    /// # let mut messenger = Messenger::new();
    /// let orc = messenger.group();
    /// let stab = messenger.schedule(Hit(3), Timer::after(Duration::from_secs(1)).owner(orc));
    /// assert!(messenger.remove(orc));
    /// assert!(messenger.timer(stab).is_none());
    /// ```
    /// ```
    /// cx.broadcast(Hit(20));
    /// cx.remove(cx.id());
    /// assert!(!cx.contains(cx.id()));
    /// ```
    #[track_caller]
    pub fn remove(&mut self, id: impl Into<ListenerId>) -> bool {
        let existed = self.edit().remove(id.into().handle());
        self.done(existed)
    }

    /// A value that removes the listener when it is dropped.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # #[derive(Message, Clone)] struct Hit(u32);
    /// # struct Orc { health: u32 }
    /// # #[handler] impl OnHit for Orc { fn _on_hit(&mut self, hit: &Hit, _: &mut Context) { self.health -= hit.0; } }
    /// # let mut messenger = Messenger::new();
    /// let orc = messenger.register(Orc { health: 10 }, All);
    /// let guard = messenger.guard(orc);
    /// drop(guard);
    /// assert_eq!(messenger.broadcast(Hit(3)).heard, 0);
    /// ```
    /// ```
    /// // Kept in a field, it removes the summoned orc when its summoner is dropped.
    /// let summoned = cx.register(Orc { health: 5 }, All);
    /// let leash = cx.guard(summoned);
    /// ```
    pub fn guard(&self, id: impl Into<ListenerId>) -> Guard {
        Guard { id: id.into(), signals: Rc::downgrade(self.kernel.signals()) }
    }

    /// A handle that removes any listener as a guard would, even one that is registered later.
    #[must_use]
    pub fn remover(&self) -> Remover {
        Remover { signals: Rc::downgrade(self.kernel.signals()) }
    }
}
