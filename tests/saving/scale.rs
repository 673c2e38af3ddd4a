//! Sizes at which anything worse than linear would not finish.

use messenger::prelude::*;

use crate::cast::*;

const MANY: u32 = 100_000;

fn horde(size: u32) -> (Messenger, Vec<Id<Group>>) {
    let mut messenger = Messenger::new();
    let orcs: Vec<_> = (0..size).map(|_| messenger.group()).collect();
    for (number, &orc) in orcs.iter().enumerate() {
        messenger.set_key(orc, format!("orc-{number}")).unwrap();
    }
    (messenger, orcs)
}

#[test]
fn a_hundred_thousand_timers_replace_as_many() {
    let (mut messenger, orcs) = horde(MANY / 10);
    for (number, &orc) in (0..MANY).zip(orcs.iter().cycle()) {
        let timer = Timer::after(ms(u64::from(number % 977))).owner(orc).key(number.to_string());
        messenger.schedule(Stab(number), timer);
    }
    let snapshot = messenger.save().unwrap();
    messenger.restore(&snapshot).unwrap();
    assert_eq!(messenger.timers(Timers::of(orcs[7])).count(), 10);
    assert_eq!(messenger.cancel(Timers::all()), MANY as usize);
}

#[test]
fn saving_one_object_costs_nothing_for_the_others() {
    let (mut messenger, orcs) = horde(MANY / 5);
    for &orc in &orcs {
        messenger.schedule(Taunt { whom: orc.into(), backer: None }, Timer::after(secs(1)).owner(orc));
    }
    for &orc in &orcs {
        messenger.restore_owned(orc, &messenger.save_owned(orc).unwrap()).unwrap();
    }
    assert_eq!(messenger.cancel(Timers::all()), orcs.len());
}

#[test]
fn a_long_queue_lists_each_missing_path_once() {
    let (mut messenger, orcs) = horde(MANY / 5);
    for &orc in &orcs {
        messenger.enqueue_to(orc, Taunt { whom: orc.into(), backer: None });
    }
    let snapshot = messenger.save().unwrap();
    assert_eq!(Messenger::new().restore(&snapshot).unwrap_err().problems().len(), orcs.len());
}
