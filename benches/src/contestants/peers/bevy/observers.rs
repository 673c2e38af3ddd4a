//! An observer for each listener, which keeps its own total.

use bevy_ecs::prelude::*;
use seq_macro::seq;

use super::{Counter, Ping, Tally, ping, respawning, total};
use crate::workload::sending::{self, OBJECTS_PER_FRAME};
use crate::workload::{Mix, Payload, QUEUED_TYPES, Round, Size, Workload, payloads, with_kind};

pub fn enter(workload: Workload, size: Size) -> Option<Round> {
    Some(match workload {
        Workload::Broadcast(mix) => broadcast(size, mix),
        Workload::SendTo => send_to(size),
        Workload::Queue { listeners } => queue(size, listeners),
        Workload::Replace => {
            respawning(size, size.operations, World::new(), |world| world.spawn(listener::<0, 0>()).id())
        }
        Workload::Objects => respawning(size, OBJECTS_PER_FRAME, World::new(), spawn_object),
        Workload::Chain => chain(size),
        Workload::Wire => wire(size),
        #[cfg(feature = "all-peers")]
        Workload::ManyTypes => many_types(size),
        _ => return None,
    })
}

fn listener<const KIND: usize, const TYPE: usize>() -> impl Bundle {
    observer::<TYPE>(Payload::score::<KIND, TYPE>)
}

fn observer<const TYPE: usize>(score: impl Fn(Payload) -> u64 + Send + Sync + 'static) -> impl Bundle {
    let tally = Tally::default();
    (tally.clone(), Observer::new(move |ping: On<Ping<TYPE>>| tally.add(score(ping.0))))
}

fn spawn_object(world: &mut World) -> Entity {
    let parts = seq!(KIND in 0..4 { children![#(listener::<KIND, 0>(),)*] });
    world.spawn(parts).id()
}

fn broadcast(size: Size, mix: Mix) -> Round {
    let mut world = World::new();
    for kind in mix.kinds(size.items) {
        with_kind!(KIND = kind, below 10 => world.spawn(listener::<KIND, 0>()));
    }
    sending::repeat(size.operations, world, ping, total)
}

#[derive(EntityEvent)]
struct Poke {
    entity: Entity,
    payload: Payload,
}

/// One observer serves every target, which is quicker than one watching each.
fn send_to(size: Size) -> Round {
    let mut world = World::new();
    world.add_observer(|poke: On<Poke>, mut counters: Query<&mut Counter>| {
        if let Ok(mut counter) = counters.get_mut(poke.entity) {
            counter.0 += poke.payload.value;
        }
    });
    let entities = (0..size.items).map(|_| world.spawn(Counter::<0>(0)).id()).collect();
    sending::to_random(
        size,
        world,
        entities,
        |world, entity, payload| world.trigger(Poke { entity, payload }),
        |world, entity| world.get::<Counter>(entity).map_or(0, |counter| counter.0),
    )
}

/// Commands are the queue that keeps its order across types.
fn queue(size: Size, listeners: usize) -> Round {
    let mut world = World::new();
    for kind in 0..listeners {
        with_kind!(KIND = kind, below 4 => {
            seq!(TYPE in 0..8 { world.spawn(listener::<KIND, TYPE>()); });
        });
    }
    let batch = move |world: &mut World, _| {
        let mut commands = world.commands();
        for payload in payloads(size.items / QUEUED_TYPES) {
            seq!(TYPE in 0..8 { commands.trigger(Ping::<TYPE>(payload)); });
        }
        world.flush();
    };
    sending::repeat(size.passes(), world, batch, total)
}

fn spawn_tally(world: &mut World) -> Tally {
    let tally = Tally::default();
    world.spawn(tally.clone());
    tally
}

fn chain(size: Size) -> Round {
    let mut world = World::new();
    let relay = spawn_tally(&mut world);
    world.add_observer(move |ping: On<Ping>, mut commands: Commands| {
        relay.add(ping.0.value);
        if let Some(next) = ping.0.follow_up() {
            commands.trigger(Ping::<0>(next));
        }
    });
    let start = move |world: &mut World, _| {
        ping(world, Payload::new(size.items));
        world.flush();
    };
    sending::repeat(size.passes(), world, start, total)
}

fn wire(size: Size) -> Round {
    let mut world = World::new();
    let target = spawn_tally(&mut world);
    let forward = move |poke: On<Poke>| {
        let mapped = poke.payload.amplified();
        if mapped.passes() {
            target.add(mapped.value);
        }
    };
    let entity = world.spawn_empty().observe(forward).id();
    let hit = move |world: &mut World, payload| world.trigger(Poke { entity, payload });
    sending::repeat(size.operations, world, hit, total)
}

/// A type's listeners share their code, which flatters bevy a little: 600 distinct observers
/// would add minutes to the build.
#[cfg(feature = "all-peers")]
fn many_types(size: Size) -> Round {
    use crate::workload::MESSAGE_TYPES;

    // Inlined 200 times, this would make one function that is very slow to optimise.
    #[inline(never)]
    fn add_listeners<const TYPE: usize>(world: &mut World, count: usize) {
        for kind in 0..count {
            let offset = (kind * MESSAGE_TYPES) as u64;
            world.spawn(observer::<TYPE>(move |payload| payload.score::<0, TYPE>() + offset));
        }
    }

    let mut world = World::new();
    seq!(TYPE in 0..200 { add_listeners::<TYPE>(&mut world, size.items); });
    let trigger_each = |world: &mut World, payload| {
        seq!(TYPE in 0..200 { world.trigger(Ping::<TYPE>(payload)); });
    };
    sending::repeat(size.operations / MESSAGE_TYPES, world, trigger_each, total)
}
