//! One observer for each type of listener, which runs a query over all of that type.

use bevy_ecs::prelude::*;
use seq_macro::seq;

use super::{Counter, Ping, ping, respawning, total};
use crate::workload::sending::{self, OBJECTS_PER_FRAME};
use crate::workload::{Mix, PARTS, Round, Size, Workload, with_kind};

pub fn enter(workload: Workload, size: Size) -> Option<Round> {
    Some(match workload {
        Workload::Broadcast(mix) => broadcast(size, mix),
        Workload::Replace => respawning(size, size.operations, observing(1), |world| world.spawn(Counter::<0>(0)).id()),
        Workload::Objects => respawning(size, OBJECTS_PER_FRAME, observing(PARTS), spawn_object),
        Workload::Neighbours => neighbours(size),
        _ => return None,
    })
}

fn hear_all<const KIND: usize>(ping: On<Ping>, mut counters: Query<&mut Counter<KIND>>) {
    let score = ping.0.score::<KIND, 0>();
    counters.iter_mut().for_each(|mut counter| counter.0 += score);
}

fn observing(kinds: usize) -> World {
    let mut world = World::new();
    for kind in 0..kinds {
        with_kind!(KIND = kind, below 10 => world.add_observer(hear_all::<KIND>));
    }
    world
}

fn spawn_object(world: &mut World) -> Entity {
    world.spawn(seq!(KIND in 0..4 { (#(Counter::<KIND>(0),)*) })).id()
}

fn broadcast(size: Size, mix: Mix) -> Round {
    let mut world = observing(mix.distinct());
    for kind in mix.kinds(size.items) {
        with_kind!(KIND = kind, below 10 => world.spawn(Counter::<KIND>(0)));
    }
    sending::repeat(size.operations, world, ping, total)
}

#[derive(Component)]
struct Neighbour(Entity);

#[derive(Component)]
struct Weight(u64);

fn neighbours(size: Size) -> Round {
    let mut world = World::new();
    let entities: Vec<_> =
        (0..size.items as u64).map(|weight| world.spawn((Counter::<0>(0), Weight(weight))).id()).collect();
    for (index, &entity) in entities.iter().enumerate() {
        world.entity_mut(entity).insert(Neighbour(entities[(index + 1) % entities.len()]));
    }
    world.add_observer(|ping: On<Ping>, mut followers: Query<(&mut Counter, &Neighbour)>, weights: Query<&Weight>| {
        followers.iter_mut().for_each(|(mut counter, neighbour)| {
            if let Ok(weight) = weights.get(neighbour.0) {
                counter.0 += ping.0.value + weight.0;
            }
        });
    });
    sending::repeat(size.passes(), world, ping, total)
}
