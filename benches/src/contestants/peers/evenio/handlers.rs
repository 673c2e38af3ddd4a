//! A handler for each listener, which keeps its own total.

use std::array;

use evenio::handler::HandlerId;
use evenio::prelude::*;
use seq_macro::seq;

use super::{Counter, Ping, Tally, ping, spawn_counter, total};
use crate::workload::sending::{self, OBJECTS_PER_FRAME};
use crate::workload::{Mix, PARTS, Payload, QUEUED_TYPES, Round, Size, Workload, payloads, with_kind};

pub fn enter(workload: Workload, size: Size) -> Option<Round> {
    Some(match workload {
        Workload::Broadcast(mix) => broadcast(size, mix),
        Workload::SendTo => send_to(size),
        Workload::Queue { listeners } => queue(size, listeners),
        Workload::Replace => respawning::<1>(size, size.operations),
        Workload::Objects => respawning::<PARTS>(size, OBJECTS_PER_FRAME),
        Workload::Chain => chain(size),
        Workload::Wire => wire(size),
        #[cfg(feature = "all-peers")]
        Workload::ManyTypes => many_types(size),
        _ => return None,
    })
}

fn spawn_tally(world: &mut World) -> (EntityId, Tally) {
    let (entity, tally) = (world.spawn(), Tally::default());
    world.insert(entity, tally.clone());
    (entity, tally)
}

fn add_handler<const TYPE: usize>(
    world: &mut World,
    score: impl Fn(Payload) -> u64 + 'static,
) -> (EntityId, HandlerId) {
    let (entity, tally) = spawn_tally(world);
    let hear = move |ping: Receiver<Ping<TYPE>>| tally.add(score(ping.event.0));
    // Otherwise evenio keeps only one handler of each Rust type.
    (entity, world.add_handler(hear.no_type_id()))
}

fn add_listener(world: &mut World, kind: usize) -> (EntityId, HandlerId) {
    with_kind!(KIND = kind, below 10 => add_handler::<0>(world, Payload::score::<KIND, 0>))
}

fn broadcast(size: Size, mix: Mix) -> Round {
    let mut world = World::new();
    for kind in mix.kinds(size.items) {
        add_listener(&mut world, kind);
    }
    sending::repeat(size.operations, world, ping, total)
}

fn respawning<const LISTENERS: usize>(size: Size, per_frame: usize) -> Round {
    let spawn = |world: &mut World| array::from_fn(|kind| add_listener(world, kind));
    let remove = |world: &mut World, listeners: [_; LISTENERS]| {
        for (entity, handler) in listeners {
            world.remove_handler(handler);
            world.despawn(entity);
        }
    };
    let mut world = World::new();
    let replace = sending::respawner(&mut world, size.items, spawn, remove);
    sending::between_replacements(size, per_frame, world, replace, ping, total)
}

#[derive(TargetedEvent)]
struct Poke(Payload);

fn send_to(size: Size) -> Round {
    let mut world = World::new();
    world.add_handler(|poke: Receiver<Poke, &mut Counter>| poke.query.0 += poke.event.0.value);
    let entities = (0..size.items).map(|_| spawn_counter(&mut world, 0)).collect();
    sending::to_random(
        size,
        world,
        entities,
        |world, entity, payload| world.send_to(entity, Poke(payload)),
        |world, entity| world.get::<Counter>(entity).map_or(0, |counter| counter.0),
    )
}

#[derive(GlobalEvent)]
struct Frame;

type QueuedPings = seq!(TYPE in 0..8 { (#(Ping<TYPE>,)*) });

/// evenio queues what a handler sends, and drains it when that handler returns.
fn queue(size: Size, listeners: usize) -> Round {
    let mut world = World::new();
    for kind in 0..listeners {
        with_kind!(KIND = kind, below 4 => {
            seq!(TYPE in 0..8 {
                add_handler::<TYPE>(&mut world, Payload::score::<KIND, TYPE>);
            });
        });
    }
    world.add_handler(move |_: Receiver<Frame>, mut sender: Sender<QueuedPings>| {
        for payload in payloads(size.items / QUEUED_TYPES) {
            seq!(TYPE in 0..8 { sender.send(Ping::<TYPE>(payload)); });
        }
    });
    sending::repeat(size.passes(), world, |world, _| world.send(Frame), total)
}

fn chain(size: Size) -> Round {
    let mut world = World::new();
    let (_, relay) = spawn_tally(&mut world);
    world.add_handler(move |ping: Receiver<Ping>, mut sender: Sender<Ping>| {
        relay.add(ping.event.0.value);
        if let Some(next) = ping.event.0.follow_up() {
            sender.send(Ping::<0>(next));
        }
    });
    let start = move |world: &mut World, _| ping(world, Payload::new(size.items));
    sending::repeat(size.passes(), world, start, total)
}

#[derive(Component)]
struct WiredTo(EntityId);

fn wire(size: Size) -> Round {
    let mut world = World::new();
    let target = spawn_counter(&mut world, 0);
    let source = world.spawn();
    world.insert(source, WiredTo(target));
    world.add_handler(|poke: Receiver<Poke, &WiredTo>, mut counters: Fetcher<&mut Counter>| {
        let mapped = poke.event.0.amplified();
        if mapped.passes()
            && let Ok(counter) = counters.get_mut(poke.query.0)
        {
            counter.0 += mapped.value;
        }
    });
    let hit = move |world: &mut World, payload| world.send_to(source, Poke(payload));
    sending::repeat(size.operations, world, hit, total)
}

/// A type's listeners share their code, as bevy's do, to keep the build short.
#[cfg(feature = "all-peers")]
fn many_types(size: Size) -> Round {
    use crate::workload::MESSAGE_TYPES;

    // Inlined 200 times, this would make one function that is very slow to optimise.
    #[inline(never)]
    fn add_listeners<const TYPE: usize>(world: &mut World, count: usize) {
        for kind in 0..count {
            let offset = (kind * MESSAGE_TYPES) as u64;
            add_handler::<TYPE>(world, move |payload| payload.score::<0, TYPE>() + offset);
        }
    }

    let mut world = World::new();
    seq!(TYPE in 0..200 { add_listeners::<TYPE>(&mut world, size.items); });
    let send_each = |world: &mut World, payload| {
        seq!(TYPE in 0..200 { world.send(Ping::<TYPE>(payload)); });
    };
    sending::repeat(size.operations / MESSAGE_TYPES, world, send_each, total)
}
