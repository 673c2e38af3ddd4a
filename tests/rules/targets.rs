//! Whom each kind of target reaches.

use crate::common::*;

/// `window` owns `panel`, which owns `ok` and `cancel`; `ok` owns `icon`.
fn dialog() -> (Messenger, [Id<Probe>; 5]) {
    let mut messenger = Messenger::new();
    let window = messenger.register(Probe::new("window"), ());
    let panel = messenger.register_in(window, Probe::new("panel"), ());
    let [ok, cancel] = ["ok", "cancel"].map(|name| messenger.register_in(panel, Probe::new(name), ()));
    let icon = messenger.register_in(ok, Probe::new("icon"), ());
    (messenger, [window, panel, ok, cancel, icon])
}

fn hearers() -> Vec<String> {
    take_log().iter().map(|line| line.split(':').next().unwrap().to_owned()).collect()
}

fn wire(messenger: &mut Messenger, owner: Id<Probe>, name: &'static str, priority: i32) -> ListenerId {
    messenger.connect(Wire::on::<Roar>().owner(owner).priority(priority).run(move |_, _| note(name)))
}

#[test]
fn every_call_that_takes_a_target_honours_each_kind() {
    let calls: [fn(&mut Messenger, Target); 14] = [
        |messenger, target| _ = messenger.send_to(target, Vote(0)),
        |messenger, target| _ = messenger.ask_to(target, Vote(0)),
        |messenger, target| _ = messenger.lend(&mut 0_u8).send_to(target, Vote(0)),
        |messenger, target| _ = messenger.lend(&mut 0_u8).ask_to(target, Vote(0)),
        |messenger, target| messenger.enqueue_to(target, Vote(0)),
        |messenger, target| messenger.try_enqueue_to(target, Vote(0)).unwrap(),
        |messenger, target| messenger.enqueue_to(target, Moved(0)),
        |messenger, target| messenger.remote().enqueue_to(target, Vote(0)).unwrap(),
        |messenger, target| _ = messenger.schedule(Vote(0), Timer::after(ms(1)).to(target)),
        |messenger, target| _ = messenger.schedule(Vote(0), Timer::every(ms(1)).to(target)),
        |messenger, target| messenger.run(|cx| cx.send_to(target, Vote(0))),
        |messenger, target| messenger.run(|cx| cx.enqueue_to(target, Vote(0))),
        |messenger, target| _ = messenger.run(|cx| cx.resolve_to(&mut (), target, Vote(0))),
        |messenger, target| _ = messenger.run(|cx| cx.ask_to(&mut (), target, Vote(0))),
    ];
    for (number, call) in calls.into_iter().enumerate() {
        let (mut messenger, [_, _, ok, cancel, _]) = dialog();
        let cases: [(Target, &[&str]); 5] = [
            (ok.into(), &["ok", "icon"]),
            (Target::only(ok), &["ok"]),
            (Target::upward(ok), &["ok", "panel", "window"]),
            (Target::only(cancel), &["cancel"]),
            (Target::upward(cancel), &["cancel", "panel", "window"]),
        ];
        for (target, expected) in cases {
            call(&mut messenger, target);
            messenger.process();
            messenger.advance(ms(1));
            messenger.cancel(Timers::all());
            assert_eq!(hearers(), expected, "call {number} to {target:?}");
        }
    }
}

#[test]
fn upward_ignores_priorities_and_ends_at_a_stop() {
    let (mut messenger, [window, panel, ok, _, icon]) = dialog();
    messenger.set_priority(window, 9);
    messenger.set_priority(ok, -9);
    messenger[panel].on(Roar, move |cx| (assert_eq!(cx.target(), Some(icon.into())), cx.stop()));
    let delivery = messenger.send_to(Target::upward(icon), Roar);
    assert_eq!((delivery.heard, delivery.stopped), (3, true));
    assert_eq!(hearers(), ["icon", "ok", "panel"]);
}

#[test]
fn upward_reaches_the_wires_that_each_step_owns_and_only_reaches_none() {
    let (mut messenger, [window, panel, ok, cancel, _]) = dialog();
    wire(&mut messenger, window, "window's wire", 5);
    wire(&mut messenger, ok, "ok's wire", 0);
    wire(&mut messenger, cancel, "cancel's wire", 0);
    messenger.connect(Wire::on::<Roar>().from(panel).run(|_, _| note("a wire for broadcasts")));
    messenger.send_to(Target::upward(ok), Roar);
    assert_eq!(hearers(), ["ok", "ok's wire", "panel", "window's wire", "window"]);
    messenger.send_to(Target::only(ok), Roar);
    assert_eq!(hearers(), ["ok"]);
}

