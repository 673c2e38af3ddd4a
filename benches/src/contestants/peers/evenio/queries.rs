//! One handler for each type of listener, which runs a query over all of that type.

use evenio::prelude::*;
use seq_macro::seq;

use super::{Counter, Ping, ping, spawn_counter, total};
use crate::workload::sending::{self, OBJECTS_PER_FRAME};
use crate::workload::{Mix, PARTS, Round, Size, Workload, with_kind};

pub fn enter(workload: Workload, size: Size) -> Option<Round> {
    Some(match workload {
        Workload::Broadcast(mix) => broadcast(size, mix),
        Workload::Replace => respawning(size, size.operations, handling(1), |world| spawn_counter(world, 0)),
        Workload::Objects => respawning(size, OBJECTS_PER_FRAME, handling(PARTS), spawn_object),
        Workload::Neighbours => neighbours(size),
        _ => return None,
    })
}

fn hear_all<const KIND: usize>(ping: Receiver<Ping>, counters: Fetcher<&mut Counter<KIND>>) {
    let score = ping.event.0.score::<KIND, 0>();
    for counter in counters {
        counter.0 += score;
    }
}

fn handling(kinds: usize) -> World {
    let mut world = World::new();
    for kind in 0..kinds {
        with_kind!(KIND = kind, below 10 => world.add_handler(hear_all::<KIND>));
    }
    world
}

fn broadcast(size: Size, mix: Mix) -> Round {
    let mut world = handling(mix.distinct());
    for kind in mix.kinds(size.items) {
        spawn_counter(&mut world, kind);
    }
    sending::repeat(size.operations, world, ping, total)
}

fn spawn_object(world: &mut World) -> EntityId {
    let entity = world.spawn();
    seq!(KIND in 0..4 { world.insert(entity, Counter::<KIND>(0)); });
    entity
}

fn respawning(
    size: Size,
    per_frame: usize,
    mut world: World,
    spawn: impl Fn(&mut World) -> EntityId + 'static,
) -> Round {
    let replace = sending::respawner(&mut world, size.items, spawn, World::despawn);
    sending::between_replacements(size, per_frame, world, replace, ping, total)
}

#[derive(Component)]
struct Neighbour(EntityId);

#[derive(Component)]
struct Weight(u64);

fn neighbours(size: Size) -> Round {
    let mut world = World::new();
    let entities: Vec<_> = (0..size.items).map(|_| spawn_counter(&mut world, 0)).collect();
    for (index, &entity) in entities.iter().enumerate() {
        world.insert(entity, Weight(index as u64));
        world.insert(entity, Neighbour(entities[(index + 1) % entities.len()]));
    }
    world.add_handler(
        |ping: Receiver<Ping>, followers: Fetcher<(&mut Counter, &Neighbour)>, weights: Fetcher<&Weight>| {
            for (counter, neighbour) in followers {
                if let Ok(weight) = weights.get(neighbour.0) {
                    counter.0 += ping.event.0.value + weight.0;
                }
            }
        },
    );
    sending::repeat(size.passes(), world, ping, total)
}
