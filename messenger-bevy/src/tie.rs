//! Ending a listener with an entity.

use std::collections::HashMap;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use messenger::{ListenerId, Messenger, Remover};

/// Ties a listener to an entity. Despawning the entity ends the listener, with its parts, timers and tasks. So does
/// removing this component, or replacing it with a tie to another listener.
///
/// If the listener ends first, the entity stays, and its tie names nothing. That is also so after `load_game`, which gives
/// saved listeners new ids: insert new ties then. A tie holds through `rewind`.
#[derive(Component, Debug, PartialEq, Eq)]
#[component(immutable, on_insert = tie, on_remove = untie)]
pub struct Tie(ListenerId);

impl Tie {
    /// A tie to this listener.
    pub fn new(listener: impl Into<ListenerId>) -> Self {
        Self(listener.into())
    }

    /// The listener. [`typed`](ListenerId::typed) gives it its type.
    #[must_use]
    pub fn id(&self) -> ListenerId {
        self.0
    }
}

/// A resource that finds the entity of a listener.
#[derive(Resource, Debug, Default)]
pub struct Ties {
    /// By the time that a hook sees a new tie, the entity no longer has the old one.
    listeners: EntityHashMap<ListenerId>,
    entities: HashMap<ListenerId, Entity>,
}

impl Ties {
    /// The entity to which this listener was last tied.
    #[must_use]
    pub fn entity(&self, listener: impl Into<ListenerId>) -> Option<Entity> {
        self.entities.get(&listener.into()).copied()
    }

    /// Gives the listener that has lost its tie by this.
    fn set(&mut self, entity: Entity, listener: Option<ListenerId>) -> Option<ListenerId> {
        let earlier = match listener {
            Some(listener) => {
                self.entities.insert(listener, entity);
                self.listeners.insert(entity, listener)
            }
            None => self.listeners.remove(&entity),
        };
        let untied = earlier.filter(|&earlier| Some(earlier) != listener)?;
        if self.entity(untied) == Some(entity) {
            self.entities.remove(&untied);
        }
        Some(untied)
    }
}

/// How the hooks end a listener.
#[derive(Default)]
pub(crate) struct Endings {
    /// For while the messenger is out of the world.
    remover: Option<Remover>,
    /// Present while a handler waits to remove them itself.
    collected: Option<Vec<ListenerId>>,
}

impl Endings {
    /// Must be called as the messenger is taken out of the world.
    pub(crate) fn follow(world: &mut World, messenger: &Messenger) {
        world.non_send_mut::<Self>().remover = Some(messenger.remover());
    }

    /// Leaves it to the caller to end the listeners that lose their ties from now until [`take`](Self::take).
    pub(crate) fn collect(world: &mut World) {
        world.non_send_mut::<Self>().collected = Some(Vec::new());
    }

    pub(crate) fn take(world: &mut World) -> Vec<ListenerId> {
        world.non_send_mut::<Self>().collected.take().unwrap_or_default()
    }
}

fn tie(world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let listener = world.get::<Tie>(entity).map(Tie::id);
    retie(world, entity, listener);
}

fn untie(world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    retie(world, entity, None);
}

fn retie(mut world: DeferredWorld, entity: Entity, listener: Option<ListenerId>) {
    let Some(mut ties) = world.get_resource_mut::<Ties>() else {
        // The resource goes first when a whole world is cleared.
        return assert!(listener.is_none(), "a `Tie` needs `MessengerPlugin`: add that to the app first");
    };
    let Some(untied) = ties.set(entity, listener) else { return };
    if let Some(mut messenger) = world.get_non_send_mut::<Messenger>() {
        messenger.remove(untied);
    } else if let Some(mut endings) = world.get_non_send_mut::<Endings>() {
        match &mut *endings {
            Endings { collected: Some(collected), .. } => collected.push(untied),
            Endings { remover, .. } => remover.iter().for_each(|remover| remover.remove(untied)),
        }
    }
}
