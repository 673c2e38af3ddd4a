//! Memory that a crowd has needed is given back, or used again.

use std::time::Duration;

use messenger::prelude::*;

use crate::{HIT, Hit, Target, counting};

const SECOND: Duration = Duration::from_secs(1);

#[derive(Message)]
#[message(coalesce)]
struct Moved;

/// Fills every store, and gives the owner of it all.
fn spike(messenger: &mut Messenger, count: u32) -> Id<Group> {
    let level = messenger.group();
    for n in 0..count {
        let object = messenger.register_in(level, Target::default(), All);
        messenger.set_key(object, n.to_string()).unwrap();
        messenger.set_priority(object, (n % 3) as i32);
        messenger.schedule(HIT, Timer::after(SECOND * (n + 1)).to(object).key("hit"));
        (n % 2 == 0).then(|| messenger.own_clock(object));
        messenger.connect(Wire::on::<Moved>().from(object).map(|_| HIT).to(object));
        messenger.with(object, |_, cx| {
            cx.enqueue_to(object, HIT);
            cx.enqueue(Moved);
            cx.spawn_as("wait", Overlap::Skip, async |task| _ = task.timeout(SECOND, task.next::<Hit>()).await)
        });
    }
    messenger.run(|cx| (0..count).for_each(|_| cx.send_to(messenger::Target::only(level), HIT)));
    level
}

/// What is still held once `end` has dealt with a spike, beyond what a small one leaves.
fn left_by(end: fn(&mut Messenger, Id<Group>)) -> isize {
    let mut messenger = Messenger::new();
    let [small, large] = [10, 5_000].map(|count| {
        let level = spike(&mut messenger, count);
        end(&mut messenger, level);
        counting::held()
    });
    large - small
}

#[test]
fn clear_gives_it_back() {
    let left = left_by(|messenger, _| messenger.clear());
    assert!(left < 2_000, "{left} bytes are left");
}

#[test]
fn shrink_to_fit_gives_back_all_but_how_the_latest_tasks_ended() {
    let left = left_by(|messenger, level| {
        messenger.process();
        messenger.remove(level);
        messenger.shrink_to_fit();
    });
    assert!(left < 4_096 * 16 + 2_000, "{left} bytes are left");
}

#[test]
fn shrinking_changes_nothing_that_is_live() {
    let [kept, shrunk] = [false, true].map(|shrinks| {
        let mut messenger = Messenger::new();
        let level = spike(&mut messenger, 200);
        let objects: Vec<_> = messenger.parts(level).collect();
        objects
            .iter()
            .enumerate()
            .filter(|(n, _)| n % 7 != 0 || *n > 150)
            .for_each(|(_, &it)| _ = messenger.remove(it));
        shrinks.then(|| messenger.shrink_to_fit());
        let newcomer = messenger.register(Target::default(), All);
        assert!(!messenger.contains(objects[199]) && messenger.find("147") == Some(objects[147]));
        messenger.process();
        messenger.advance(SECOND * 100);
        messenger.broadcast(HIT);
        assert_eq!(messenger[newcomer].damage, 1);
        messenger.iter::<Target>().map(|(_, target)| target.damage).collect::<Vec<_>>()
    });
    assert_eq!((kept.len(), kept[0]), (23, 4));
    assert_eq!(kept, shrunk);
}

#[test]
fn a_hundred_thousand_own_clocks_are_freed_with_their_listeners() {
    let mut messenger = Messenger::new();
    let hits = messenger.register(Target::default(), All);
    let mut generation = |count: u32| {
        let crowd: Vec<_> = (0..count).map(|_| messenger.group()).collect();
        for (n, &object) in crowd.iter().enumerate() {
            let clock = messenger.own_clock(object);
            messenger.clock_mut(clock).set_speed(2.0).unwrap();
            (n % 100 == 0).then(|| messenger.schedule(HIT, Timer::after(SECOND * 2).owner(object)));
        }
        // These frames would take minutes if each visited every clock.
        (0..1_000).for_each(|_| messenger.advance(SECOND / 1_000));
        crowd.into_iter().for_each(|object| _ = messenger.remove(object));
        messenger.shrink_to_fit();
        counting::held()
    };
    let (few, many, again) = (generation(100), generation(100_000), generation(100));
    assert!(many - few < 2_000 && again == many, "{few}, {many} and {again} bytes");
    assert_eq!(messenger[hits].damage, 1_002);
}

#[test]
fn own_clocks_and_ended_tasks_grow_nothing_under_churn() {
    let mut messenger = Messenger::new();
    let mut held_after = |rounds| {
        for _ in 0..rounds {
            let object = messenger.group();
            let clock = messenger.own_clock(object);
            messenger.clock_mut(clock).pause_for(SECOND);
            messenger.with(object, |_, cx| cx.spawn(async |task| task.sleep(SECOND).await));
            messenger.advance(SECOND / 2);
            messenger.remove(object);
        }
        counting::held()
    };
    assert_eq!(held_after(5_000), held_after(5_000));
}
