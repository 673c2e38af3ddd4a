//! When a wire ends, and how a death notice still gets through.

use crate::common::*;

#[test]
fn the_owner_is_the_stated_one_else_the_running_listener_else_the_source() {
    let (mut messenger, [stated, running, source]) = with_probes(["stated", "running", "source"]);
    let wire = || Wire::on::<Ping>().from(source);
    let wires = [
        messenger.with(running, |_, cx| cx.connect(wire().owner(stated).run(|_, _| {}))).unwrap(),
        messenger.with(running, |_, cx| cx.connect(wire().run(|_, _| {}))).unwrap(),
        messenger.connect(wire().run(|_, _| {})),
    ];
    assert_eq!(wires.map(|wire| messenger.owner(wire).unwrap()), [stated, running, source]);
}

#[test]
fn a_wire_ends_at_once_with_any_listener_that_it_names() {
    for removed in 0..4 {
        let (mut messenger, [source, owner, target]) = with_probes(["source", "owner", "target"]);
        let held = Tracked("closure");
        let wire =
            Wire::on::<Ping>().from(source).owner(owner).map(move |_| format!("{held:?}")).call(target, |_, _, _| {});
        let wire = messenger.connect(wire);
        messenger.remove([source.into(), owner.into(), target.into(), wire][removed]);
        assert!(!messenger.contains(wire));
        assert_log(["closure dropped"]);
    }
}

#[test]
fn a_wire_can_remove_its_own_target_while_it_acts() {
    let mut messenger = Messenger::new();
    let a = messenger.register(Probe::new("a"), ());
    messenger[a].on(Ping(1), |cx| cx.remove(cx.id()));
    let wire = messenger.connect(Wire::on::<Ping>().post(|acted, _| note(format!("post {acted}"))).to(a));
    messenger.connect(Wire::on::<Ping>().post(|_, _| note("the second wire")).to(a));
    messenger.broadcast(Ping(1));
    assert_log(["a: Ping(1)", "post true"]);
    assert!(!messenger.contains(wire));
}

/// An orc with a part, and a wire from the orc, and owned by it, to a score outside.
struct Deathbed {
    messenger: Messenger,
    orc: Id<Group>,
    health: Id<&'static str>,
    score: Id<Probe>,
    wire: ListenerId,
}

fn deathbed() -> Deathbed {
    let mut messenger = Messenger::new();
    let (orc, score) = (messenger.group(), messenger.register(Probe::new("score"), ()));
    let health = messenger.register_in(orc, "health", ());
    let held = Tracked("wire");
    let wire =
        messenger.connect(Wire::on::<Ping>().from(orc).filter(move |_| !format!("{held:?}").is_empty()).to(score));
    Deathbed { messenger, orc, health, score, wire }
}

#[test]
fn it_hears_what_its_source_broadcast_before_or_after_removing_itself() {
    let Deathbed { mut messenger, orc, health, wire, .. } = deathbed();
    messenger.with(health, |_, cx| {
        cx.broadcast(Ping(1));
        cx.remove(orc);
        cx.broadcast(Ping(2));
    });
    assert_log(["score: Ping(1)", "score: Ping(2)", "wire dropped"]);
    assert!(!messenger.contains(wire));
}

#[test]
fn it_hears_what_its_source_queued_however_many_frames_that_takes() {
    let Deathbed { mut messenger, orc, health, .. } = deathbed();
    messenger.with(orc, |_, cx| cx.enqueue(Ping(1)));
    messenger.with(health, |_, cx| {
        cx.remove(orc);
        cx.enqueue(Ping(2));
    });
    let newcomer = messenger.group();
    messenger.with(newcomer, |_, cx| cx.broadcast(Ping(9)));
    messenger.process_within(Budget::messages(1));
    assert_log(["score: Ping(1)"]);
    messenger.process();
    assert_log(["score: Ping(2)", "wire dropped"]);
}

#[test]
fn it_hears_what_a_part_queued_when_the_game_loop_removes_that_part() {
    let Deathbed { mut messenger, health, .. } = deathbed();
    messenger.with(health, |_, cx| cx.enqueue(Ping(1)));
    messenger.remove(health);
    messenger.process();
    assert_log(["score: Ping(1)"]);
}

#[test]
fn it_hears_the_very_message_that_makes_an_earlier_listener_remove_its_source() {
    let Deathbed { mut messenger, orc, health, .. } = deathbed();
    messenger.connect(Wire::on::<Ping>().priority(1).run(move |_, cx| _ = cx.remove(orc)));
    messenger.with(health, |_, cx| cx.broadcast(Ping(1)));
    assert_log(["score: Ping(1)", "wire dropped"]);
}

#[test]
fn it_does_not_wait_for_its_sources_timers() {
    let Deathbed { mut messenger, orc, .. } = deathbed();
    messenger.with(orc, |_, cx| cx.schedule(Ping(1), Timer::after(ms(1)).unowned()));
    messenger.remove(orc);
    assert_log(["wire dropped"]);
    assert_eq!(messenger.run(|cx| cx.timers(Timers::all()).count()), 1);
    messenger.advance(ms(1));
    assert_log([]);
}

