//! A sender is stored as the nearest of itself and its owners that has a key.

use messenger::prelude::*;

use crate::cast::*;

/// The orc has a part with no key, and a wire that passes on the shouts of all its parts.
fn with_a_voice() -> (Arena, Id<Fighter>) {
    let mut arena = Arena::new();
    let voice = arena.messenger.register_in(arena.orc, Fighter(arena.log.clone()), ());
    let log = arena.log.clone();
    arena.messenger.connect(Wire::on::<Shout>().from(arena.orc).run(move |it, _| log.push(format!("wire: {it:?}"))));
    (arena, voice)
}

#[test]
fn one_without_a_key_or_an_owner_loads_as_nobody() {
    let mut today = Arena::new();
    let unkeyed = today.unkeyed();
    today.messenger.with(unkeyed, |_, cx| {
        cx.broadcast(Level(1));
        cx.enqueue(Stab(2));
        cx.schedule(Stab(3), Timer::after(secs(1)).owner(today.orc));
    });
    let heard = Arena::restored_with_hud(&today.messenger.save().unwrap()).play(secs(1));
    assert_eq!(heard, ["hud: Level(1) at 0ns", "warrior: Stab(2) at 0ns", "warrior: Stab(3) at 1s"]);
}

#[test]
fn a_parts_message_still_reaches_its_objects_wire_even_if_the_part_is_gone() {
    for (is_removed, sender) in [(false, "orc"), (true, "stale")] {
        let ((mut today, voice), (mut tomorrow, _)) = (with_a_voice(), with_a_voice());
        today.messenger.with(voice, |_, cx| {
            cx.enqueue(Shout(1));
            cx.schedule(Shout(2), Timer::after(secs(1)).unowned());
        });
        if is_removed {
            today.messenger.remove(voice);
        }
        tomorrow.messenger.restore(&from_json(today.json()).unwrap()).unwrap();
        assert_eq!(tomorrow.json(), today.json());
        let heard = tomorrow.play(secs(1));
        assert_eq!(
            heard,
            [
                &format!("warrior: Shout(1) from {sender} at 0ns"),
                "wire: Shout(1)",
                &format!("warrior: Shout(2) from {sender} at 1s"),
                "wire: Shout(2)",
            ]
        );
        assert_eq!(today.play(secs(1)).len(), heard.len());
    }
}

#[test]
fn an_owner_does_not_replace_the_message_of_the_part_that_it_stands_for() {
    let (mut today, voice) = with_a_voice();
    today.messenger.with(voice, |_, cx| cx.enqueue(Moved(1)));
    let mut tomorrow = today.reloaded();
    tomorrow.messenger.with(tomorrow.orc, |_, cx| cx.enqueue(Moved(2)));
    assert_eq!(tomorrow.play(secs(0)), ["warrior: Moved(1) from orc at 0ns", "warrior: Moved(2) from orc at 0ns"]);
}

#[test]
fn senders_that_load_as_one_give_an_equal_snapshot() {
    let (mut today, voice) = with_a_voice();
    today.messenger.with(today.orc, |_, cx| cx.enqueue(Moved(1)));
    today.messenger.with(voice, |_, cx| cx.enqueue(Stab(2)));
    assert_eq!(today.reloaded().json(), today.json());
}
