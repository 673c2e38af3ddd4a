//! Saved wires whose owner, source or target has ended.

use messenger::prelude::*;

use crate::fight::{Camp, Died, FRAME, Minimap, Orc, Score, mourn};

#[wire(save)]
fn report(minimap: Id<Minimap>) -> SavedWire {
    SavedWire::on::<Score>().call(minimap, |minimap, _, _| minimap.heard.push("reported".to_owned()))
}

/// An orc that owns a wire from itself, and has queued what that hears.
fn dying() -> (Messenger, Id<Orc>) {
    let mut messenger = Messenger::new();
    let (camp, orc) =
        (messenger.register(Camp::default(), ()), messenger.register(Orc { health: 1, poison: None }, ()));
    messenger.connect(mourn(orc, camp, 1));
    messenger.with(orc, |_, cx| cx.enqueue(Died(orc)));
    (messenger, orc)
}

fn mourned(mut messenger: Messenger) -> usize {
    messenger.process();
    messenger.first::<Camp>().unwrap().log.len()
}

#[test]
fn one_whose_owner_was_disabled_when_it_ended_stays_silent() {
    let (mut messenger, orc) = dying();
    messenger.set_enabled(orc, false);
    messenger.remove(orc);
    let (fork, mut loaded) = (messenger.fork().unwrap(), Messenger::new());
    loaded.load_game(&messenger.save_game().unwrap()).unwrap();
    assert_eq!([messenger, fork, loaded].map(mourned), [0; 3]);
}

#[test]
fn one_that_outlived_its_owner_hears_though_that_was_disabled_in_another_future() {
    let (mut messenger, orc) = dying();
    let alive = messenger.checkpoint().unwrap();
    messenger.remove(orc);
    let dead = messenger.checkpoint().unwrap();
    messenger.rewind(&alive).unwrap();
    messenger.set_enabled(orc, false);
    messenger.rewind(&dead).unwrap();
    assert_eq!(mourned(messenger), 1);
}

#[test]
fn one_ends_with_a_transient_target_that_a_rewind_takes_away() {
    let mut messenger = Messenger::new();
    let minimap = messenger.register(Minimap::default(), ());
    let wire = messenger.connect(report(minimap));
    let checkpoint = messenger.checkpoint().unwrap();
    let camp = messenger.register(Camp::default(), ());
    messenger.set_owner(minimap, camp).unwrap();
    messenger.rewind(&checkpoint).unwrap();
    assert_eq!([messenger.contains(minimap), messenger.contains(wire)], [false; 2]);
    let other = messenger.register(Minimap::default(), ());
    messenger.broadcast(Score(1));
    assert_eq!(messenger[other].heard, [""; 0]);
    assert_eq!(messenger.checksum(), messenger.fork().unwrap().checksum());
}

#[test]
fn one_outlives_an_owner_whose_guard_has_just_been_dropped() {
    let (messenger, orc) = dying();
    drop(messenger.guard(orc));
    let (fork, mut loaded) = (messenger.fork().unwrap(), Messenger::new());
    loaded.load_game(&messenger.save_game().unwrap()).unwrap();
    assert_eq!([messenger, fork, loaded].map(mourned), [1; 3]);
}

#[test]
fn a_closure_that_would_outlive_such_an_owner_must_be_declared() {
    let (mut messenger, orc) = dying();
    messenger.connect(Wire::on::<Died>().from(orc).run(|_, _| {}));
    drop(messenger.guard(orc));
    assert!(matches!(messenger.save_game(), Err(messenger::SaveError::Undeclared(_))));
    messenger.process();
    messenger.save_game().unwrap();
}

#[wire(save)]
fn time_of_death(orc: Id<Orc>, camp: Id<Camp>) -> SavedWire {
    SavedWire::on::<Died>().from(orc).run(move |_, cx| {
        let now = cx.now();
        cx[camp].log.push(format!("{now:?}"));
    })
}

#[test]
fn one_that_outlives_its_owner_keeps_the_clock_that_it_had() {
    let mut messenger = Messenger::new();
    let camp = messenger.register(Camp::default(), ());
    let orc = messenger.register_in(camp, Orc { health: 1, poison: None }, ());
    messenger.advance(FRAME);
    let late = messenger.add_clock("late");
    messenger.set_clock(orc, late);
    messenger.connect(time_of_death(orc, camp));
    messenger.with(orc, |_, cx| cx.enqueue(Died(orc)));
    let (alive, mut rewound) = (messenger.checkpoint().unwrap(), messenger.fork().unwrap());
    messenger.remove(orc);

    // In another future, the orc has died on another clock.
    rewound.rewind(&alive).unwrap();
    rewound.set_clock(orc, ClockId::MAIN);
    rewound.remove(orc);
    rewound.rewind(&messenger.checkpoint().unwrap()).unwrap();
    for mut messenger in [rewound, messenger.fork().unwrap(), messenger] {
        messenger.process();
        assert_eq!(messenger[camp].log, ["0ns"]);
    }
}

/// This file has the one kind of entry that the other fixtures lack: the clock of an owner that has ended. Never edit it.
#[test]
fn such_a_one_loads_from_format_1_with_its_clock() {
    let mut messenger = Messenger::new();
    messenger.load_game(&serde_json::from_str(include_str!("outlived.json")).unwrap()).unwrap();
    messenger.process();
    assert_eq!(messenger.clock(ClockId::MAIN).now(), FRAME);
    assert_eq!(messenger.first::<Camp>().unwrap().log, ["0ns"]);
}
