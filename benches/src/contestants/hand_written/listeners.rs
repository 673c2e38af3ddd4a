//! Listeners as a `Vec<Box<dyn Trait>>`.

use std::array;
use std::hint::black_box;

use seq_macro::seq;

use crate::workload::sending::{self, OBJECTS_PER_FRAME};
use crate::workload::{MESSAGE_TYPES, Mix, PARTS, Payload, Round, Size, with_kind};

pub trait Listener {
    fn hear(&mut self, payload: &Payload);
    fn total(&self) -> u64;
}

type Listeners = Vec<Box<dyn Listener>>;

struct Counter<const KIND: usize, const TYPE: usize>(u64);

impl<const KIND: usize, const TYPE: usize> Listener for Counter<KIND, TYPE> {
    fn hear(&mut self, payload: &Payload) {
        self.0 += payload.score::<KIND, TYPE>();
    }

    fn total(&self) -> u64 {
        self.0
    }
}

pub fn counter(kind: usize) -> Box<dyn Listener> {
    black_box(with_kind!(KIND = kind, below 10 => Box::new(Counter::<KIND, 0>(0))))
}

fn counters(mix: Mix, count: usize) -> Listeners {
    mix.kinds(count).into_iter().map(counter).collect()
}

fn tell_all(listeners: &mut [Box<dyn Listener>], payload: Payload) {
    for listener in listeners {
        listener.hear(&payload);
    }
}

fn total(listeners: &[Box<dyn Listener>]) -> u64 {
    listeners.iter().map(|listener| listener.total()).sum()
}

pub fn broadcast(size: Size, mix: Mix) -> Round {
    sending::repeat(
        size.operations,
        counters(mix, size.items),
        |listeners, payload| tell_all(listeners, payload),
        |listeners| total(listeners),
    )
}

pub fn send_to(size: Size) -> Round {
    sending::to_random(
        size,
        counters(Mix::InTurn(1), size.items),
        (0..size.items).collect(),
        |listeners, index, payload| listeners[index].hear(&payload),
        |listeners, index| listeners[index].total(),
    )
}

/// The newcomer takes the old one's place, so neither the order nor stale indices are looked after.
pub fn replace(size: Size) -> Round {
    sending::between_replacements(
        size,
        size.operations,
        counters(Mix::InTurn(1), size.items),
        |listeners, index| listeners[index] = counter(0),
        |listeners, payload| tell_all(listeners, payload),
        |listeners| total(listeners),
    )
}

pub fn objects(size: Size) -> Round {
    let spawn = || array::from_fn::<_, PARTS, _>(counter);
    sending::between_replacements(
        size,
        OBJECTS_PER_FRAME,
        (0..size.items).map(|_| spawn()).collect::<Vec<_>>(),
        move |objects, index| objects[index] = spawn(),
        |objects, payload| tell_all(objects.as_flattened_mut(), payload),
        |objects| total(objects.as_flattened()),
    )
}

pub fn many_types(size: Size) -> Round {
    // Inlined 200 times, this would make one function that is very slow to optimise.
    #[inline(never)]
    fn listeners_of<const TYPE: usize>(count: usize) -> Listeners {
        let counter =
            |kind| -> Box<dyn Listener> { with_kind!(KIND = kind, below 3 => Box::new(Counter::<KIND, TYPE>(0))) };
        (0..count).map(counter).collect()
    }

    sending::repeat(
        size.operations / MESSAGE_TYPES,
        seq!(TYPE in 0..200 { [#(listeners_of::<TYPE>(size.items),)*] }),
        // Each type is sent from a call site of its own, as in a game.
        |lists, payload| {
            seq!(TYPE in 0..200 { tell_all(&mut lists[TYPE], payload); });
        },
        |lists| lists.iter().map(|listeners| total(listeners)).sum(),
    )
}
