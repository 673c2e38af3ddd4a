//! Ending a listener with an entity.

use std::collections::HashMap;
use std::mem;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use messenger::{ListenerId, Messenger, Remover};

use crate::bond::Bond;

/// Ties a listener to an entity. Despawning the entity ends the listener, with its parts, timers and tasks. So does
/// removing this component, or replacing it with a tie to another listener.
///
/// A tie holds through `rewind`. Through `load_game`, a tie to a keyed listener passes to the loaded one with the same path,
/// and shows its id from the next turn. If the listener ends first, or a load or a rewind leaves none, the entity stays and
/// gets [`TieBroken`].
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

/// Triggered once, in the messenger's next turn, for an entity whose [`Tie`] has come to name nothing.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TieBroken {
    /// The entity, which still has its tie.
    pub entity: Entity,
}

/// A resource that finds the entity of a listener.
#[derive(Resource, Debug, Default)]
pub struct Ties {
    /// By the time that a hook sees a new tie, the entity no longer has the old one.
    bonds: EntityHashMap<Bond>,
    entities: HashMap<ListenerId, Entity>,
}

impl Ties {
    /// The entity to which this listener was last tied.
    #[must_use]
    pub fn entity(&self, listener: impl Into<ListenerId>) -> Option<Entity> {
        self.entities.get(&listener.into()).copied()
    }

    /// The live listener of an entity, even if its tie has yet to catch up with a load.
    pub(crate) fn listener(&self, entity: Entity, messenger: &Messenger) -> Option<ListenerId> {
        let bond = self.bonds.get(&entity)?;
        bond.find(messenger).filter(|&id| self.may_claim(bond, id))
    }

    /// A bond does not pass to a listener that has been given a tie of its own.
    fn may_claim(&self, bond: &Bond, id: ListenerId) -> bool {
        id == bond.listener || !self.entities.contains_key(&id)
    }

    /// Gives the bond that is undone by this.
    fn set(&mut self, entity: Entity, listener: Option<ListenerId>) -> Option<Bond> {
        let untied = match listener {
            Some(listener) => {
                self.entities.insert(listener, entity);
                if self.bonds.get(&entity).is_some_and(|bond| bond.listener == listener) {
                    return None;
                }
                self.bonds.insert(entity, Bond::new(listener))?
            }
            None => self.bonds.remove(&entity)?,
        };
        self.release(untied.listener, entity);
        Some(untied)
    }

    fn release(&mut self, listener: ListenerId, entity: Entity) {
        if self.entity(listener) == Some(entity) {
            self.entities.remove(&listener);
        }
    }

    /// Brings each tie up to date with loads, rewinds and removals. The messenger must be in the world.
    pub(crate) fn review(world: &mut World) {
        let (Some(ties), Some(messenger)) = (world.get_resource::<Self>(), world.get_non_send::<Messenger>()) else {
            return;
        };
        let has_changed = |entity, bond: &Bond| match bond.is_broken {
            true => ties.listener(entity, messenger).is_some(),
            false => !messenger.contains(bond.listener),
        };
        let mut changed: Vec<_> =
            ties.bonds.iter().filter(|&(&entity, bond)| has_changed(entity, bond)).map(|it| *it.0).collect();
        changed.sort_unstable();
        for entity in changed {
            Self::review_one(world, entity);
            world.flush();
        }
    }

    fn review_one(world: &mut World, entity: Entity) {
        let found = world.resource::<Self>().listener(entity, world.non_send());
        let ties = world.resource_mut::<Self>().into_inner();
        // An observer of an earlier one may have despawned it.
        let Some(bond) = ties.bonds.get_mut(&entity) else { return };
        let (was_broken, earlier) = (mem::replace(&mut bond.is_broken, found.is_none()), bond.listener);
        match found {
            Some(listener) if listener != earlier => {
                bond.move_to(listener);
                ties.release(earlier, entity);
                world.entity_mut(entity).insert(Tie::new(listener));
            }
            None if !was_broken => world.trigger(TieBroken { entity }),
            _ => {}
        }
    }
}

/// How the hooks end a listener.
#[derive(Default)]
pub(crate) struct Endings {
    /// For while the messenger is out of the world.
    remover: Option<Remover>,
    /// Present while a handler waits to remove them itself.
    collected: Option<Vec<ListenerId>>,
    /// What has been untied while the messenger is out of the world.
    untied: Vec<Bond>,
}

impl Endings {
    /// Must be called as the messenger is taken out of the world.
    pub(crate) fn follow(world: &mut World, messenger: &Messenger) {
        world.non_send_mut::<Self>().remover = Some(messenger.remover());
    }

    /// Must be called when the messenger is back in the world.
    pub(crate) fn catch_up(world: &mut World) {
        let Some(mut endings) = world.get_non_send_mut::<Self>() else { return };
        let untied = mem::take(&mut endings.untied);
        let mut world = DeferredWorld::from(world);
        for bond in untied {
            // Its known ids were ended then, so one that is alive now has been brought back by a rewind.
            let loaded = bond.successor(world.non_send()).filter(|&id| bond.ids().all(|known| known != id));
            end(&mut world, &bond, loaded);
        }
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
    let untied = ties.set(entity, listener);
    if world.contains_non_send::<Messenger>() {
        if let Some(bond) = untied {
            let found = bond.find(world.non_send());
            end(&mut world, &bond, found);
        }
        return;
    }
    let ties = world.resource::<Ties>();
    let ids: Vec<_> = untied.iter().flat_map(|bond| bond.ids().filter(|&id| ties.may_claim(bond, id))).collect();
    if let Some(mut endings) = world.get_non_send_mut::<Endings>() {
        endings.untied.extend(untied);
        match &mut *endings {
            Endings { collected: Some(collected), .. } => collected.extend(ids),
            Endings { remover: Some(remover), .. } => ids.into_iter().for_each(|id| remover.remove(id)),
            Endings { .. } => {}
        }
    }
}

/// Ends the listener that was found for an undone bond.
fn end(world: &mut DeferredWorld, bond: &Bond, found: Option<ListenerId>) {
    if let Some(listener) = found.filter(|&id| world.get_resource::<Ties>().is_none_or(|ties| ties.may_claim(bond, id)))
    {
        world.non_send_mut::<Messenger>().remove(listener);
    }
}
