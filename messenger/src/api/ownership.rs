//! Game objects and scenes: owners, parts and paths.

use std::any::TypeId;

use super::on_messenger_and_context;
use crate::kernel::Flags;
use crate::kernel::handler::DeclaredListener;
use crate::model::category::{Categories, CategorySet};
use crate::model::error::{KeyError, OwnerError};
use crate::model::id::{Id, ListenerId};
use crate::model::index::Kind;

/// A listener with no handlers, which only owns others: a game object or a scene.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Group;

inventory::submit!(DeclaredListener::group::<Group>());

on_messenger_and_context! {
    "Owners, parts and keys"

    /// Makes an empty game object or scene.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # struct Sword;
    /// # let mut messenger = Messenger::new();
    /// let orc = messenger.group();
    /// let sword = messenger.register_in(orc, Sword, ());
    /// messenger.remove(orc);
    /// assert!(!messenger.contains(sword));
    /// ```
    /// ```
    /// let wave = cx.group();
    /// for _ in 0..3 {
    ///     cx.register_in(wave, Orc { health: 5 }, All);
    /// }
    /// cx.send_to(wave, Hit(1));
    /// ```
    #[track_caller]
    pub fn group(&mut self) -> Id<Group> {
        self.register(Group, ())
    }

    /// Makes an empty owner for things that only show the game, such as a HUD. It is never saved, nor is anything that
    /// it owns, and it stays as it is through a load or a rewind.
    pub fn transient_group(&mut self) -> Id<Group> {
        self.edit().register(None, Group, CategorySet::of(()), true)
    }

    /// Registers a listener as a part of `owner`. If that has been removed, the part has already ended.
    ///
    /// # Panics
    ///
    /// If it has no handler in one of the categories, or if it is saved and `owner` is transient.
    #[track_caller]
    pub fn register_in<L: 'static>(
        &mut self,
        owner: impl Into<ListenerId>,
        listener: L,
        categories: impl Categories,
    ) -> Id<L> {
        self.edit().register(Some(owner.into()), listener, CategorySet::of(categories), false)
    }

    /// Makes a listener a part of `owner`. Its path, its default clock and whether it is enabled follow.
    ///
    /// # Errors
    ///
    /// If either has been removed, the listener would own itself, two paths would clash, or something saved would
    /// come under something transient.
    pub fn set_owner(&mut self, id: impl Into<ListenerId>, owner: impl Into<ListenerId>) -> Result<(), OwnerError> {
        let result = self.edit().editor().set_owner(id.into(), owner.into());
        self.done(result)
    }

    /// A listener's owner. A handler can ask this of a removed one until the follow-ups are done.
    #[must_use]
    pub fn owner(&self, id: impl Into<ListenerId>) -> Option<ListenerId> {
        let nodes = self.kernel.nodes();
        Some(nodes.id(nodes.owner(nodes.find(id.into(), Self::GONE)?)?))
    }

    /// The nearest of a listener's owners that is of type `L`.
    #[must_use]
    pub fn owner_as<L: 'static>(&self, id: impl Into<ListenerId>) -> Option<Id<L>> {
        let (nodes, kind) = (self.kernel.nodes(), Kind::of(TypeId::of::<L>()));
        let mut owners = nodes.lineage(nodes.find(id.into(), Self::GONE)?).skip(1);
        owners.find(|&owner| nodes.kind(owner) == kind).map(|owner| Id::new(nodes.id(owner)))
    }

    /// A listener's direct parts, oldest first. Wires, taps and tasks are not among them.
    pub fn parts<I: Into<ListenerId>>(&self, owner: I) -> impl Iterator<Item = ListenerId> + use<I> {
        let owner = self.kernel.nodes().find(owner.into(), Self::GONE);
        owner.map(|owner| self.kernel.world().parts(owner)).unwrap_or_default().into_iter()
    }

    /// The first registered among the direct parts of `owner` that are of type `L`.
    #[must_use]
    pub fn part<L: 'static>(&self, owner: impl Into<ListenerId>) -> Option<Id<L>> {
        let owner = self.kernel.nodes().find(owner.into(), Self::GONE)?;
        self.kernel.world().part_of_kind(owner, Kind::of(TypeId::of::<L>())).map(Id::new)
    }

    /// Switches a listener on or off. Off, it and all that it owns hear nothing; their timers and sleeps go on.
    pub fn set_enabled(&mut self, id: impl Into<ListenerId>, enabled: bool) {
        let kernel = self.edit();
        if let Some(slot) = kernel.nodes().live(id.into()) {
            kernel.editor().set_enabled(slot, enabled);
        }
        self.done(());
    }

    /// Whether the listener exists, and neither it nor any owner of it is switched off.
    #[must_use]
    pub fn is_enabled(&self, id: impl Into<ListenerId>) -> bool {
        self.kernel.nodes().find(id.into(), Flags::ENDED | Flags::DISABLED).is_some()
    }

    /// Gives a listener a permanent name, by which saves and wiring files know it. A second call renames it.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # struct Sword;
    /// # let mut messenger = Messenger::new();
    /// let orc = messenger.group();
    /// let sword = messenger.register_in(orc, Sword, ());
    /// messenger.set_key(orc, "orc-17")?;
    /// messenger.set_key(sword, "sword")?;
    /// assert_eq!(messenger.find("orc-17/sword"), Some(sword.into()));
    /// # Ok::<(), messenger::KeyError>(())
    /// ```
    /// ```
    /// cx.set_key(target, "chief").unwrap();
    /// assert_eq!(cx.find("chief"), Some(target.into()));
    /// ```
    ///
    /// # Errors
    ///
    /// If the listener has been removed, the key is empty, `.` or `..` or holds a `/`, or its path is in use.
    pub fn set_key(&mut self, id: impl Into<ListenerId>, key: impl AsRef<str>) -> Result<(), KeyError> {
        self.edit().editor().set_key(id.into(), key.as_ref())
    }

    /// The keys of a listener's keyed owners and its own, joined by `/`. Without its own key it has no path.
    #[must_use]
    pub fn path(&self, id: impl Into<ListenerId>) -> Option<String> {
        self.kernel.world().path(self.kernel.nodes().live(id.into())?)
    }

    /// The listener with this path.
    #[must_use]
    pub fn find(&self, path: &str) -> Option<ListenerId> {
        self.kernel.paths().find(None, path).map(|slot| self.kernel.nodes().id(slot))
    }
}
