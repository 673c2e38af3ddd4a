//! Changing a listener a little in each frame.

use std::time::Duration;

use crate::common::*;

/// A listener that collects the fractions of its own tween.
fn tweening(duration: Duration) -> (Messenger, Id<Vec<f32>>) {
    let mut messenger = Messenger::new();
    let door = messenger.register(Vec::new(), ());
    messenger.with(door, |_, cx| {
        cx.spawn(async move |task| {
            task.tween(door, duration, |seen, t| seen.push(t)).await;
            task.run(|cx| note(format!("done at {:?}", cx.now()))).await;
        })
    });
    (messenger, door)
}

#[test]
fn it_is_called_once_a_frame_and_ends_on_time() {
    for (frame, expected) in [(2, &[0.25, 0.5, 0.75, 1.0][..]), (3, &[0.375, 0.75, 1.0]), (50, &[1.0])] {
        let (mut messenger, door) = tweening(ms(8));
        (0..6).for_each(|_| messenger.advance(ms(frame)));
        assert_eq!(messenger[door], expected);
        assert_log(["done at 8ms"]);
        assert_eq!(messenger.next_due(), None);
    }
}

#[test]
fn it_never_goes_back_and_only_its_last_call_is_given_1() {
    let mut dice = Dice(7);
    for _ in 0..50 {
        let duration = ns(2 + dice.below(1_000_000_000));
        let (mut messenger, door) = tweening(duration);
        let last_but_one = duration - ns(1);
        while now(&messenger) < last_but_one {
            messenger.advance(ns(dice.below(200_000_000)).min(last_but_one - now(&messenger)));
        }
        messenger.advance(ms(1));
        let (last, earlier) = messenger[door].split_last().unwrap();
        assert!(*last == 1.0 && earlier.is_sorted() && earlier.iter().all(|t| (0.0..1.0).contains(t)), "{earlier:?}");
    }
}

#[test]
fn one_of_no_length_is_called_once() {
    let (mut messenger, door) = tweening(ms(0));
    (0..2).for_each(|_| messenger.advance(ms(1)));
    assert_eq!(messenger[door], [1.0]);
}

#[test]
fn it_follows_its_listeners_clock_even_to_another() {
    let (mut messenger, door) = tweening(ms(8));
    messenger.advance(ms(2));
    let slow = messenger.add_clock("slow");
    messenger.clock_mut(slow).set_speed(0.5).unwrap();
    messenger.set_clock(door, slow);
    let own = messenger.own_clock(door);
    messenger.clock_mut(own).pause_for(ms(3));
    (0..4).for_each(|_| messenger.advance(ms(4)));
    messenger.pause(Timers::of(door));
    messenger.advance(ms(4));
    messenger.resume(Timers::of(door));
    messenger.advance(ms(4));
    assert_eq!(messenger[door], [0.25, 0.375, 0.625, 0.875, 1.0]);
}

#[test]
fn a_task_goes_on_after_its_time_if_the_listener_that_it_changes_has_gone() {
    let mut messenger = Messenger::new();
    let door = messenger.register((), ());
    messenger.run(|cx| {
        cx.spawn(async move |task| {
            task.tween(door, ms(4), |(), t| note(t.to_string())).await;
            note("done");
        })
    });
    messenger.advance(ms(1));
    messenger.remove(door);
    messenger.advance(ms(2));
    assert_log(["0.25"]);
    messenger.advance(ms(1));
    assert_log(["done"]);
}
