//! The things that a messenger holds by the thousand, for the rows on scaling and memory.

use std::time::Duration;

use messenger::prelude::*;

use super::listeners::{Counter, Ping, addressable, listening, ping};
use super::reactions::{connect, hit};
use crate::workload::Payload;
use crate::workload::timing::{self, FRAME, FRAMES};

/// A way to make, use and end many items of one sort.
pub trait Population: 'static {
    type Handle: Copy;

    /// The size of the user's own value in each item.
    const VALUE_BYTES: usize = 0;

    /// Makes whatever `count` items will hang on, which is neither timed nor weighed.
    fn prepare(messenger: &mut Messenger, count: usize) -> Self;

    fn create(&self, messenger: &mut Messenger, index: usize) -> Self::Handle;

    /// Passes one message through each item, to a [`Counter`].
    fn deliver(&self, messenger: &mut Messenger);

    /// Whether the item was still there to end.
    fn end(messenger: &mut Messenger, item: Self::Handle) -> bool;

    /// A frame that ends no item, so that work put off until then is done.
    fn pass_frame(messenger: &mut Messenger) {
        messenger.advance(Duration::ZERO);
        ping(messenger, one());
    }
}

fn one() -> Payload {
    Payload::new(1)
}

pub struct Listeners;

impl Population for Listeners {
    type Handle = Id<Counter>;

    const VALUE_BYTES: usize = size_of::<Counter>();

    fn prepare(_: &mut Messenger, _: usize) -> Self {
        Self
    }

    fn create(&self, messenger: &mut Messenger, _: usize) -> Id<Counter> {
        listening(messenger)
    }

    fn deliver(&self, messenger: &mut Messenger) {
        ping(messenger, one());
    }

    fn end(messenger: &mut Messenger, listener: Id<Counter>) -> bool {
        messenger.remove(listener)
    }
}

pub struct QueuedMessages;

impl Population for QueuedMessages {
    type Handle = ();

    const VALUE_BYTES: usize = size_of::<Ping>();

    fn prepare(messenger: &mut Messenger, _: usize) -> Self {
        listening(messenger);
        Self
    }

    fn create(&self, messenger: &mut Messenger, _: usize) {
        messenger.enqueue(Ping(one()));
    }

    fn deliver(&self, messenger: &mut Messenger) {
        messenger.process();
    }

    /// Only the oldest can go.
    fn end(messenger: &mut Messenger, (): ()) -> bool {
        messenger.process_within(Budget::messages(1)).delivered == 1
    }
}

/// Each from a source of its own, all on one type of message and to one target.
pub struct Wires {
    sources: Vec<Id<Counter>>,
    target: Id<Counter>,
}

impl Population for Wires {
    type Handle = ListenerId;

    fn prepare(messenger: &mut Messenger, count: usize) -> Self {
        Self { sources: addressable(messenger, count), target: addressable(messenger, 1)[0] }
    }

    fn create(&self, messenger: &mut Messenger, index: usize) -> ListenerId {
        connect(messenger, self.sources[index], self.target)
    }

    fn deliver(&self, messenger: &mut Messenger) {
        self.sources.iter().for_each(|&source| hit(messenger, source, one()));
    }

    fn end(messenger: &mut Messenger, wire: ListenerId) -> bool {
        messenger.remove(wire)
    }
}

/// Each to a target of its own, after a random delay.
pub struct Timers {
    targets: Vec<Id<Counter>>,
    delays: Vec<Duration>,
}

impl Population for Timers {
    type Handle = TimerId;

    const VALUE_BYTES: usize = size_of::<Ping>();

    fn prepare(messenger: &mut Messenger, count: usize) -> Self {
        Self { targets: addressable(messenger, count), delays: timing::delays(count) }
    }

    fn create(&self, messenger: &mut Messenger, index: usize) -> TimerId {
        messenger.schedule(Ping(one()), Timer::after(self.delays[index]).to(self.targets[index]))
    }

    /// In one step: the fixed cost of many frames would weigh more on the smaller population.
    fn deliver(&self, messenger: &mut Messenger) {
        messenger.advance(FRAME * FRAMES);
    }

    fn end(messenger: &mut Messenger, timer: TimerId) -> bool {
        messenger.cancel(timer) == 1
    }
}

#[derive(Message, Clone)]
struct Wake(Payload);

/// Each on a listener of its own, all waiting for one type of message.
pub struct Tasks {
    hosts: Vec<Id<Counter>>,
}

impl Population for Tasks {
    type Handle = TaskId;

    fn prepare(messenger: &mut Messenger, count: usize) -> Self {
        Self { hosts: addressable(messenger, count) }
    }

    fn create(&self, messenger: &mut Messenger, index: usize) -> TaskId {
        let host = self.hosts[index];
        let task = messenger.with(host, |_, cx| {
            cx.spawn(async move |task| {
                let Wake(payload) = task.next::<Wake>().await;
                task.with(host, move |host, _| host.total += payload.value).await;
            })
        });
        task.expect("hosts are never removed")
    }

    /// One at a time, so that a search among the waiting tasks would show.
    fn deliver(&self, messenger: &mut Messenger) {
        for &host in &self.hosts {
            messenger.send_to(host, Wake(one()));
        }
    }

    fn end(messenger: &mut Messenger, task: TaskId) -> bool {
        messenger.abort(task)
    }
}