#[test]
fn upward_passes_over_groups_and_whatever_is_switched_off() {
    let (mut messenger, [window, panel, ok, ..]) = dialog();
    let group = messenger.group();
    messenger.set_owner(panel, group).unwrap();
    messenger.set_owner(group, window).unwrap();
    messenger.set_enabled(ok, false);
    assert_eq!(messenger.send_to(Target::upward(ok), Roar).heard, 2);
    assert_eq!(hearers(), ["panel", "window"]);
}

#[test]
fn the_path_is_fixed_when_delivery_begins() {
    let (mut messenger, [window, panel, ok, cancel, icon]) = dialog();
    messenger.enqueue_to(Target::upward(icon), Roar);
    messenger.set_owner(icon, cancel).unwrap();
    messenger[icon].on(Roar, move |cx| cx.set_owner(icon, ok));
    messenger.process();
    assert_eq!(hearers(), ["icon", "cancel", "panel", "window"]);

    messenger[ok].on(Stab, move |cx| cx.remove(panel));
    messenger.send_to(Target::upward(ok), Stab);
    assert_eq!(hearers(), ["ok", "window"]);
    assert!(messenger.contains(window));
}

#[test]
fn a_message_to_a_target_that_has_gone_reaches_no_owner() {
    let (mut messenger, [_, _, ok, ..]) = dialog();
    note_unheard(&mut messenger);
    messenger.enqueue_to(Target::upward(ok), Roar);
    messenger.schedule(Roar, Timer::after(ms(1)).to(Target::upward(ok)));
    messenger.remove(ok);
    messenger.process();
    messenger.advance(ms(1));
    assert_eq!(messenger.send_to(Target::only(ok), Stab).heard, 0);
    assert_log(["unheard combat.roar", "unheard combat.melee.stab"]);
}

#[test]
fn the_last_words_of_a_part_reach_its_owners() {
    let (mut messenger, [_, _, ok, ..]) = dialog();
    messenger.with(ok, |_, cx| (cx.remove(ok), cx.send_to(Target::upward(ok), Roar)));
    assert_eq!(hearers(), ["panel", "window"]);
}

#[test]
fn a_listeners_tasks_hear_what_it_hears() {
    let (mut messenger, [window, _, ok, _, icon]) = dialog();
    for (id, name) in [(window, "window's task"), (ok, "ok's task"), (icon, "icon's task")] {
        let listen = async move |task: Task| loop {
            task.next::<Roar>().await;
            note(name);
        };
        messenger.with(id, |_, cx| cx.spawn(listen));
    }
    messenger.send_to(Target::only(ok), Roar);
    assert_eq!(hearers(), ["ok", "ok's task"]);
    messenger.send_to(Target::upward(ok), Roar);
    assert_eq!(hearers(), ["ok", "panel", "window", "window's task", "ok's task"]);
}

#[test]
fn messages_coalesce_only_for_the_same_kind_of_target() {
    let (mut messenger, [_, panel, ..]) = dialog();
    messenger.enqueue_to(Target::only(panel), Moved(1));
    messenger.enqueue_to(Target::upward(panel), Moved(2));
    messenger.enqueue_to(Target::only(panel), Moved(3));
    messenger.process();
    assert_log(["panel: Moved(3)", "panel: Moved(2)", "window: Moved(2)"]);
}

#[test]
fn an_owner_of_many_parts_and_wires_keeps_its_answers_up_to_date() {
    let (mut messenger, [window, panel, ok, ..]) = dialog();
    (0..500).for_each(|_| _ = messenger.register_in(panel, 0_u8, ()));
    let first = wire(&mut messenger, panel, "first", 0);
    messenger.send_to(Target::upward(ok), Roar);
    assert_eq!(hearers(), ["ok", "panel", "first", "window"]);
    wire(&mut messenger, panel, "second", 0);
    messenger.set_owner(first, window).unwrap();
    messenger.send_to(Target::upward(ok), Roar);
    assert_eq!(hearers(), ["ok", "panel", "second", "window", "first"]);
}

#[test]
fn upward_climbs_any_number_of_owners() {
    let (mut messenger, [window, ..]) = dialog();
    let leaf = (0..10_000).fold(ListenerId::from(window), |owner, _| messenger.register_in(owner, 0_u8, ()).into());
    assert_eq!(messenger.send_to(Target::upward(leaf), Roar).heard, 1);
}
