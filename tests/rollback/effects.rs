//! Effects happen once, however often their frame is played.

use messenger::prelude::*;

use crate::ear::*;
use crate::game::*;
use crate::rig::*;

fn imp(cx: &mut Context, health: u32) -> Id<Imp> {
    let imp = cx.register(Imp { health }, ());
    cx.broadcast(Born(imp));
    imp
}

#[test]
fn the_game_hears_a_frame_again_and_transient_listeners_do_not() {
    let mut rig = Rig::new();
    assert_eq!(rig.coins(&[1, 2]), ["coin 1", "coin 2"]);
    for _ in 0..3 {
        rig.load(0);
        assert_eq!(rig.messenger[rig.bank].coins, 0);
        assert_eq!(rig.coins(&[2, 1]), NOTHING);
        assert_eq!(rig.messenger[rig.bank].coins, 2);
    }
    assert_eq!(rig.coins(&[1]), ["coin 1"]);
}

#[test]
fn equal_messages_are_counted() {
    let mut rig = Rig::new();
    rig.coins(&[7, 7]);
    rig.load(0);
    assert_eq!(rig.coins(&[7, 7, 7]), ["coin 7"]);
    rig.load(0);
    assert_eq!(rig.coins(&[7]), ["not coin", "not coin"]);
}

#[test]
fn what_was_retracted_counts_as_unheard() {
    let mut rig = Rig::new();
    rig.coins(&[1]);
    rig.idle(1);
    rig.load(0);
    // This step has not caught up.
    assert_eq!(rig.coins(&[2]), ["coin 2", "not coin"]);
    assert_eq!(rig.coins(&[1]), ["coin 1"]);
    rig.load(0);
    assert_eq!(rig.coins(&[1, 2]), ["coin 1"]);
    assert_eq!(rig.coins(&[]), ["not coin"]);
    rig.load(1);
    assert_eq!(rig.coins(&[]), NOTHING);
}

#[test]
fn only_the_payload_of_a_save_message_is_compared() {
    let mut rig = Rig::new();
    rig.frame(|cx| cx.broadcast(Beep(1)));
    rig.load(0);
    assert_eq!(rig.frame(|cx| (2..4).for_each(|it| cx.broadcast(Beep(it)))), ["beep 3"]);
}

#[test]
fn what_nothing_transient_heard_is_not_retracted() {
    let (mut rig, price) = (Rig::new(), |cx: &mut Context| cx.broadcast(Price(1)));
    rig.frame(|cx| {
        price(cx);
        cx.send_to(Target::only(cx.id()), Coin(1));
    });
    rig.load(0);
    assert_eq!(rig.idle(1), NOTHING);
}

#[test]
fn a_listener_that_is_born_again_is_itself_in_a_payload() {
    let mut rig = Rig::new();
    let name = |place: usize| move |cx: &mut Context| cx.broadcast(Born(cx.ids::<Imp>()[place]));
    let two = |cx: &mut Context| _ = [imp(cx, 1), imp(cx, 2)];
    rig.frame(two);
    rig.frame(name(0));
    for _ in 0..3 {
        rig.load(0);
        assert_eq!(rig.frame(two), NOTHING);
        assert_eq!(rig.frame(name(0)), ["-imp 1", "-imp 2", "+imp 1", "+imp 2"]);
    }
    rig.load(1);
    assert_eq!(rig.frame(name(0)), NOTHING);
    rig.load(1);
    assert_eq!(rig.frame(name(1)), ["born", "not born"]);
}

