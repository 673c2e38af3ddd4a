//! Listeners with one handler, which adds to a total.

use messenger::prelude::*;

use crate::workload::sending::{self, OBJECTS_PER_FRAME};
use crate::workload::{Mix, PARTS, Payload, Round, Size, with_kind};

#[derive(Message, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), message(save))]
pub struct Ping(pub Payload);

#[derive(Default)]
pub struct Counter<const KIND: usize = 0> {
    pub total: u64,
}

#[handler(for(
    Counter<0>, Counter<1>, Counter<2>, Counter<3>, Counter<4>,
    Counter<5>, Counter<6>, Counter<7>, Counter<8>, Counter<9>,
))]
impl<const KIND: usize> OnPing for Counter<KIND> {
    fn _on_ping(&mut self, message: &Ping, _: &mut Context) {
        self.total += message.0.score::<KIND, 0>();
    }
}

/// Registers a counter that hears broadcasts.
pub fn listening(messenger: &mut Messenger) -> Id<Counter> {
    messenger.register(Counter::default(), All)
}

/// Registers counters that hear only what is sent to them.
pub fn addressable(messenger: &mut Messenger, count: usize) -> Vec<Id<Counter>> {
    (0..count).map(|_| messenger.register(Counter::default(), ())).collect()
}

pub fn ping(messenger: &mut Messenger, payload: Payload) {
    messenger.broadcast(Ping(payload));
}

pub fn total(messenger: &mut Messenger) -> u64 {
    let total_of = |kind| -> u64 {
        with_kind!(KIND = kind, below 10 => {
            messenger.iter::<Counter<KIND>>().map(|(_, counter)| counter.total).sum()
        })
    };
    (0..10).map(total_of).sum()
}

pub fn broadcast(size: Size, mix: Mix) -> Round {
    let mut messenger = Messenger::new();
    for kind in mix.kinds(size.items) {
        with_kind!(KIND = kind, below 10 => {
            messenger.register(Counter::<KIND>::default(), All);
        });
    }
    sending::repeat(size.operations, messenger, ping, total)
}

#[derive(Message)]
#[message(by_type)]
struct Tick(Payload);

struct Ticker<const KIND: usize>(u64);

#[handler(for(Ticker<0>, Ticker<1>, Ticker<2>, Ticker<3>, Ticker<4>))]
impl<const KIND: usize> OnTick for Ticker<KIND> {
    fn _on_tick(&mut self, message: &Tick, _: &mut Context) {
        self.0 += message.0.score::<KIND, 0>();
    }
}

pub fn by_type(size: Size, mix: Mix) -> Round {
    let mut messenger = Messenger::new();
    for kind in mix.kinds(size.items) {
        with_kind!(KIND = kind, below 5 => _ = messenger.register(Ticker::<KIND>(0), All));
    }
    let tick = |messenger: &mut Messenger, payload| _ = messenger.broadcast(Tick(payload));
    sending::repeat(size.operations, messenger, tick, |messenger| {
        let total_of = |kind| -> u64 {
            with_kind!(KIND = kind, below 5 => messenger.iter::<Ticker<KIND>>().map(|(_, ticker)| ticker.0).sum())
        };
        (0..5).map(total_of).sum()
    })
}

pub fn send_to(size: Size) -> Round {
    let mut messenger = Messenger::new();
    let counters = addressable(&mut messenger, size.items);
    sending::to_random(
        size,
        messenger,
        counters,
        |messenger, counter, payload| {
            messenger.send_to(counter, Ping(payload));
        },
        |messenger, counter| messenger[counter].total,
    )
}

pub fn replace(size: Size) -> Round {
    respawning(size, size.operations, listening)
}

pub fn objects(size: Size) -> Round {
    respawning(size, OBJECTS_PER_FRAME, spawn_object)
}

fn spawn_object(messenger: &mut Messenger) -> Id<Group> {
    let object = messenger.group();
    for kind in 0..PARTS {
        with_kind!(KIND = kind, below 4 => {
            messenger.register_in(object, Counter::<KIND>::default(), All);
        });
    }
    object
}

fn respawning<L: 'static>(size: Size, per_frame: usize, spawn: impl Fn(&mut Messenger) -> Id<L> + 'static) -> Round {
    let mut messenger = Messenger::new();
    let replace = sending::respawner(&mut messenger, size.items, spawn, |messenger, id| messenger.remove(id));
    sending::between_replacements(size, per_frame, messenger, replace, ping, total)
}
