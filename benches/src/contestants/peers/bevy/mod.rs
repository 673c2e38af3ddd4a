//! bevy_ecs: the events and components that its three entries share.

pub mod messages;
pub mod observers;
pub mod queries;

use bevy_ecs::prelude::*;

use super::tally::Tally;
use crate::workload::{Payload, Round, Size, sending, with_kind};

#[derive(Event)]
struct Ping<const TYPE: usize = 0>(Payload);

#[derive(Component)]
struct Counter<const KIND: usize = 0>(u64);

fn ping(world: &mut World, payload: Payload) {
    world.trigger(Ping::<0>(payload));
}

fn total(world: &mut World) -> u64 {
    let total_of = |kind| -> u64 {
        with_kind!(KIND = kind, below 10 => {
            world.query::<&Counter<KIND>>().iter(world).map(|counter| counter.0).sum()
        })
    };
    let counted: u64 = (0..10).map(total_of).sum();
    counted + world.query::<&Tally>().iter(world).map(Tally::total).sum::<u64>()
}

fn respawning(size: Size, per_frame: usize, mut world: World, spawn: impl Fn(&mut World) -> Entity + 'static) -> Round {
    let replace = sending::respawner(&mut world, size.items, spawn, World::despawn);
    sending::between_replacements(size, per_frame, world, replace, ping, total)
}
