//! A loop that is not certain is cut while it runs, and nothing else is.

use std::cell::Cell;
use std::rc::Rc;

use crate::cast::*;

const FOR_EVER: &str = "on = 'combat.hit'; send = 'combat.hit'; filter = 'message.damage > 0'";
const HIT_HURTS: &str = "on = 'combat.hit'; send = 'combat.hurt'";

/// Counts every message from now on.
fn count(messenger: &mut Messenger) -> Rc<Cell<usize>> {
    let steps = Rc::new(Cell::new(0));
    let counter = Rc::clone(&steps);
    messenger.tap(All, move |_, _| counter.set(counter.get() + 1));
    steps
}

/// With no hook a runaway would panic. The second message shows that the wires live on, with a new allowance.
#[track_caller]
fn assert_cut(messenger: &mut Messenger) {
    let steps = count(messenger);
    for faults in 1..=2 {
        messenger.broadcast(hit(1));
        assert!((40..10_000).contains(&steps.get()), "{} steps", steps.get());
        assert_eq!(messenger.data_faults(), faults);
        steps.set(0);
    }
}

#[test]
fn however_fast_it_grows() {
    for wires in [1, 2, 3, 50] {
        assert_cut(&mut wired(&wire(FOR_EVER).repeat(wires)).messenger);
    }
}

#[test]
fn across_files_and_objects() {
    let mut messenger = wired(&wire(HIT_HURTS)).messenger;
    messenger
        .load_wiring(&wire(
            "on = 'combat.hurt'; send = 'combat.hit'; map = { speed = 0, key = '\"W\"', note = '\"\"' }",
        ))
        .unwrap();
    assert_cut(&mut messenger);

    let mut messenger = Messenger::new();
    for _ in 0..20 {
        let orc = messenger.group();
        messenger.load_wiring_in(orc, &wire(&format!("{FOR_EVER}; from = '/'"))).unwrap();
    }
    assert_cut(&mut messenger);
}

/// Answers a hurt.
struct Thorns(fn(&mut Thorns, &mut Context));

#[handler]
impl OnHurt for Thorns {
    fn _on_hurt(&mut self, _: &Hurt, cx: &mut Context) {
        (self.0)(self, cx);
    }
}

#[test]
fn through_handlers_nested_calls_and_new_tasks() {
    let answers: [fn(&mut Thorns, &mut Context); 5] = [
        |_, cx| cx.broadcast(hit(1)),
        |_, cx| (0..2).for_each(|_| cx.broadcast(hit(1))),
        |_, cx| {
            cx.broadcast(hit(1));
            (0..1000).for_each(|_| cx.broadcast(Tick));
        },
        |me, cx| _ = cx.resolve(me, hit(1)),
        |_, cx| _ = cx.spawn(async |task| task.run(|cx| cx.broadcast(hit(1))).await),
    ];
    for (number, answer) in answers.into_iter().enumerate() {
        for to in ["", "to = 'thorns'"] {
            println!("answer {number} {to}");
            let mut messenger = Messenger::new();
            let thorns = messenger.register(Thorns(answer), ());
            messenger.set_key(thorns, "thorns").unwrap();
            if to.is_empty() {
                messenger.subscribe::<Hurt, _>(thorns);
            }
            messenger.load_wiring(&wire(&format!("{HIT_HURTS}; {to}"))).unwrap();
            assert_cut(&mut messenger);
        }
    }
}

#[test]
fn through_a_waiting_task() {
    let Scene { mut messenger, hero, .. } = wired(&wire(HIT_HURTS));
    messenger.with(hero, |_, cx| {
        cx.spawn(async |task| {
            loop {
                task.next::<Hurt>().await;
                task.run(|cx| cx.broadcast(hit(1))).await;
            }
        })
    });
    assert_cut(&mut messenger);
}

#[test]
fn the_fault_names_a_wire_of_the_loop_and_other_messages_go_on() {
    let file = wire("on = 'combat.hit'; send = 'general.tick'") + wire(FOR_EVER).as_str();
    let mut messenger = wired(&file).messenger;
    let (faults, ticks) = (collect_faults(&mut messenger), count(&mut messenger));
    messenger.enqueue(hit(1));
    messenger.process();
    assert!(matches!(faults.take()[..], [Fault::Wiring { line: 4, .. }]));
    ticks.set(0);
    messenger.broadcast(hit(0));
    assert_eq!((ticks.get(), faults.take().len()), (2, 0));
}

