//! Handlers that do more than count: they send, read a neighbour, forward, or resume.

use std::cell::Cell;
use std::rc::Rc;

use messenger::prelude::*;

use super::listeners::{self, Counter, OnPing, Ping, addressable, ping};
use crate::workload::{Payload, Round, Size, sending};

struct Relay(u64);

#[handler]
impl OnPing for Relay {
    fn _on_ping(&mut self, message: &Ping, cx: &mut Context) {
        self.0 += message.0.value;
        if let Some(next) = message.0.follow_up() {
            cx.broadcast(Ping(next));
        }
    }
}

pub fn chain(size: Size) -> Round {
    let mut messenger = Messenger::new();
    messenger.register(Relay(0), All);
    sending::repeat(
        size.passes(),
        messenger,
        move |messenger, _| ping(messenger, Payload::new(size.items)),
        |messenger| messenger.iter::<Relay>().map(|(_, relay)| relay.0).sum(),
    )
}

struct Follower {
    neighbour: Option<Id<Follower>>,
    weight: u64,
    total: u64,
}

#[handler]
impl OnPing for Follower {
    fn _on_ping(&mut self, message: &Ping, cx: &mut Context) {
        if let Some(neighbour) = self.neighbour.and_then(|id| cx.get(id)) {
            self.total += message.0.value + neighbour.weight;
        }
    }
}

pub fn neighbours(size: Size) -> Round {
    let mut messenger = Messenger::new();
    let ids: Vec<_> = (0..size.items as u64)
        .map(|weight| messenger.register(Follower { neighbour: None, weight, total: 0 }, All))
        .collect();
    for (index, &id) in ids.iter().enumerate() {
        messenger[id].neighbour = Some(ids[(index + 1) % ids.len()]);
    }
    sending::repeat(size.passes(), messenger, ping, |messenger| {
        messenger.iter::<Follower>().map(|(_, follower)| follower.total).sum()
    })
}

#[derive(Message)]
struct Hit(Payload);

pub fn connect(messenger: &mut Messenger, source: Id<Counter>, target: Id<Counter>) -> ListenerId {
    messenger.connect(
        Wire::on::<Hit>().from(source).map(|hit| Ping(hit.0.amplified())).filter(|ping| ping.0.passes()).to(target),
    )
}

pub fn hit(messenger: &mut Messenger, source: Id<Counter>, payload: Payload) {
    messenger.with(source, |_, cx| cx.broadcast(Hit(payload)));
}

pub fn wire(size: Size) -> Round {
    let mut messenger = Messenger::new();
    let ends = addressable(&mut messenger, 2);
    let (source, target) = (ends[0], ends[1]);
    connect(&mut messenger, source, target);
    sending::repeat(
        size.operations,
        messenger,
        move |messenger, payload| hit(messenger, source, payload),
        listeners::total,
    )
}

pub fn task(size: Size) -> Round {
    let mut messenger = Messenger::new();
    let total = Rc::new(Cell::new(0));
    let own = Rc::clone(&total);
    let host = messenger.group();
    messenger.with(host, |_, cx| {
        cx.spawn(async move |task| {
            loop {
                let Ping(payload) = task.next::<Ping>().await;
                own.set(own.get() + payload.value);
            }
        })
    });
    sending::repeat(
        size.operations,
        (messenger, total),
        |(messenger, _), payload| ping(messenger, payload),
        |(_, total)| total.get(),
    )
}
