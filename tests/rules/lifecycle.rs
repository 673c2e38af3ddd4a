//! `Added` and `Removed`.

use messenger::{Added, Lifecycle, Removed};

use crate::common::*;
use crate::watchers::*;

#[test]
fn from_the_game_loop_they_go_first_in_the_next_delivering_call() {
    let calls: [fn(&mut Messenger); 8] = [
        |messenger| _ = messenger.broadcast(Vote(0)),
        |messenger| _ = messenger.send_to(messenger.ids::<Probe>()[0], Vote(0)),
        |messenger| _ = messenger.ask(Vote(0)),
        |messenger| _ = messenger.lend(&mut 0_u8).broadcast(Vote(0)),
        |messenger| _ = messenger.run(|cx| cx.resolve(&mut (), Vote(0))),
        |messenger| _ = messenger.with(messenger.ids::<Probe>()[0], |_, _| note("a: Vote(0)")),
        |messenger| _ = (messenger.enqueue(Vote(0)), messenger.process()),
        |messenger| _ = (messenger.schedule(Vote(0), Timer::after(ms(0))), messenger.advance(ms(1))),
    ];
    for call in calls {
        let (mut messenger, _) = with_minimap();
        probes(&mut messenger, ["a"]);
        let grub = messenger.register(enemy("grub"), ());
        messenger.remove(grub);
        assert_log([]);
        call(&mut messenger);
        assert_log(["added grub", "removed grub", "grub dropped", "a: Vote(0)"]);
    }
}

#[test]
fn from_a_handler_they_are_follow_ups() {
    let (mut messenger, _) = with_minimap();
    let [a, _] = probes(&mut messenger, ["a", "b"]);
    messenger.unsubscribe::<Stab>(a);
    messenger[a].on(Roar, |cx| {
        let grub = cx.register(enemy("grub"), ());
        cx.broadcast(Stab);
        cx.remove(grub);
    });
    messenger.broadcast(Roar);
    assert_log(["a: Roar", "b: Roar", "added grub", "b: Stab", "removed grub", "grub dropped"]);
}

#[test]
fn a_nested_call_delivers_those_that_it_causes_and_no_earlier_ones() {
    let (mut messenger, _) = with_minimap();
    let ([a], grub) = (probes(&mut messenger, ["a"]), known_enemy(&mut messenger, "grub"));
    messenger[a].on(Roar, move |cx| cx.remove(grub));
    messenger.run(|cx| {
        cx.register(enemy("mite"), ());
        cx.resolve(&mut (), Roar);
        note("returned");
    });
    assert_log(["a: Roar", "removed grub", "returned", "added mite", "grub dropped"]);
}

#[test]
fn parts_end_with_their_owner_oldest_first() {
    let (mut messenger, _) = with_minimap();
    let queen = known_enemy(&mut messenger, "queen");
    let parts = ["grub", "mite"].map(|name| messenger.register_in(queen, enemy(name), ()));
    messenger.connect(Wire::on::<Removed<Enemy>>().run(move |removed, cx| {
        assert_eq!(cx.owner_as(removed.id), parts.contains(&removed.id).then_some(queen));
    }));
    messenger.remove(queen);
    messenger.process();
    let log = take_log();
    assert_eq!(log[..5], ["added grub", "added mite", "removed queen", "removed grub", "removed mite"]);
    assert_eq!(log[5..], ["queen dropped", "grub dropped", "mite dropped"]);
}

#[test]
fn a_dropped_guard_is_a_removal_wherever_it_is_dropped() {
    let (mut messenger, _) = with_minimap();
    let [outside, inside, held] = ["outside", "inside", "held"].map(|name| {
        let id = known_enemy(&mut messenger, name);
        messenger.guard(id)
    });
    let holder = messenger.register(held, ());
    drop(outside);
    messenger.process();
    assert_log(["removed outside", "outside dropped"]);
    messenger.run(|_| drop(inside));
    assert_log(["removed inside", "inside dropped"]);
    messenger.run(|cx| cx.remove(holder));
    assert_log(["removed held", "held dropped"]);
}

#[test]
fn a_taken_value_is_announced_but_cannot_be_read() {
    let (mut messenger, _) = with_minimap();
    let queen = messenger.register(enemy("queen"), ());
    messenger.register_in(queen, enemy("grub"), ());
    let taken = messenger.take(queen).unwrap();
    messenger.register(enemy("heir"), ());
    messenger.process();
    assert_log(["added ?", "added grub", "removed ?", "removed grub", "added heir", "grub dropped"]);
    assert_eq!(taken.0.0, "queen");
}

#[test]
fn a_value_is_readable_in_added_where_nobody_watches_for_removed() {
    let (mut messenger, minimap) = with_minimap();
    messenger.unsubscribe::<Removed<Enemy>>(minimap);
    let old = known_enemy(&mut messenger, "old");
    let grub = messenger.register(enemy("grub"), ());
    messenger.remove(grub);
    messenger.remove(old);
    assert_log(["old dropped"]);
    messenger.process();
    assert_log(["added grub", "grub dropped"]);
}

#[test]
fn clear_sends_none_and_drops_those_that_wait() {
    let (mut messenger, _) = with_minimap();
    let grub = known_enemy(&mut messenger, "grub");
    messenger.register(enemy("mite"), ());
    messenger.remove(grub);
    messenger.clear();
    let mut log = take_log();
    log.sort();
    assert_eq!(log, ["grub dropped", "mite dropped"]);
    messenger.register(Minimap, Lifecycle);
    messenger.process();
    assert_log([]);
}

