//! evenio: the events and components that its two entries share.

pub mod handlers;
pub mod queries;

use evenio::prelude::*;
use seq_macro::seq;

use super::tally::Tally;
use crate::workload::{Payload, with_kind};

#[derive(GlobalEvent)]
struct Ping<const TYPE: usize = 0>(Payload);

#[derive(Component)]
struct Counter<const KIND: usize = 0>(u64);

fn spawn_counter(world: &mut World, kind: usize) -> EntityId {
    let entity = world.spawn();
    with_kind!(KIND = kind, below 10 => world.insert(entity, Counter::<KIND>(0)));
    entity
}

fn ping(world: &mut World, payload: Payload) {
    world.send(Ping::<0>(payload));
}

fn total(world: &mut World) -> u64 {
    let total_of = |&entity| {
        let totals = seq!(KIND in 0..10 {
            [#(world.get::<Counter<KIND>>(entity).map_or(0, |counter| counter.0),)*]
        });
        totals.iter().sum::<u64>() + world.get::<Tally>(entity).map_or(0, Tally::total)
    };
    world.archetypes().iter().flat_map(|archetype| archetype.entity_ids()).map(total_of).sum()
}