#[test]
fn one_in_each_of_a_crowd_does_not_add_up_to_a_runaway() {
    let mut messenger = Messenger::new();
    messenger.set_limits(Limits::default().with_cascade(10_000));
    let orcs = [(); 100].map(|()| messenger.group());
    let start = wire("on = 'combat.hurt'; from = '/'; send = 'general.tick'");
    let file = start + wire("on = 'general.tick'; send = 'general.tick'; filter = 'message == ()'").as_str();
    orcs.iter().for_each(|&orc| _ = messenger.load_wiring_in(orc, &file).unwrap());
    messenger.broadcast(Hurt { damage: 1 });
    assert_eq!(messenger.data_faults(), 1);
}

#[test]
fn loops_that_end_are_left_alone_however_many_there_are() {
    let countdown = "on = 'combat.hurt'; map.damage = 'max(message.damage - 1, 0)'; send = 'combat.hurt'; filter = 'message.damage > 0'";
    let mut messenger = Messenger::new();
    let file = wire(&format!("{HIT_HURTS}; from = '/'")) + wire(countdown).as_str();
    for _ in 0..1000 {
        let orc = messenger.group();
        messenger.load_wiring_in(orc, &file).unwrap();
    }
    let steps = count(&mut messenger);
    messenger.broadcast(hit(10));
    assert_eq!((steps.get(), messenger.data_faults()), (1 + 1000 * 11, 0));

    let mut messenger = wired(&wire(countdown)).messenger;
    let steps = count(&mut messenger);
    messenger.run(|cx| (0..4000).for_each(|_| cx.broadcast(Hurt { damage: 3 })));
    assert_eq!((steps.get(), messenger.data_faults()), (4000 * 4, 0));
}

#[test]
fn a_crowd_that_answers_a_wire_is_no_loop() {
    let mut messenger = wired(&wire(HIT_HURTS)).messenger;
    let file = wire("on = 'combat.hurt'; from = '/'; send = 'general.tick'")
        + wire("on = 'general.tick'; send = 'general.seen'; map.used = true").as_str();
    for _ in 0..6000 {
        let orc = messenger.group();
        messenger.load_wiring_in(orc, &file).unwrap();
    }
    let steps = count(&mut messenger);
    messenger.broadcast(hit(1));
    assert_eq!((steps.get(), messenger.data_faults()), (2 + 6000 * 2, 0));
}

const CALL_FOR_HELP: &str = "on = 'general.wind'; to = '/spawner'";

/// Makes orcs whose wires are late for the wind, and so call for more.
struct Spawner(fn(&mut Context));

fn spawn_orc(cx: &mut Context) {
    let orc = cx.group();
    cx.load_wiring_in(orc, &wire(&format!("{CALL_FOR_HELP}; from = '/'"))).unwrap();
}

#[handler]
impl OnWind for Spawner {
    fn _on_wind(&mut self, _: &Wind, cx: &mut Context) {
        (self.0)(cx);
    }
}

#[handler]
impl OnTick for Spawner {
    fn _on_tick(&mut self, _: &Tick, cx: &mut Context) {
        spawn_orc(cx);
    }
}

fn spawning(answer: fn(&mut Context)) -> Messenger {
    let mut messenger = Messenger::new();
    let spawner = messenger.register(Spawner(answer), ());
    messenger.set_key(spawner, "spawner").unwrap();
    messenger.subscribe::<Tick, _>(spawner);
    messenger.load_wiring(&wire(CALL_FOR_HELP)).unwrap();
    messenger
}

#[test]
fn through_sticky_replays() {
    let answers: [fn(&mut Context); 5] = [
        spawn_orc,
        |cx| {
            let orc = cx.group();
            cx.load_wiring_in(orc, &wire(&format!("{CALL_FOR_HELP}; from = '/' # {orc:?}"))).unwrap();
        },
        |cx| (0..3).for_each(|_| spawn_orc(cx)),
        |cx| cx.broadcast(Tick),
        |cx| _ = cx.spawn(async |task| task.run(spawn_orc).await),
    ];
    for answer in answers {
        let mut messenger = spawning(answer);
        messenger.set_limits(Limits::default().with_cascade(40_000));
        messenger.broadcast(Wind(1.0));
        assert_eq!(messenger.data_faults(), 1);
        // An orc and its wires are a group each.
        let orcs = messenger.ids::<Group>().len() / 2;
        assert!((1_000..10_000).contains(&orcs), "{orcs} orcs");
    }
}

#[test]
fn a_crowd_that_is_late_for_one_message_is_no_loop() {
    let mut messenger = spawning(|cx| {
        for _ in 0..6000 {
            let orc = cx.group();
            cx.load_wiring_in(
                orc,
                &wire("on = 'general.wind'; from = '/'; send = 'general.seen'; map = { used = true }"),
            )
            .unwrap();
        }
    });
    let seen = messenger.probe::<Seen>();
    messenger.broadcast(Wind(1.0));
    assert_eq!((seen.take().len(), messenger.data_faults()), (6000, 0));
}
