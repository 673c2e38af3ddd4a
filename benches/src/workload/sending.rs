//! The loops that send messages. Each takes a contestant's state and the calls that act on it.
//!
//! The state passes through `black_box`, so that the compiler cannot see which listeners it holds
//! and turn indirect calls into direct ones.

use std::hint::black_box;

use super::{Payload, Round, Size, payloads, random};

/// How many objects a frame of [`Workload::Objects`](super::Workload::Objects) replaces.
pub const OBJECTS_PER_FRAME: usize = 100;

/// Calls `send` with each of `count` payloads.
pub fn repeat<S: 'static>(
    count: usize,
    mut state: S,
    send: impl Fn(&mut S, Payload) + 'static,
    total: fn(&mut S) -> u64,
) -> Round {
    Box::new(move |watch| {
        let state = black_box(&mut state);
        watch.time(|| payloads(count).for_each(|payload| send(state, payload)));
        total(state)
    })
}

/// Sends each payload to a random one of `listeners`.
pub fn to_random<S: 'static, H: Copy + 'static>(
    size: Size,
    mut state: S,
    listeners: Vec<H>,
    send_to: impl Fn(&mut S, H, Payload) + 'static,
    total_of: fn(&S, H) -> u64,
) -> Round {
    let mut random = random();
    let targets: Vec<H> = (0..size.operations).map(|_| listeners[random.usize(..listeners.len())]).collect();
    Box::new(move |watch| {
        let state = black_box(&mut state);
        watch.time(|| {
            for (&target, payload) in targets.iter().zip(payloads(targets.len())) {
                send_to(state, target, payload);
            }
        });
        // Weighted by position, so that a message to the wrong listener shows.
        let totals = listeners.iter().map(|&listener| total_of(state, listener));
        totals.zip(1..).map(|(total, weight)| total.wrapping_mul(weight)).fold(0, u64::wrapping_add)
    })
}

/// Replaces random ones of `size.items` things, with a broadcast after every `per_frame`.
///
/// The broadcast is timed too, so that work put off until the next message is paid for.
pub fn between_replacements<S: 'static>(
    size: Size,
    per_frame: usize,
    mut state: S,
    mut replace: impl FnMut(&mut S, usize) + 'static,
    broadcast: impl Fn(&mut S, Payload) + 'static,
    total: fn(&mut S) -> u64,
) -> Round {
    let mut random = random();
    Box::new(move |watch| {
        let victims: Vec<_> = (0..size.operations).map(|_| random.usize(..size.items)).collect();
        let state = black_box(&mut state);
        watch.time(|| {
            for frame in victims.chunks(per_frame) {
                frame.iter().for_each(|&victim| replace(state, victim));
                broadcast(state, Payload::new(1));
            }
        });
        total(state)
    })
}

/// Spawns `count` things, and gives the `replace` call for a contestant that names them by handle.
pub fn respawner<S, H: Copy, Spawn: Fn(&mut S) -> H, Remove: Fn(&mut S, H) -> R, R>(
    state: &mut S,
    count: usize,
    spawn: Spawn,
    remove: Remove,
) -> impl FnMut(&mut S, usize) + use<S, H, Spawn, Remove, R> {
    let mut handles: Vec<_> = (0..count).map(|_| spawn(state)).collect();
    move |state, index| {
        remove(state, handles[index]);
        handles[index] = spawn(state);
    }
}
