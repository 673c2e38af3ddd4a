//! Whose a timer is, which clock it runs on, and what its key replaces.

use crate::common::*;

fn count(messenger: &Messenger, owner: impl Into<ListenerId>) -> usize {
    messenger.timers(Timers::of(owner)).count()
}

#[test]
fn the_owner_is_the_stated_one_else_the_running_listener_else_the_target() {
    let (mut messenger, ids @ [stated, running, target]) = with_probes(["stated", "running", "target"]);
    let timer = || Timer::after(ms(1)).to(target);
    let counts = |messenger: &Messenger| ids.map(|id| count(messenger, id));

    messenger.with(running, |_, cx| cx.schedule(Stab, timer().owner(stated)));
    assert_eq!(counts(&messenger), [1, 0, 0]);
    messenger.with(running, |_, cx| cx.schedule(Stab, timer()));
    assert_eq!(counts(&messenger), [1, 1, 0]);
    messenger.schedule(Stab, timer());
    assert_eq!(counts(&messenger), [1, 1, 1]);
    messenger.with(running, |_, cx| cx.schedule(Stab, timer().unowned()));
    assert_eq!(counts(&messenger), [1, 1, 1]);
}

#[test]
fn a_timer_ends_with_its_owner_or_its_target() {
    for removed in 0..2 {
        let (mut messenger, ids @ [owner, target]) = with_probes(["owner", "target"]);
        note_unheard(&mut messenger);
        let timer = messenger.schedule(Parcel(Tracked("parcel")), Timer::after(ms(1)).owner(owner).to(target));
        messenger.remove(ids[removed]);
        assert_eq!(messenger.timer(timer), None);
        messenger.advance(ms(1));
        assert_log(["parcel dropped"]);
    }
}

/// A clock that `advance` does not move, so that a test can tell which timers are on it.
fn stopped_clock(messenger: &mut Messenger, name: &str) -> ClockId {
    let clock = messenger.add_clock(name);
    messenger.clock_mut(clock).pause();
    clock
}

#[test]
fn the_clock_is_the_stated_one_else_the_targets_else_the_owners() {
    let (mut messenger, [target]) = with_probes(["a"]);
    let owner = messenger.group();
    let clocks @ [stated, targets, owners] =
        ["stated", "target", "owner"].map(|name| stopped_clock(&mut messenger, name));
    messenger.set_clock(target, targets);
    messenger.set_clock(owner, owners);
    messenger.schedule(Ping(2), Timer::after(ms(1)).owner(owner));
    messenger.schedule(Ping(1), Timer::after(ms(1)).owner(owner).to(target));
    messenger.schedule(Ping(0), Timer::after(ms(1)).owner(owner).to(target).on(stated));
    for (number, clock) in clocks.into_iter().enumerate() {
        messenger.advance_clock(clock, ms(1));
        assert_log([&format!("a: Ping({number})")]);
    }
}

#[test]
fn a_listeners_clock_is_the_default_for_all_that_it_owns() {
    let (mut messenger, [menu, button, video]) = with_timed_probes(["menu", "button", "video"]);
    let ui = stopped_clock(&mut messenger, "ui");
    messenger.set_clock(video, ClockId::MAIN);
    messenger.set_owner(video, menu).unwrap();
    messenger.set_clock(menu, ui);
    messenger.set_owner(button, menu).unwrap();
    messenger.register_in(button, Probe::timed("label"), All);
    messenger.advance_clock(ui, ms(7));
    messenger.broadcast(Roar);
    assert_log(["menu: Roar at 7ms", "button: Roar at 7ms", "video: Roar at 0ns", "label: Roar at 7ms"]);
}

#[test]
fn a_timer_follows_its_listeners_clock_unless_it_has_named_one() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let ui = stopped_clock(&mut messenger, "ui");
    messenger.schedule(Ping(1), Timer::every(ms(2)).to(a).on(ClockId::MAIN));
    messenger.schedule(Ping(2), Timer::every(ms(2)).to(a));
    messenger.advance(ms(1));
    messenger.set_clock(a, ui);
    messenger.advance(ms(3));
    assert_log(["a: Ping(1)", "a: Ping(1)"]);
    messenger.advance_clock(ui, ms(1));
    assert_log(["a: Ping(2)"]);
}

#[test]
fn scheduling_under_a_key_in_use_replaces_that_timer_whatever_its_message() {
    let (mut messenger, [a]) = with_timed_probes(["a"]);
    let old = messenger.schedule(Parcel(Tracked("old")), Timer::after(ms(1)).owner(a).key("swing"));
    messenger.schedule(Stab, Timer::after(ms(2)).owner(a).key("swing"));
    assert_log(["old dropped"]);
    assert_eq!(messenger.timer(old), None);
    messenger.advance(ms(5));
    assert_log(["a: Stab at 2ms"]);
}

#[test]
fn keys_are_per_owner_and_the_ownerless_share_theirs() {
    let (mut messenger, [orc]) = with_probes(["orc"]);
    let sword = messenger.register_in(orc, "sword", ());
    let swing = || Timer::after(ms(1)).key("swing");
    for round in [10, 20] {
        messenger.schedule(Ping(round + 1), swing().owner(orc));
        messenger.schedule(Ping(round + 2), swing().owner(sword));
        messenger.schedule(Ping(round + 3), swing());
    }
    messenger.advance(ms(1));
    assert_log(["orc: Ping(21)", "orc: Ping(22)", "orc: Ping(23)"]);
}

#[test]
fn a_timers_handler_can_use_its_key_again() {
    let (mut messenger, [a]) = with_timed_probes(["a"]);
    messenger[a].on(Ping(1), |cx| cx.schedule(Ping(2), Timer::after(ms(3)).key("swing")));
    messenger.schedule(Ping(1), Timer::every(ms(1)).owner(a).key("swing"));
    messenger.advance(ms(10));
    assert_log(["a: Ping(1) at 1ms", "a: Ping(2) at 4ms"]);
}
