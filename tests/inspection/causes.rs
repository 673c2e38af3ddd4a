//! Why did this happen?

use std::cell::RefCell;
use std::rc::Rc;

use messenger::SentVia;
use messenger::prelude::*;

use crate::game::*;

/// What led to a `Died`, when `script` handles a `Ping` and other messages come between.
fn causes_of_death(script: impl FnMut(&mut Context) + 'static) -> Vec<&'static str> {
    let mut messenger = recording();
    messenger.register(Orc, All);
    messenger.register(Script::new(script), All);
    messenger.broadcast(Ping);
    for _ in 0..3 {
        messenger.broadcast(Weather("calm"));
        messenger.process();
        messenger.advance(SECOND);
    }
    let history = messenger.history();
    messages(&history.causes(history.latest::<Died>().unwrap()))
}

const CHAIN: [&str; 3] = ["general.ping", "combat.melee.hit", "combat.died"];

#[test]
fn through_a_follow_up() {
    assert_eq!(causes_of_death(|cx| cx.broadcast(Hit(10))), CHAIN);
}

#[test]
fn through_the_queue() {
    assert_eq!(causes_of_death(|cx| cx.enqueue(Hit(10))), CHAIN);
}

#[test]
fn through_a_timer() {
    assert_eq!(causes_of_death(|cx| _ = cx.schedule(Hit(10), Timer::after(2 * SECOND))), CHAIN);
}

#[test]
fn through_a_task_that_sleeps() {
    let attack = async |task: Task| {
        task.sleep(SECOND).await;
        task.next_frame().await;
        task.run(|cx| cx.broadcast(Hit(10))).await;
    };
    assert_eq!(causes_of_death(move |cx| _ = cx.spawn(attack)), CHAIN);
}

#[test]
fn through_a_task_that_joins_another() {
    let script = |cx: &mut Context| {
        let wind_up = cx.spawn(async |task| task.sleep(SECOND).await);
        cx.spawn(async move |task| {
            task.join(wind_up).await;
            task.run(|cx| cx.enqueue(Hit(10))).await;
        });
    };
    assert_eq!(causes_of_death(script), CHAIN);
}

#[test]
fn a_task_that_waits_for_a_message_goes_on_from_that() {
    let attack = async |task: Task| {
        task.next::<Weather>().await;
        task.run(|cx| cx.broadcast(Hit(10))).await;
    };
    assert_eq!(causes_of_death(move |cx| _ = cx.spawn(attack)), ["general.weather", "combat.melee.hit", "combat.died"]);
}

#[test]
fn through_an_answer() {
    #[derive(Message)]
    #[message(mutable)]
    struct MayAttack;

    let causes = causes_of_death(|cx| cx.ask_then(MayAttack, |_, cx| cx.broadcast(Hit(10))));
    assert_eq!(causes, ["general.ping", "general.may_attack", "combat.melee.hit", "combat.died"]);
}

#[test]
fn through_a_wire() {
    let mut messenger = recording();
    let orc = messenger.register(Orc, ());
    messenger.connect(Wire::on::<Ping>().map(|_| Hit(10)).to(orc));
    messenger.broadcast(Ping);
    let history = messenger.history();
    assert_eq!(messages(&history.causes(history.latest::<Died>().unwrap())), ["general.ping", "combat.died"]);
}

#[test]
fn what_the_game_loop_sends_has_no_cause() {
    let mut messenger = recording();
    messenger.broadcast(Ping);
    messenger.enqueue(Hit(1));
    messenger.schedule(Hit(2), Timer::after(SECOND));
    messenger.run(|cx| cx.broadcast(Hit(3)));
    messenger.process();
    messenger.advance(SECOND);
    let causes: Vec<_> = messenger.history().iter().map(|entry| entry.cause).collect();
    assert_eq!(causes, [None; 4]);
}

#[test]
fn a_replay_is_marked_as_one() {
    let mut messenger = recording();
    messenger.broadcast(Weather("rain"));
    messenger.register(Sound, All);
    messenger.process();
    let ways: Vec<_> = messenger.history().iter().map(|entry| (entry.via, entry.heard)).collect();
    assert_eq!(ways, [(SentVia::Call, 0), (SentVia::Replay, 1)]);
}

#[test]
fn a_cause_that_has_left_the_ring_is_still_named() {
    let mut messenger = Messenger::new();
    messenger.record(2);
    messenger.register(Orc, All);
    messenger.register(Script::new(|cx| cx.broadcast(Hit(10))), All);
    messenger.broadcast(Ping);
    let history = messenger.history();
    let causes = history.causes(history.latest::<Died>().unwrap());
    assert_eq!(messages(&causes), CHAIN[1..]);
    assert!(causes.to_string().starts_with("[2] 0ns combat.melee.hit: Hit(10) (caused by [1])\n"), "{causes}");
}

#[test]
fn it_prints_as_a_tree() {
    let mut messenger = recording();
    messenger.register(Orc, All);
    let script = |cx: &mut Context| {
        cx.broadcast(Hit(10));
        cx.broadcast(Weather("storm"));
    };
    messenger.register(Script::new(script), All);
    messenger.broadcast(Ping);
    messenger.broadcast(Hit(1));
    let tree = messenger.history().to_string();
    let expected = [
        "[1] 0ns general.ping",
        "├─ [2] 0ns combat.melee.hit: Hit(10)",
        "│  └─ [4] 0ns combat.died: Died",
        "└─ [3] 0ns general.weather: Weather(\"storm\")",
        "[5] 0ns combat.melee.hit: Hit(1)",
    ];
    assert_eq!(tree.lines().filter(|line| line.contains('[')).collect::<Vec<_>>(), expected);
}

#[test]
fn a_runaway_names_the_lines_that_send() {
    let mut messenger = Messenger::new();
    let faults = Rc::new(RefCell::new(Vec::new()));
    let seen = Rc::clone(&faults);
    messenger.on_fault(move |fault| seen.borrow_mut().push(fault.clone()));
    messenger.set_limits(Limits::default().with_cascade(100));
    let first = line!() + 1;
    messenger.register(Script::new(|cx| cx.broadcast(Died)), All);
    messenger.connect(Wire::on::<Died>().run(|_, cx| cx.broadcast(Ping)));
    messenger.broadcast(Ping);
    let [fault @ Fault::Runaway { sent_from, .. }] = &faults.take()[..] else { panic!("expected one runaway") };
    assert!(sent_from.iter().map(|call| call.line()).eq([first, first + 1]));
    assert!(fault.to_string().contains(&format!("{}:{first}", file!())));
}

#[test]
fn a_guard_that_the_game_loop_drops_has_no_message_for_its_cause() {
    let calls: [fn(&mut Messenger); 4] = [
        |messenger| _ = messenger.process(),
        |messenger| messenger.advance(SECOND),
        |messenger| _ = messenger.broadcast(Weather("calm")),
        |messenger| messenger.enqueue(Weather("calm")),
    ];
    for call in calls {
        let mut messenger = recording();
        let orc = messenger.register(Orc, ());
        let resting = messenger.with(orc, |_, cx| cx.spawn(async |task| task.sleep(60 * SECOND).await)).unwrap();
        messenger.run(|cx| {
            cx.spawn(async move |task| {
                task.join(resting).await;
                task.run(|cx| cx.broadcast(Died)).await;
            })
        });
        let guard = messenger.guard(orc);
        messenger.broadcast(Ping);
        drop(guard);
        call(&mut messenger);
        messenger.process();
        assert_eq!(messenger.history().latest::<Died>().unwrap().cause, None);
    }
}