#[test]
fn a_lingering_wire_ends_with_its_target_or_with_what_it_waited_for() {
    let endings: [fn(&mut Messenger, Id<Probe>); 3] = [
        |messenger, score| assert!(messenger.remove(score)),
        |messenger, _| assert_eq!(messenger.clear_queue(All), 1),
        |messenger, _| messenger.clear(),
    ];
    for end in endings {
        let Deathbed { mut messenger, orc, score, .. } = deathbed();
        messenger.with(orc, |_, cx| cx.enqueue(Ping(1)));
        messenger.remove(orc);
        assert_log([]);
        end(&mut messenger, score);
        messenger.process();
        assert_log(["wire dropped"]);
    }
}

#[test]
fn a_wire_that_was_removed_itself_or_with_another_owner_hears_nothing_more() {
    for removed in 0..2 {
        let mut messenger = Messenger::new();
        let (source, owner) = (messenger.group(), messenger.group());
        let wire = messenger.connect(Wire::on::<Ping>().from(source).owner(owner).run(|_, _| note("wire")));
        messenger.with(source, |_, cx| cx.enqueue(Ping(1)));
        messenger.remove([wire, owner.into()][removed]);
        messenger.process();
        assert_log([]);
    }
}

#[test]
fn a_death_notice_gets_through_though_the_owner_went_in_the_same_handler_in_either_order() {
    for first in 0..2 {
        let mut messenger = Messenger::new();
        let ids @ [source, owner] = [messenger.group(), messenger.group()];
        messenger.connect(Wire::on::<Ping>().from(source).owner(owner).run(|_, _| note("wire")));
        messenger.with(source, |_, cx| {
            cx.enqueue(Ping(1));
            cx.remove(ids[first]);
            cx.remove(ids[1 - first]);
        });
        messenger.process();
        assert_log(["wire"]);
    }
}

#[test]
fn a_death_notice_gets_through_when_a_whole_scene_goes_with_the_source() {
    for wire_first in [false, true] {
        let mut messenger = Messenger::new();
        let [scene, source, owner] = [(); 3].map(|()| messenger.group());
        for part in if wire_first { [owner, source] } else { [source, owner] } {
            messenger.set_owner(part, scene).unwrap();
        }
        messenger.connect(Wire::on::<Ping>().from(source).owner(owner).run(|_, _| note("wire")));
        messenger.with(source, |_, cx| cx.enqueue(Ping(1)));
        messenger.remove(scene);
        messenger.process();
        assert_log(["wire"]);
    }
}

#[test]
fn a_lingering_wire_can_be_given_to_another_owner_and_ends_with_that() {
    for removes_heir in [false, true] {
        let Deathbed { mut messenger, orc, wire, .. } = deathbed();
        let heir = messenger.group();
        messenger.with(orc, |_, cx| cx.enqueue(Ping(1)));
        messenger.remove(orc);
        messenger.set_owner(wire, heir).unwrap();
        if removes_heir {
            messenger.remove(heir);
        }
        messenger.process();
        assert_log(["score: Ping(1)", "wire dropped"]);

        let [newcomer] = probes(&mut messenger, ["newcomer"]);
        messenger.send_to(heir, Ping(2));
        messenger.remove(heir);
        assert!(messenger.contains(newcomer));
        assert_log([]);
    }
}

#[test]
fn a_lingering_wire_gives_up_its_path_with_its_owner() {
    let Deathbed { mut messenger, orc, wire, .. } = deathbed();
    messenger.set_key(orc, "orc").unwrap();
    messenger.set_key(wire, "notice").unwrap();
    messenger.with(orc, |_, cx| cx.enqueue(Ping(1)));
    messenger.remove(orc);
    assert_eq!(messenger.find("orc/notice"), None);
    assert!(messenger.path(wire).is_none_or(|path| messenger.find(&path) == Some(wire)));
}

#[test]
fn wires_are_dropped_oldest_first_with_the_messenger() {
    struct Tells(&'static str, std::sync::mpsc::Sender<&'static str>);
    impl Drop for Tells {
        fn drop(&mut self) {
            self.1.send(self.0).unwrap();
        }
    }
    let ((mut messenger, [source]), (sender, dropped)) = (with_probes(["source"]), std::sync::mpsc::channel());
    let (older, newer) = (Tells("older", sender.clone()), Tells("newer", sender));
    messenger.connect(Wire::on::<Ping>().from(source).run(move |_, _| _ = std::hint::black_box(&older)));
    messenger.connect(Wire::on::<Ping>().run(move |_, _| _ = std::hint::black_box(&newer)));
    drop(messenger);
    assert_eq!(dropped.try_iter().collect::<Vec<_>>(), ["older", "newer"]);
}
