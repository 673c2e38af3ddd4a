//! A message on its way from Bevy to the messenger's queue.

use std::panic::Location;

use bevy_ecs::prelude::{Entity, World};
use messenger::{Context, ListenerId, Message, Messenger, Target};

use crate::tie::{Tie, Ties};

pub(crate) type Line = &'static Location<'static>;

#[derive(Clone, Copy)]
pub(crate) enum Address {
    Everyone,
    /// To everyone but Bevy, which has forwarded it.
    Forwarded,
    Listener(Target),
    Entity(Entity),
}

/// The two ways to reach the queue.
pub(crate) enum Queue<'a, 'c> {
    Idle(&'a mut Messenger),
    InHandler(&'a mut Context<'c>),
}

type Relay = dyn FnOnce(Queue<'_, '_>, Option<ListenerId>, Option<Target>);

pub(crate) struct Post {
    address: Address,
    relay: Box<Relay>,
}

impl Post {
    pub(crate) fn new<M: Message>(message: M, address: Address, line: Line) -> Self {
        let relay: Box<Relay> = Box::new(move |queue, sender, target| match queue {
            Queue::Idle(messenger) => messenger.relay(message, sender, target, line),
            Queue::InHandler(cx) => cx.relay(message, sender, target, line),
        });
        Self { address, relay }
    }

    /// Looks up the addressee, and gives the call that queues the message.
    pub(crate) fn addressed(self, world: &World, gate: ListenerId) -> impl FnOnce(Queue<'_, '_>) + use<> {
        let (sender, target) = match self.address {
            Address::Everyone => (None, None),
            Address::Forwarded => (Some(gate), None),
            Address::Listener(target) => (None, Some(target)),
            // The gate hears nothing, so a message for an entity with no listener is unheard, as for one that is gone.
            Address::Entity(entity) => (None, Some(listener_of(world, entity).unwrap_or(gate).into())),
        };
        move |queue| (self.relay)(queue, sender, target)
    }
}

fn listener_of(world: &World, entity: Entity) -> Option<ListenerId> {
    let tie = world.get::<Tie>(entity)?;
    let found = world.get_non_send().and_then(|messenger| world.get_resource::<Ties>()?.listener(entity, messenger));
    Some(found.unwrap_or(tie.id()))
}
