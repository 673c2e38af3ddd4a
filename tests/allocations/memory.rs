//! What the messenger holds for each listener, message and timer, beyond the user's own value.

use std::time::Duration;

use messenger::prelude::*;

use crate::{HIT, Hit, Target, counting};

/// Vectors grow in steps, so one size could be a lucky one.
const COUNTS: [u64; 4] = [10_000, 11_111, 16_385, 40_000];

fn scattered(n: u64) -> u64 {
    n.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32
}

#[track_caller]
fn assert_overhead_at_most<T>(bytes: isize, mut add: impl FnMut(&mut Messenger, u64)) {
    for count in COUNTS {
        let mut messenger = Messenger::new();
        add(&mut messenger, 0);
        let before = counting::held();
        (1..=count).for_each(|n| add(&mut messenger, n));
        let each = (counting::held() - before) / count as isize - size_of::<T>() as isize;
        assert!((1..=bytes).contains(&each), "{each} bytes each, with {count}");
    }
}

#[test]
fn a_listener_takes_96_bytes_at_most() {
    assert_overhead_at_most::<Target>(96, |messenger, _| _ = messenger.register(Target::default(), All));
}

#[test]
fn a_listener_with_an_owner_takes_96_bytes_at_most() {
    let mut scene = None;
    assert_overhead_at_most::<Target>(96, |messenger, n| {
        scene = scene.filter(|_| n > 0).or_else(|| Some(messenger.group()));
        messenger.register_in(scene.unwrap(), Target::default(), All);
    });
}

#[test]
fn a_queued_message_takes_32_bytes_at_most() {
    assert_overhead_at_most::<Hit>(32, |messenger, _| messenger.enqueue(HIT));
}

#[test]
fn a_timer_takes_128_bytes_at_most() {
    for delay in [scattered, |n| n + 1, |n| 1_000_000 - n] {
        assert_overhead_at_most::<Hit>(128, |messenger, n| {
            messenger.schedule(HIT, Timer::after(Duration::from_nanos(delay(n))));
        });
    }
}

#[test]
fn churn_grows_nothing_even_if_nothing_is_ever_delivered() {
    let mut messenger = Messenger::new();
    let spawn = |messenger: &mut Messenger, n: u64| {
        let object = messenger.group();
        let part = messenger.register_in(object, Target::default(), All);
        messenger.set_key(object, format!("{n:08}")).unwrap();
        messenger.set_priority(part, (n % 3) as i32);
        messenger.connect(Wire::on::<Hit>().from(object).to(part));
        messenger.schedule(HIT, Timer::after(Duration::from_nanos(scattered(n))).to(part).key("hit"));
        messenger.with(part, |_, cx| cx.spawn_as("wait", Overlap::Skip, async |task| task.sleep(Duration::MAX).await));
        object
    };
    let mut objects: Vec<_> = (0..200).map(|n| spawn(&mut messenger, n)).collect();
    let mut churn = |range: std::ops::Range<u64>| {
        for n in range {
            let object = &mut objects[scattered(n) as usize % 200];
            assert!(messenger.remove(*object));
            *object = spawn(&mut messenger, n);
        }
        counting::held()
    };
    // A hash table may double once under churn, before it settles.
    let (warm, later) = (churn(200..10_000), churn(10_000..30_000));
    assert!(later <= warm, "{warm} bytes became {later}");
}

#[test]
fn nothing_is_left_of_a_probe_or_of_those_whom_a_queued_message_named() {
    let mut messenger = Messenger::new();
    let mut held_after = |rounds| {
        for _ in 0..rounds {
            let (sender, target) = (messenger.group(), messenger.group());
            drop(messenger.probe::<Hit>());
            messenger.with(sender, |_, cx| cx.enqueue_to(target, HIT));
            messenger.process();
            messenger.remove(sender);
            messenger.remove(target);
        }
        counting::held()
    };
    assert_eq!(held_after(200), held_after(2_000));
}

#[test]
fn nothing_is_left_of_those_who_have_had_a_sticky_message() {
    #[derive(Message)]
    #[message(sticky)]
    struct Dusk;
    struct Owl;
    #[handler]
    impl OnDusk for Owl {
        fn _on_dusk(&mut self, _: &Dusk, _: &mut Context) {}
    }

    let mut messenger = Messenger::new();
    messenger.broadcast(Dusk);
    let mut held_after = |rounds| {
        for _ in 0..rounds {
            let owl = messenger.register(Owl, All);
            messenger.process();
            messenger.unlisten(owl, All);
            messenger.remove(owl);
        }
        counting::held()
    };
    assert_eq!(held_after(1_000), held_after(2_000));
}
