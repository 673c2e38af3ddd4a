//! Switching listeners off and on.

use crate::common::*;

#[test]
fn a_disabled_listener_and_its_parts_hear_nothing() {
    let (mut messenger, [orc, sword]) = with_probes(["orc", "sword"]);
    messenger.set_owner(sword, orc).unwrap();
    messenger.set_enabled(orc, false);
    messenger.register_in(orc, Probe::new("shield"), All);
    messenger.broadcast(Ping(1));
    messenger.send_to(orc, Ping(2));
    messenger.send_to(sword, Ping(3));
    assert_log([]);

    messenger.set_enabled(orc, true);
    messenger.broadcast(Ping(4));
    assert_log(["orc: Ping(4)", "sword: Ping(4)", "shield: Ping(4)"]);
}

#[test]
fn a_part_hears_only_while_both_it_and_its_owner_are_on() {
    let (mut messenger, [orc, sword]) = with_probes(["orc", "sword"]);
    messenger.set_owner(sword, orc).unwrap();
    messenger.set_enabled(orc, false);
    messenger.set_enabled(sword, true);
    messenger.broadcast(Ping(1));
    messenger.set_enabled(sword, false);
    messenger.set_enabled(orc, true);
    messenger.broadcast(Ping(2));
    assert_log(["orc: Ping(2)"]);
}

#[test]
fn is_enabled_allows_for_owners_and_is_false_for_the_removed() {
    let (mut messenger, ids @ [orc, sword, elf]) = with_probes(["orc", "sword", "elf"]);
    messenger.set_owner(sword, orc).unwrap();
    messenger.set_enabled(orc, false);
    assert_eq!(ids.map(|id| messenger.is_enabled(id)), [false, false, true]);
    messenger.set_enabled(orc, true);
    messenger.remove(elf);
    assert_eq!(ids.map(|id| messenger.is_enabled(id)), [true, true, false]);
}

#[test]
fn a_part_follows_its_present_owner() {
    let (mut messenger, [sword]) = with_probes(["sword"]);
    let (chest, hero) = (messenger.group(), messenger.group());
    messenger.set_enabled(chest, false);
    messenger.set_owner(sword, chest).unwrap();
    messenger.broadcast(Ping(1));
    messenger.set_owner(sword, hero).unwrap();
    messenger.broadcast(Ping(2));
    assert_log(["sword: Ping(2)"]);
}

#[test]
fn listening_does_not_switch_a_listener_on() {
    let mut messenger = Messenger::new();
    let a = messenger.register(Probe::new("a"), ());
    messenger.set_enabled(a, false);
    assert!(messenger.listen(a, Table));
    messenger.broadcast(Ping(1));
    messenger.set_enabled(a, true);
    messenger.broadcast(Ping(2));
    assert_log(["a: Ping(2)"]);
}

#[test]
fn its_timers_and_sleeps_go_on_but_its_tasks_hear_nothing() {
    let (mut messenger, [a, _]) = with_probes(["a", "b"]);
    messenger.with(a, |_, cx| {
        cx.schedule(Ping(1), Timer::after(ms(1)));
        cx.spawn(async |task| {
            task.sleep(ms(2)).await;
            note("woke");
            note(format!("task: {:?}", task.next::<Pong>().await));
        });
    });
    messenger.set_enabled(a, false);
    messenger.advance(ms(2));
    messenger.broadcast(Pong(1));
    assert_log(["b: Ping(1)", "woke", "b: Pong(1)"]);

    messenger.set_enabled(a, true);
    messenger.broadcast(Pong(2));
    assert_log(["a: Pong(2)", "b: Pong(2)", "task: Pong(2)"]);
}

#[test]
fn on_again_it_is_late_for_just_the_sticky_messages_that_it_missed() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger.broadcast(Season(1));
    messenger.set_enabled(a, false);
    messenger.broadcast(Weather(1));
    messenger.broadcast(Weather(2));
    messenger.set_enabled(a, true);
    messenger.broadcast(Ping(1));
    assert_log(["a: Season(1)", "a: Weather(2)", "a: Ping(1)"]);

    messenger.set_enabled(a, false);
    messenger.set_enabled(a, true);
    messenger.process();
    assert_log([]);
}
