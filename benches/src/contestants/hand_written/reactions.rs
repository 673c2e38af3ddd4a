//! Handlers that do more than count: they send, read a neighbour, forward, or resume.

use std::cell::Cell;
use std::collections::VecDeque;
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use super::listeners::{Listener, counter};
use crate::workload::{Payload, Round, Size, sending};

trait Sender {
    fn hear(&mut self, payload: &Payload, follow_ups: &mut VecDeque<Payload>);
    fn total(&self) -> u64;
}

struct Relay(u64);

impl Sender for Relay {
    fn hear(&mut self, payload: &Payload, follow_ups: &mut VecDeque<Payload>) {
        self.0 += payload.value;
        if let Some(next) = payload.follow_up() {
            follow_ups.push_back(next);
        }
    }

    fn total(&self) -> u64 {
        self.0
    }
}

pub fn chain(size: Size) -> Round {
    let relays: Vec<Box<dyn Sender>> = vec![Box::new(Relay(0))];
    sending::repeat(
        size.passes(),
        (relays, VecDeque::new()),
        move |(relays, waiting), _| {
            waiting.push_back(Payload::new(size.items));
            while let Some(payload) = waiting.pop_front() {
                relays.iter_mut().for_each(|relay| relay.hear(&payload, waiting));
            }
        },
        |(relays, _)| relays.iter().map(|relay| relay.total()).sum(),
    )
}

/// Takes `&self`, with its total in a `Cell`, so that it can be lent the list that it is in.
trait Reader {
    fn hear(&self, payload: &Payload, everyone: &[Box<dyn Reader>]);
    fn weight(&self) -> u64;
    fn total(&self) -> u64;
}

struct Follower {
    neighbour: usize,
    weight: u64,
    total: Cell<u64>,
}

impl Reader for Follower {
    fn hear(&self, payload: &Payload, everyone: &[Box<dyn Reader>]) {
        let weight = everyone[self.neighbour].weight();
        self.total.set(self.total.get() + payload.value + weight);
    }

    fn weight(&self) -> u64 {
        self.weight
    }

    fn total(&self) -> u64 {
        self.total.get()
    }
}

pub fn neighbours(size: Size) -> Round {
    let follower = |index| -> Box<dyn Reader> {
        let neighbour = (index + 1) % size.items;
        Box::new(Follower { neighbour, weight: index as u64, total: Cell::new(0) })
    };
    sending::repeat(
        size.passes(),
        (0..size.items).map(follower).collect::<Vec<_>>(),
        |everyone, payload| everyone.iter().for_each(|reader| reader.hear(&payload, everyone)),
        |everyone| everyone.iter().map(|reader| reader.total()).sum(),
    )
}

/// The source keeps a list of callbacks, so that it need not know its target.
pub fn wire(size: Size) -> Round {
    type Callback = Box<dyn Fn(&Payload, &mut dyn Listener)>;

    let callbacks: Vec<Callback> = vec![Box::new(|payload, target| {
        let mapped = payload.amplified();
        if mapped.passes() {
            target.hear(&mapped);
        }
    })];
    sending::repeat(
        size.operations,
        (callbacks, counter(0)),
        |(callbacks, target), payload| {
            callbacks.iter().for_each(|callback| callback(&payload, target.as_mut()));
        },
        |(_, target)| target.total(),
    )
}

#[derive(Default)]
struct Mailbox {
    letter: Cell<Option<Payload>>,
    total: Cell<u64>,
}

/// A boxed future, polled by whoever fills its mailbox.
pub fn task(size: Size) -> Round {
    let mailbox = Rc::new(Mailbox::default());
    let own = Rc::clone(&mailbox);
    let task: Pin<Box<dyn Future<Output = ()>>> = Box::pin(async move {
        loop {
            let payload = poll_fn(|_| own.letter.take().map_or(Poll::Pending, Poll::Ready)).await;
            own.total.set(own.total.get() + payload.value);
        }
    });
    sending::repeat(
        size.operations,
        (task, mailbox),
        |(task, mailbox), payload| {
            mailbox.letter.set(Some(payload));
            let _ = task.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        },
        |(_, mailbox)| mailbox.total.get(),
    )
}
