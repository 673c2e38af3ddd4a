//! signals2: a signal for each type of message, and a slot for each listener.

use std::array;

use seq_macro::seq;
use signals2::{Connect1, Emit1, ScopedConnection};

use super::tally::Tally;
use crate::workload::sending::{self, OBJECTS_PER_FRAME};
use crate::workload::{MESSAGE_TYPES, Mix, PARTS, Payload, Round, Size, Workload, with_kind};

type Signal = signals2::Signal<(Payload,)>;

pub fn enter(workload: Workload, size: Size) -> Option<Round> {
    Some(match workload {
        Workload::Broadcast(mix) => broadcast(size, mix),
        Workload::SendTo => send_to(size),
        Workload::Replace => respawning::<1>(size, size.operations),
        Workload::Objects => respawning::<PARTS>(size, OBJECTS_PER_FRAME),
        Workload::Wire => wire(size),
        Workload::ManyTypes => many_types(size),
        _ => return None,
    })
}

/// A slot and its total. Dropping it disconnects the slot.
struct Counter {
    tally: Tally,
    _connection: ScopedConnection,
}

impl Counter {
    fn new(signal: &Signal, kind: usize) -> Self {
        with_kind!(KIND = kind, below 10 => Self::adding(signal, Payload::score::<KIND, 0>))
    }

    fn adding(signal: &Signal, score: impl Fn(Payload) -> u64 + Send + Sync + 'static) -> Self {
        let tally = Tally::default();
        let own = tally.clone();
        let slot = move |payload| own.add(score(payload));
        Self { tally, _connection: signal.connect(slot).scoped() }
    }

    fn total(&self) -> u64 {
        self.tally.total()
    }
}

fn total(counters: &[Counter]) -> u64 {
    counters.iter().map(Counter::total).sum()
}

fn emit<T>((signal, _): &mut (Signal, T), payload: Payload) {
    signal.emit(payload);
}

fn broadcast(size: Size, mix: Mix) -> Round {
    let signal = Signal::new();
    let counters: Vec<_> = mix.kinds(size.items).into_iter().map(|kind| Counter::new(&signal, kind)).collect();
    sending::repeat(size.operations, (signal, counters), emit, |(_, counters)| total(counters))
}

fn send_to(size: Size) -> Round {
    let addressable = |_| {
        let signal = Signal::new();
        let counter = Counter::new(&signal, 0);
        (signal, counter)
    };
    sending::to_random(
        size,
        (0..size.items).map(addressable).collect::<Vec<_>>(),
        (0..size.items).collect(),
        |listeners, index, payload| emit(&mut listeners[index], payload),
        |listeners, index| listeners[index].1.total(),
    )
}

fn respawning<const SLOTS: usize>(size: Size, per_frame: usize) -> Round {
    let spawn = |signal: &Signal| array::from_fn::<_, SLOTS, _>(|kind| Counter::new(signal, kind));
    let signal = Signal::new();
    let objects: Vec<_> = (0..size.items).map(|_| spawn(&signal)).collect();
    sending::between_replacements(
        size,
        per_frame,
        (signal, objects),
        move |(signal, objects), index| objects[index] = spawn(signal),
        emit,
        |(_, objects)| total(objects.as_flattened()),
    )
}

fn wire(size: Size) -> Round {
    let source = Signal::new();
    let target = Counter::adding(&source, |payload| {
        let mapped = payload.amplified();
        if mapped.passes() { mapped.value } else { 0 }
    });
    sending::repeat(size.operations, (source, target), emit, |(_, target)| target.total())
}

fn many_types(size: Size) -> Round {
    // Inlined 200 times, this would make one function that is very slow to optimise.
    #[inline(never)]
    fn signal_of<const TYPE: usize>(count: usize) -> (Signal, Vec<Counter>) {
        let signal = Signal::new();
        let counter = |kind| {
            with_kind!(KIND = kind, below 3 => {
                Counter::adding(&signal, Payload::score::<KIND, TYPE>)
            })
        };
        let counters = (0..count).map(counter).collect();
        (signal, counters)
    }

    sending::repeat(
        size.operations / MESSAGE_TYPES,
        seq!(TYPE in 0..200 { [#(signal_of::<TYPE>(size.items),)*] }),
        |signals, payload| signals.iter_mut().for_each(|signal| emit(signal, payload)),
        |signals| signals.iter().map(|(_, counters)| total(counters)).sum(),
    )
}
