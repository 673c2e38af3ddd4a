//! Choosing the message types that cross between the messenger and Bevy.

use std::panic::Location;

use bevy_app::App;
use bevy_ecs::event::Event;
use bevy_ecs::message::Message as BevyMessage;
use messenger::Message;

use crate::link::Link;
use crate::triggers::{self, ForwardedTrigger};
use crate::writers::{self, Writers};

/// Forwarding a type that is both the messenger's message and Bevy's message or event.
///
/// Bevy hears as the last listener does: each broadcast that nobody has stopped, as the handlers left it. A forwarded
/// message never goes back to the side that it came from. Making a call twice changes nothing.
pub trait MessengerAppExt {
    /// Forwards broadcasts of `M` to Bevy's readers and to its observers.
    fn forward_to_bevy<M>(&mut self) -> &mut Self
    where
        M: Message + Clone + BevyMessage + for<'a> Event<Trigger<'a>: Default>,
    {
        self.forward_to_readers::<M>().forward_to_observers::<M>()
    }

    /// Queues a broadcast for each `M` that Bevy writes or triggers.
    #[track_caller]
    fn forward_from_bevy<M>(&mut self) -> &mut Self
    where
        M: Message + Clone + BevyMessage + for<'a> Event<Trigger<'a>: ForwardedTrigger<M>>,
    {
        self.forward_from_writers::<M>().forward_from_triggers::<M>()
    }

    /// Forwards broadcasts of `M` to each `MessageReader<M>`. It calls `add_message` for you.
    fn forward_to_readers<M: Message + Clone + BevyMessage>(&mut self) -> &mut Self;

    /// Triggers each broadcast of `M` for Bevy's observers.
    fn forward_to_observers<M: Message + Clone + for<'a> Event<Trigger<'a>: Default>>(&mut self) -> &mut Self;

    /// Queues a broadcast for each message of a `MessageWriter<M>`. It calls `add_message` for you.
    fn forward_from_writers<M: Message + Clone + BevyMessage>(&mut self) -> &mut Self;

    /// Queues a broadcast for each `M` that is triggered: one, however far it propagates.
    fn forward_from_triggers<M>(&mut self) -> &mut Self
    where
        M: Message + Clone + for<'a> Event<Trigger<'a>: ForwardedTrigger<M>>;
}

impl MessengerAppExt for App {
    fn forward_to_readers<M: Message + Clone + BevyMessage>(&mut self) -> &mut Self {
        let link = Link::init(self.add_message::<M>().world_mut());
        link.gate().add_route(writers::write::<M>);
        link.settle(self.world_mut());
        self
    }

    fn forward_to_observers<M: Message + Clone + for<'a> Event<Trigger<'a>: Default>>(&mut self) -> &mut Self {
        let link = Link::init(self.world_mut());
        link.gate().add_route(triggers::trigger::<M>);
        link.settle(self.world_mut());
        self
    }

    #[track_caller]
    fn forward_from_writers<M: Message + Clone + BevyMessage>(&mut self) -> &mut Self {
        Writers::add::<M>(self.add_message::<M>().world_mut(), Location::caller());
        self
    }

    #[track_caller]
    fn forward_from_triggers<M>(&mut self) -> &mut Self
    where
        M: Message + Clone + for<'a> Event<Trigger<'a>: ForwardedTrigger<M>>,
    {
        triggers::observe::<M>(self.world_mut(), Location::caller());
        self
    }
}
