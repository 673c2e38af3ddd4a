//! Game objects and scenes: owners, parts and paths.

use super::listeners::or_panic;
use super::on_messenger_and_context;
use crate::category::{Categories, CategorySet};
use crate::error::{KeyError, OwnerError};
use crate::id::{Id, ListenerId};
use crate::raw::Flags;

/// A listener with no handlers, which only owns others: a game object or a scene.
#[derive(Debug)]
#[non_exhaustive]
pub struct Group;

on_messenger_and_context! {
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
    pub fn group(&mut self) -> Id<Group> {
        self.register(Group, ())
    }

    /// Registers a listener as a part of `owner`. If that has been removed, the part has already ended.
    ///
    /// # Panics
    ///
    /// If it has no handler in one of the categories.
    #[track_caller]
    pub fn register_in<L: 'static>(
        &mut self,
        owner: impl Into<ListenerId>,
        listener: L,
        categories: impl Categories,
    ) -> Id<L> {
        or_panic(self.state.register(Some(owner.into()), listener, CategorySet::of(categories)))
    }

    /// Makes a listener a part of `owner`. Its path, its default clock and whether it is enabled follow.
    ///
    /// # Errors
    ///
    /// If either has been removed, the listener would own itself, or two paths would clash.
    pub fn set_owner(&mut self, id: impl Into<ListenerId>, owner: impl Into<ListenerId>) -> Result<(), OwnerError> {
        let result = self.state.set_owner(id.into(), owner.into());
        self.done(result)
    }

    /// A listener's owner. A handler can ask this of a removed one until the follow-ups are done.
    #[must_use]
    pub fn owner(&self, id: impl Into<ListenerId>) -> Option<ListenerId> {
        let arena = &self.state.arena;
        let owner = self.state.owners.head(arena.find(id.into(), Self::GONE)?)?;
        Some(arena.id(owner))
    }

    /// The first registered among the direct parts of `owner` that are of type `L`.
    #[must_use]
    pub fn part<L: 'static>(&self, owner: impl Into<ListenerId>) -> Option<Id<L>> {
        let (arena, parts) = (&self.state.arena, self.state.owners.members.iter(self.state.alive(owner.into())?));
        parts.filter(|&part| arena.holds::<L>(part)).map(|part| Id::new(arena.id(part))).min()
    }

    /// Switches a listener on or off. Off, it and all that it owns hear nothing; their timers and sleeps go on.
    pub fn set_enabled(&mut self, id: impl Into<ListenerId>, enabled: bool) {
        if let Some(slot) = self.state.alive(id.into()) {
            self.state.set_enabled(slot, enabled);
        }
        self.done(());
    }

    /// Whether the listener exists, and neither it nor any owner of it is switched off.
    #[must_use]
    pub fn is_enabled(&self, id: impl Into<ListenerId>) -> bool {
        self.state.arena.find(id.into(), Flags::DEAD | Flags::ASLEEP).is_some()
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
    ///
    /// # Errors
    ///
    /// If the listener has been removed, the key is empty, `.` or `..` or holds a `/`, or its path is in use.
    pub fn set_key(&mut self, id: impl Into<ListenerId>, key: impl AsRef<str>) -> Result<(), KeyError> {
        self.state.set_key(id.into(), key.as_ref())
    }

    /// The keys of a listener's keyed owners and its own, joined by `/`. Without its own key it has no path.
    #[must_use]
    pub fn path(&self, id: impl Into<ListenerId>) -> Option<String> {
        self.state.path(self.state.alive(id.into())?)
    }

    /// The listener with this path.
    #[must_use]
    pub fn find(&self, path: &str) -> Option<ListenerId> {
        self.state.find_path(None, path).map(|slot| self.state.arena.id(slot))
    }
}
