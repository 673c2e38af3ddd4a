//! Forwarding through Bevy's events and observers.

use std::marker::PhantomData;
use std::panic::{self, AssertUnwindSafe};

use bevy_ecs::event::{EntityTrigger, GlobalTrigger, PropagateEntityTrigger};
use bevy_ecs::prelude::*;
use bevy_ecs::traversal::Traversal;

use crate::commands::post;
use crate::post::{Address, Line};

/// The triggers of the events that can be forwarded: those that `#[derive(Event)]` and `#[derive(EntityEvent)]` choose.
pub trait ForwardedTrigger<E>: Default {
    /// Whether observers are seeing this event for the first time, and not again as it propagates.
    fn is_first(&self, event: &E) -> bool;
}

impl<E> ForwardedTrigger<E> for GlobalTrigger {
    fn is_first(&self, _: &E) -> bool {
        true
    }
}

impl<E> ForwardedTrigger<E> for EntityTrigger {
    fn is_first(&self, _: &E) -> bool {
        true
    }
}

impl<const AUTO: bool, E: EntityEvent, T: Traversal<E>> ForwardedTrigger<E> for PropagateEntityTrigger<AUTO, E, T> {
    fn is_first(&self, event: &E) -> bool {
        event.event_target() == self.original_event_target
    }
}

/// Present if `E` is forwarded from Bevy.
#[derive(Resource)]
struct Observing<E: Event> {
    /// Set while the plugin itself triggers one. What observers trigger meanwhile is a command, and so comes later.
    is_own: bool,
    event: PhantomData<E>,
}

pub(crate) fn observe<E>(world: &mut World, line: Line)
where
    E: for<'a> Event<Trigger<'a>: ForwardedTrigger<E>> + messenger::Message + Clone,
{
    if !world.contains_resource::<Observing<E>>() {
        world.insert_resource(Observing::<E> { is_own: false, event: PhantomData });
        world.add_observer(move |on: On<E>, observing: Res<Observing<E>>, mut commands: Commands| {
            if !observing.is_own && on.trigger().is_first(on.event()) {
                post(&mut commands, on.event().clone(), Address::Forwarded, line);
            }
        });
    }
}

pub(crate) fn trigger<E: for<'a> Event<Trigger<'a>: Default>>(world: &mut World, event: E) {
    let set_own = |world: &mut World, is_own| {
        if let Some(mut observing) = world.get_resource_mut::<Observing<E>>() {
            observing.is_own = is_own;
        }
    };
    set_own(world, true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| world.trigger(event)));
    set_own(world, false);
    outcome.unwrap_or_else(|panic| panic::resume_unwind(panic));
}
