//! Once its buffers have grown, sending allocates nothing.

use std::time::Duration;

use messenger::prelude::*;

use crate::{HIT, Hit, Target, counting};

const FRAME: Duration = Duration::from_millis(16);

#[track_caller]
fn assert_allocates_nothing(
    prepare: impl FnOnce(&mut Messenger, Id<Target>),
    mut frame: impl FnMut(&mut Messenger, Id<Target>),
) {
    let mut messenger = Messenger::new();
    let target = messenger.register(Target::default(), All);
    prepare(&mut messenger, target);
    (0..100).for_each(|_| frame(&mut messenger, target));
    let (calls, damage) = (counting::calls(), messenger[target].damage);
    (0..100).for_each(|_| frame(&mut messenger, target));
    assert_eq!(counting::calls() - calls, 0);
    assert!(messenger[target].damage >= damage + 100, "every frame was heard");
}

#[test]
fn the_allocator_counts() {
    let calls = counting::calls();
    drop(std::hint::black_box(Box::new(1)));
    assert_eq!(counting::calls(), calls + 1);
}

#[test]
fn a_broadcast() {
    assert_allocates_nothing(|_, _| {}, |messenger, _| _ = messenger.broadcast(HIT));
}

#[test]
fn a_direct_message() {
    assert_allocates_nothing(|_, _| {}, |messenger, target| _ = messenger.send_to(target, HIT));
}

#[test]
fn a_direct_message_to_an_object_with_parts() {
    assert_allocates_nothing(
        |messenger, target| (0..4).for_each(|_| _ = messenger.register_in(target, Target::default(), ())),
        |messenger, target| _ = messenger.send_to(target, HIT),
    );
}

#[test]
fn the_queue() {
    assert_allocates_nothing(
        |_, _| {},
        |messenger, target| {
            (0..50).for_each(|_| messenger.enqueue(HIT));
            messenger.with(target, |_, cx| cx.enqueue_to(target, HIT));
            messenger.process_within(Budget::messages(20));
            messenger.process();
        },
    );
}

#[test]
fn follow_ups() {
    assert_allocates_nothing(|_, _| {}, |messenger, _| _ = messenger.broadcast(Hit { bounces: 50, ..HIT }));
}

#[test]
fn a_repeating_timer() {
    assert_allocates_nothing(
        |messenger, _| _ = messenger.schedule(HIT, Timer::every(FRAME / 3)),
        |messenger, _| messenger.advance(FRAME),
    );
}

#[test]
fn thousands_of_repeating_timers() {
    let period = |n: u32| FRAME + FRAME * (n % 7) + Duration::from_micros(n.into());
    assert_allocates_nothing(
        |messenger, _| (0..3_000).for_each(|n| _ = messenger.schedule(HIT, Timer::every(period(n)))),
        |messenger, _| messenger.advance(FRAME),
    );
}

#[test]
fn a_burst_of_timers_that_all_fire() {
    assert_allocates_nothing(
        |_, _| {},
        |messenger, _| {
            (1..=600).for_each(|n| _ = messenger.schedule(HIT, Timer::after(Duration::from_micros(n))));
            messenger.advance(FRAME);
        },
    );
}

#[test]
fn lent_state() {
    assert_allocates_nothing(|_, _| {}, |messenger, _| _ = messenger.lend(&mut 1_u8).lend(&mut 2_u16).broadcast(HIT));
}

#[test]
fn sticky_and_coalescing_messages_through_wires() {
    #[derive(Message)]
    #[message(sticky, coalesce)]
    struct Heat(u64);

    assert_allocates_nothing(
        |messenger, target| {
            let burn = Wire::on::<Heat>().from(target).filter(|heat| heat.0 > 0);
            messenger.connect(burn.map(|heat| Hit { damage: heat.0, bounces: 0 }).to(target));
        },
        |messenger, target| {
            messenger.with(target, |_, cx| (0..3).for_each(|heat| cx.enqueue(Heat(heat))));
            messenger.process();
        },
    );
}
