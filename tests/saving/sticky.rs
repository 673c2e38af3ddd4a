//! Who hears a sticky value after a load.

use messenger::prelude::*;

use crate::cast::*;

#[test]
fn only_transient_listeners_hear_it_again_once_and_before_anything_else() {
    let mut arena = Arena::new();
    let hud = arena.add_hud();
    let log = arena.log.clone();
    arena.messenger.connect(Wire::on::<Weather>().transient().run(move |_, _| log.push("wire".to_owned())));
    arena.messenger.broadcast(Weather(1));
    arena.log.take();
    let snapshot = arena.messenger.save().unwrap();
    arena.messenger.restore(&snapshot).unwrap();
    assert_eq!(arena.log.take(), NOTHING);
    arena.messenger.broadcast(Stab(2));
    assert_eq!(arena.log.take(), ["hud: Weather(1) at 0ns", "wire", "warrior: Stab(2) at 0ns"]);

    arena.messenger.set_enabled(hud, false);
    arena.messenger.restore(&snapshot).unwrap();
    assert_eq!(arena.play(secs(0)), ["wire"]);
    arena.messenger.set_enabled(hud, true);
    assert_eq!(arena.play(secs(0)), ["hud: Weather(1) at 0ns"]);
}

#[test]
fn one_that_registers_after_the_restore_is_late_as_usual() {
    let mut today = Arena::new();
    today.messenger.broadcast(Level(2));
    let mut tomorrow = today.reloaded();
    tomorrow.messenger.register(Fighter(tomorrow.log.clone()), All);
    assert_eq!(tomorrow.play(secs(0)), ["unkeyed: Level(2) at 0ns"]);
}

#[test]
fn one_that_had_heard_it_and_then_stopped_listening_does_not_hear_it_twice() {
    type Switch = fn(&mut Arena, bool);
    let switches: [Switch; 2] = [
        |arena, on| arena.messenger.set_enabled(arena.warrior, on),
        |arena, on| match on {
            true => _ = arena.messenger.listen(arena.warrior, General),
            false => _ = arena.messenger.unlisten(arena.warrior, General),
        },
    ];
    for switch in switches {
        let (mut today, mut tomorrow) = (Arena::new(), Arena::new());
        today.messenger.broadcast(Level(2));
        switch(&mut today, false);
        switch(&mut tomorrow, false);
        tomorrow.messenger.restore(&today.messenger.save().unwrap()).unwrap();
        assert_eq!(tomorrow.json(), today.json());
        switch(&mut tomorrow, true);
        assert_eq!(tomorrow.play(secs(0)), NOTHING);
    }
}

#[test]
fn one_that_had_yet_to_hear_it_still_does() {
    let (mut today, mut tomorrow) = (Arena::new(), Arena::new());
    for arena in [&mut today, &mut tomorrow] {
        arena.messenger.set_enabled(arena.warrior, false);
        arena.messenger.broadcast(Level(2));
        arena.messenger.listen(arena.orc, General);
    }
    tomorrow.messenger.restore(&from_json(today.json()).unwrap()).unwrap();
    assert_eq!(tomorrow.json(), today.json());
    assert_eq!(tomorrow.play(secs(0)), ["orc: Level(2) at 0ns"]);
    tomorrow.messenger.set_enabled(tomorrow.warrior, true);
    assert_eq!(tomorrow.play(secs(0)), ["warrior: Level(2) at 0ns"]);

    today.messenger.register(Fighter(Log::default()), All);
    assert_eq!(
        today.messenger.save().unwrap().left_out(),
        ["replay of `general.level`, to a listener that has no key"]
    );
}