#[test]
fn dropping_the_messenger_drops_a_value_that_waits() {
    let (mut messenger, _) = with_minimap();
    let grub = known_enemy(&mut messenger, "grub");
    messenger.remove(grub);
    messenger.shrink_to_fit();
    assert_log([]);
    drop(messenger);
    assert_log(["grub dropped"]);
}

#[test]
fn a_type_that_nobody_watches_sends_none_and_is_dropped_at_once() {
    let (mut messenger, minimap) = with_minimap();
    messenger.tap(All, |message, _| note(message.name()));
    messenger.observe(All, |message, _, _| note(message.name()));
    let rock = messenger.register(Tracked("rock"), ());
    messenger.remove(rock);
    assert_log(["rock dropped"]);

    messenger.remove(minimap);
    let grub = messenger.register(enemy("grub"), ());
    messenger.remove(grub);
    assert_log(["grub dropped"]);
    messenger.process();
    assert_log([]);
}

#[test]
fn a_watcher_may_come_after_the_type_and_hears_nothing_of_the_past() {
    let mut messenger = Messenger::new();
    let grub = messenger.register(enemy("grub"), ());
    messenger.register(Minimap, All);
    messenger.remove(grub);
    messenger.process();
    assert_log(["removed grub", "grub dropped"]);
}

#[test]
fn a_wire_or_a_task_is_enough_to_watch() {
    let mut messenger = Messenger::new();
    messenger.connect(Wire::on::<Added<Enemy>>().run(|added, cx| note(format!("wire: {}", cx[added.id].0.0))));
    messenger.run(|cx| {
        cx.spawn(async |task| {
            loop {
                let id = task.next::<Removed<Enemy>>().await.id;
                task.run(|cx| note(format!("task: {}", cx[id].0.0))).await;
            }
        })
    });
    let nest = messenger.group();
    ["grub", "mite"].into_iter().for_each(|name| _ = messenger.register_in(nest, enemy(name), ()));
    messenger.remove(nest);
    messenger.process();
    assert_log(["wire: grub", "wire: mite", "task: grub", "task: mite", "grub dropped", "mite dropped"]);
}

#[test]
fn a_part_of_an_owner_that_has_gone_never_lived() {
    let (mut messenger, _) = with_minimap();
    let nest = messenger.group();
    messenger.remove(nest);
    messenger.register_in(nest, enemy("grub"), ());
    messenger.process();
    assert_log(["grub dropped"]);
}

#[test]
fn they_are_never_unheard() {
    let (mut messenger, minimap) = with_minimap();
    note_unheard(&mut messenger);
    messenger.set_enabled(minimap, false);
    let grub = messenger.register(enemy("grub"), ());
    messenger.run(|cx| cx.remove(grub));
    assert_log(["grub dropped"]);

    messenger.connect(Wire::on::<Added<Enemy>>().filter(|_| false).run(|_, _| {}));
    messenger.register(enemy("mite"), ());
    messenger.broadcast(Roar);
    assert_log(["unheard combat.roar"]);
}

#[test]
fn a_watcher_that_panics_loses_no_other_notice_and_no_value() {
    let (mut messenger, _) = with_minimap();
    let [grub, mite] = ["grub", "mite"].map(|name| known_enemy(&mut messenger, name));
    messenger.connect(Wire::on::<Removed<Enemy>>().once().run(|_, _| panic!("boom")));
    messenger.remove(grub);
    messenger.remove(mite);
    assert_eq!(panic_text(|| messenger.process()), "boom");
    messenger.set_enabled(grub, false);
    messenger.process();
    assert_log(["removed grub", "removed mite", "grub dropped", "mite dropped"]);
}

#[test]
fn a_watcher_that_breeds_what_it_watches_is_a_runaway() {
    let mut messenger = Messenger::new();
    messenger.set_limits(Limits::default().with_cascade(100));
    let faults = collect_faults(&mut messenger);
    messenger.connect(Wire::on::<Added<u8>>().run(|_, cx| _ = cx.register(0_u8, ())));
    messenger.register(0_u8, ());
    messenger.process();
    assert_eq!(only_runaway(&faults).0, ["lifecycle.added"]);
}

#[test]
fn notices_from_the_game_loop_do_not_count_towards_the_cascade() {
    let (mut messenger, _) = with_minimap();
    messenger.set_limits(Limits::default().with_cascade(2));
    (0..10).for_each(|_| _ = messenger.register(enemy("grub"), ()));
    messenger.process();
    assert_log(["added grub"; 10]);
}

#[test]
fn a_nested_removal_is_told_behind_the_added_that_still_waits() {
    for is_from_the_loop in [false, true] {
        let (mut messenger, _) = with_minimap();
        let [trap] = probes(&mut messenger, ["trap"]);
        messenger[trap].on(Stab, |cx| cx.ids::<Enemy>().into_iter().for_each(|it| _ = cx.remove(it)));
        if is_from_the_loop {
            messenger.connect(Wire::on::<Added<Enemy>>().once().run(|_, cx| _ = cx.resolve(&mut (), Stab)));
            messenger.register(enemy("bait"), ());
            messenger.register(enemy("grub"), ());
            messenger.process();
        } else {
            messenger.run(|cx| (cx.register(enemy("grub"), ()), cx.resolve(&mut (), Stab)));
        }
        let told: Vec<_> = take_log().into_iter().filter(|line| line.contains("grub")).collect();
        assert_eq!(told, ["added grub", "removed grub", "grub dropped"]);
    }
}