#[test]
fn comings_and_goings_are_told_once_the_timeline_has_caught_up() {
    let mut rig = Rig::new();
    let [spared, doomed] = [5, 6].map(|health| rig.messenger.register(Imp { health }, ()));
    rig.idle(1);
    rig.frame(|cx| _ = (cx.remove(spared), cx.register(Imp { health: 7 }, ())));
    rig.idle(2);
    rig.load(1);
    assert_eq!(rig.frame(|cx| _ = (cx.remove(doomed), cx.register(Imp { health: 8 }, ()))), NOTHING);
    // This one comes and goes unseen.
    assert_eq!(rig.frame(|cx| _ = cx.register(Imp { health: 9 }, ())), NOTHING);
    let mut heard = rig.frame(|cx| _ = cx.remove(cx.ids::<Imp>()[2]));
    assert!(heard.is_sorted_by_key(|line| line.starts_with('+')), "{heard:?}");
    heard.sort();
    assert_eq!(heard, ["+imp 5", "+imp 8", "-imp 6", "-imp 7"]);
    assert_eq!(rig.idle(1), NOTHING);
}

#[test]
fn a_second_rollback_before_catching_up() {
    let mut rig = Rig::new();
    rig.frame(|cx| _ = imp(cx, 1));
    (1..4).for_each(|coin| _ = rig.coins(&[coin]));
    rig.load(0);
    assert_eq!(rig.frame(|cx| _ = imp(cx, 2)), NOTHING);
    assert_eq!(rig.coins(&[9]), ["coin 9", "not coin"]);
    rig.load(0);
    assert_eq!(rig.frame(|cx| _ = imp(cx, 3)), NOTHING);
    assert_eq!([rig.coins(&[9]), rig.coins(&[2])].concat(), NOTHING);
    assert_eq!(rig.coins(&[3]), ["-imp 1", "+imp 3"]);
}

#[test]
fn transient_listeners_end_up_with_the_sticky_value_that_holds() {
    let (mut rig, score) = (Rig::new(), |points| move |cx: &mut Context| cx.broadcast(Score(points)));
    rig.frame(score(1));
    rig.frame(score(2));
    rig.load(1);
    assert_eq!(rig.frame(score(2)), NOTHING);
    rig.load(1);
    assert_eq!(rig.frame(score(3)), ["score 3", "not score"]);
    rig.load(1);
    assert_eq!(rig.idle(1), ["not score", "score 1"]);

    // The last value has been heard before, but a newly heard one has come between.
    rig.frame(score(4));
    rig.load(1);
    assert_eq!(rig.frame(score(5)), ["score 5"]);
    assert_eq!(rig.frame(score(4)), ["score 4"]);
}

#[test]
fn transient_wires_observers_and_tasks_hear_once_too() {
    let (mut rig, (say, said)) = (Rig::new(), std::sync::mpsc::channel());
    let (ear, from_task) = (rig.ear, say.clone());
    rig.messenger.connect(Wire::on::<Coin>().transient().call(ear, |ear, _, _| ear.heard.push("wire".to_owned())));
    rig.messenger.observe(General, move |_, _, _| say.send("observer").unwrap());
    rig.messenger.run(|cx| {
        cx.spawn_transient(async move |task| {
            loop {
                task.next::<Coin>().await;
                from_task.send("task").unwrap();
            }
        })
    });
    assert_eq!((rig.coins(&[1]).len(), said.try_iter().count()), (2, 2));
    rig.load(0);
    assert_eq!((rig.coins(&[1]).len(), said.try_iter().count()), (0, 0));
    rig.load(0);
    assert_eq!((rig.coins(&[1, 1]).len(), said.try_iter().count()), (2, 2));
}

#[test]
fn what_a_transient_listener_says_of_a_message_is_not_retracted_while_that_stands() {
    let mut rig = Rig::new();
    let speaker = rig.messenger.register(Ear::default(), ());
    rig.messenger.connect(Wire::on::<Coin>().transient().call(speaker, |_, _, cx| cx.broadcast(Beep(0))));
    assert_eq!(rig.coins(&[1]), ["coin 1", "beep 0"]);
    rig.load(0);
    assert_eq!(rig.coins(&[1]), NOTHING);
    rig.load(0);
    assert_eq!(rig.coins(&[1, 2]), ["coin 2", "beep 0"]);
}
