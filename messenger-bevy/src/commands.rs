//! Sending from systems and observers.

use std::fmt;
use std::panic::Location;

use bevy_ecs::prelude::{Commands, Entity, EntityCommands, World};
use bevy_ecs::system::SystemParam;
use messenger::{Categories, Message, Messenger, Target};

use crate::link::{Job, Link};
use crate::post::{Address, Line, Post};
use crate::tie::Tie;

pub(crate) fn post<M: Message + Send>(commands: &mut Commands, message: M, address: Address, line: Line) {
    commands.queue(move |world: &mut World| Link::submit(world, Job::Send(Post::new(message, address, line))));
}

/// Sending through `Commands`, from any system or observer, even while a handler is running.
///
/// These take effect in order with the other commands.
pub trait MessengerCommandsExt {
    /// Queues a broadcast.
    fn enqueue<M: Message + Send>(&mut self, message: M);

    /// Queues a message for one listener and its parts.
    fn enqueue_to<M: Message + Send>(&mut self, target: impl Into<Target>, message: M);

    /// Calls `work` with the messenger and the world, as soon as the messenger is not in use.
    fn with_messenger(&mut self, work: impl FnOnce(&mut Messenger, &mut World) + Send + 'static);
}

impl MessengerCommandsExt for Commands<'_, '_> {
    #[track_caller]
    fn enqueue<M: Message + Send>(&mut self, message: M) {
        post(self, message, Address::Everyone, Location::caller());
    }

    #[track_caller]
    fn enqueue_to<M: Message + Send>(&mut self, target: impl Into<Target>, message: M) {
        post(self, message, Address::Listener(target.into()), Location::caller());
    }

    fn with_messenger(&mut self, work: impl FnOnce(&mut Messenger, &mut World) + Send + 'static) {
        self.queue(|world: &mut World| Link::submit(world, Job::Run(Box::new(work))));
    }
}

/// Giving an entity a listener, and sending to that.
pub trait MessengerEntityCommandsExt {
    /// Registers a listener, and gives the entity a [`Tie`] to it in place of any that it had. If the entity is gone by
    /// then, the listener is dropped.
    ///
    /// The command panics if the listener has no handler in one of the categories.
    fn register<L: Send + 'static>(&mut self, listener: L, categories: impl Categories + Send + 'static) -> &mut Self;

    /// Queues a message for the entity's listener and its parts. If it has none, the message is unheard.
    fn enqueue<M: Message + Send>(&mut self, message: M) -> &mut Self;
}

impl MessengerEntityCommandsExt for EntityCommands<'_> {
    #[track_caller]
    fn register<L: Send + 'static>(&mut self, listener: L, categories: impl Categories + Send + 'static) -> &mut Self {
        let (entity, line) = (self.id(), Location::caller());
        self.commands().with_messenger(move |messenger, world| {
            if let Ok(mut entity) = world.get_entity_mut(entity) {
                match messenger.try_register(listener, categories) {
                    Ok(id) => entity.insert(Tie::new(id)),
                    Err(mistake) => panic!("the `register` at {line} failed: {mistake}"),
                };
            }
        });
        self
    }

    #[track_caller]
    fn enqueue<M: Message + Send>(&mut self, message: M) -> &mut Self {
        let address = Address::Entity(self.id());
        post(&mut self.commands(), message, address, Location::caller());
        self
    }
}

/// A system parameter that queues messages. Systems that have it still run in parallel.
///
/// It is a command buffer of its own, so a system that also sends through its `Commands` has the two applied one after the
/// other, in the order of its parameters.
#[derive(SystemParam)]
pub struct Outbox<'w, 's> {
    commands: Commands<'w, 's>,
}

impl Outbox<'_, '_> {
    /// Queues a broadcast.
    #[track_caller]
    pub fn enqueue<M: Message + Send>(&mut self, message: M) {
        self.commands.enqueue(message);
    }

    /// Queues a message for one listener and its parts.
    #[track_caller]
    pub fn enqueue_to<M: Message + Send>(&mut self, target: impl Into<Target>, message: M) {
        self.commands.enqueue_to(target, message);
    }

    /// Queues a message for an entity's listener and its parts. If it has none, or is gone, the message is unheard.
    #[track_caller]
    pub fn enqueue_to_entity<M: Message + Send>(&mut self, entity: Entity, message: M) {
        post(&mut self.commands, message, Address::Entity(entity), Location::caller());
    }
}

impl fmt::Debug for Outbox<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outbox").finish_non_exhaustive()
    }
}
