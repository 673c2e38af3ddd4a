//! What becomes of ids, values and transient things in a load, a rewind and a fork.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use messenger::prelude::*;
use messenger::{RestoreProblem, SavedGame};
use serde::{Deserialize, Serialize};

use crate::castle::{self, Herald, Keep};
use crate::fight::*;
use crate::log::{assert_log, note};
use crate::panics::assert_mentions;

#[derive(Message, Clone)]
#[message(transient)]
struct Blink;

#[listener(save)]
#[derive(Clone, Default, Serialize, Deserialize)]
struct Chest {
    odd: (f64, u128, BTreeMap<(u8, u8), String>),
    loose: HashMap<u32, u32>,
}

/// It reads back as another value.
#[listener(save)]
#[derive(Clone, Serialize, Deserialize)]
struct Leaky {
    #[serde(skip_deserializing)]
    level: u32,
}

#[task(save)]
async fn doze(task: SavedTask) {
    task.sleep(FRAME * 100).await;
}

fn orc(messenger: &mut Messenger, health: u32) -> Id<Orc> {
    messenger.register(Orc { health, poison: None }, All)
}

fn one_of_each(messenger: &mut Messenger, clock: &str) -> (Id<Orc>, TimerId, TaskId, ClockId) {
    let timer = messenger.schedule(Hit(0), Timer::after(FRAME * 100));
    (orc(messenger, 9), timer, messenger.run(|cx| cx.start(doze())), messenger.add_clock(clock))
}

fn live(messenger: &Messenger, (orc, timer, task, clock): (Id<Orc>, TimerId, TaskId, ClockId)) -> [bool; 4] {
    let has_clock = !messenger.clock(clock).now().is_zero();
    [messenger.contains(orc), messenger.timer(timer).is_some(), messenger.is_running(task), has_clock]
}

#[test]
fn an_id_from_an_abandoned_future_never_names_anything_else() {
    let mut messenger = Messenger::new();
    let (old, checkpoint) = (one_of_each(&mut messenger, "old"), messenger.checkpoint().unwrap());
    let abandoned = one_of_each(&mut messenger, "new");
    messenger.rewind(&checkpoint).unwrap();
    let (mut fork, new) = (messenger.fork().unwrap(), one_of_each(&mut messenger, "new"));
    one_of_each(&mut fork, "new");
    for game in [&mut messenger, &mut fork] {
        game.advance(FRAME);
        assert_eq!([live(game, old), live(game, abandoned)], [[true; 4], [false; 4]]);
    }
    assert_eq!([live(&messenger, new), live(&fork, new)], [[true; 4], [false; 4]]);
}

#[test]
fn a_load_makes_earlier_ids_stale_but_for_named_clocks() {
    let mut messenger = Messenger::new();
    let ids = one_of_each(&mut messenger, "day");
    messenger.advance(FRAME);
    messenger.load_game(&messenger.save_game().unwrap()).unwrap();
    assert_eq!(live(&messenger, ids), [false, false, false, true]);
}

#[test]
fn a_checkpoint_of_another_messenger_is_refused() {
    let error = Messenger::new().rewind(&Messenger::new().checkpoint().unwrap()).unwrap_err();
    assert_eq!(error.problems(), [RestoreProblem::Foreign]);
}

#[test]
fn a_fork_has_the_limits_and_no_hooks() {
    let mut messenger = Messenger::new();
    messenger.set_limits(Limits::default().with_backlog(7));
    messenger.on_unheard(|_| note("unheard"));
    let mut fork = messenger.fork().unwrap();
    fork.broadcast(Hit(1));
    assert_eq!(fork.limits().backlog, 7);
    assert_log([]);
}

#[test]
fn a_checksum_ignores_the_order_of_a_map_and_sees_its_values() {
    let checksum = |pairs: &mut dyn Iterator<Item = u32>| {
        let mut messenger = Messenger::new();
        messenger.register(Chest { loose: pairs.map(|it| (it % 50, it)).collect(), ..Chest::default() }, ());
        messenger.checksum().unwrap()
    };
    assert_eq!(checksum(&mut (0..50)), checksum(&mut (0..50).rev()));
    assert_ne!(checksum(&mut (0..50)), checksum(&mut (1..51)));
}

#[test]
fn a_transient_timer_keeps_its_remaining_time() {
    let mut messenger = Messenger::new();
    let (saved, checkpoint) = (messenger.save_game().unwrap(), messenger.checkpoint().unwrap());
    let blink = messenger.schedule(Blink, Timer::after(FRAME * 10));
    messenger.advance(FRAME * 3);
    messenger.rewind(&checkpoint).unwrap();
    messenger.advance(FRAME * 3);
    messenger.load_game(&saved).unwrap();
    assert_eq!(messenger.timer(blink).unwrap().remaining, FRAME * 4);
}

#[test]
fn transient_parts_and_wires_pass_to_the_loaded_listener_with_the_same_path() {
    let mut messenger = Messenger::new();
    let [chief, grunt] = [9, 5].map(|health| orc(&mut messenger, health));
    messenger.set_key(chief, "chief").unwrap();
    let bars = [chief, grunt].map(|orc| messenger.register_in(orc, Herald, ()));
    messenger.connect(Wire::on::<Blink>().from(chief).transient().run(|_, _| note("from the chief")));
    messenger.connect(Wire::on::<Blink>().transient().call(chief, |orc, _, _| note(format!("to {}", orc.health))));
    messenger.load_game(&messenger.save_game().unwrap()).unwrap();

    let chief: Id<Orc> = messenger.find("chief").unwrap().typed().unwrap();
    assert_eq!(bars.map(|bar| messenger.owner(bar)), [Some(chief.into()), None]);
    assert!(!messenger.contains(bars[1]));
    messenger.with(chief, |_, cx| cx.broadcast(Blink));
    assert_log(["from the chief", "to 9"]);
}

#[test]
fn a_transient_part_ends_if_a_rewind_ends_its_owner() {
    let mut messenger = Messenger::new();
    let (old, checkpoint) = (orc(&mut messenger, 1), messenger.checkpoint().unwrap());
    let bars = [old, orc(&mut messenger, 2)].map(|orc| messenger.register_in(orc, Herald, ()));
    messenger.rewind(&checkpoint).unwrap();
    assert_eq!(bars.map(|bar| messenger.contains(bar)), [true, false]);
}

#[test]
fn a_saved_value_names_a_transient_listener_only_by_its_key() {
    let mut messenger = Messenger::new();
    let herald = messenger.register(Herald, ());
    messenger.register(Keep { herald: Some(herald), ..Keep::default() }, ());
    assert_mentions(&messenger.save_game().unwrap_err().to_string(), ["`keep`", "`Herald`", "set_key"]);
    messenger.set_key(herald, "herald").unwrap();
    let (saved, mut other) = (messenger.save_game().unwrap(), castle::empty());
    assert_mentions(&Messenger::new().load_game(&saved).unwrap_err().to_string(), ["path `herald`"]);
    other.load_game(&saved).unwrap();
    assert_eq!(other.first::<Keep>().unwrap().herald, other.ids().pop());
}

#[test]
fn odd_values_go_through_json() {
    let (mut messenger, map) = (Messenger::new(), BTreeMap::from([((1, 2), "\"\n\u{0}".to_owned())]));
    messenger.register(Chest { odd: (f64::NAN, u128::MAX, map.clone()), ..Chest::default() }, ());
    let text = serde_json::to_string(&messenger.save_game().unwrap()).unwrap();
    messenger.load_game(&serde_json::from_str::<SavedGame>(&text).unwrap()).unwrap();
    let odd = &messenger.first::<Chest>().unwrap().odd;
    assert!(odd.0.is_nan() && odd.1 == u128::MAX && odd.2 == map);
}

#[test]
fn a_value_that_would_load_as_another_is_not_saved() {
    let mut messenger = Messenger::new();
    messenger.register(Leaky { level: 3 }, ());
    assert_mentions(&messenger.save_game().unwrap_err().to_string(), ["`leaky`", "would not load again"]);
}

#[test]
fn a_diff_names_the_field() {
    let mut messenger = Messenger::new();
    let chief = orc(&mut messenger, 9);
    messenger.set_key(chief, "chief").unwrap();
    let before = messenger.save_game().unwrap();
    messenger.send_to(chief, Hit(2));
    messenger.enqueue(Hit(1));
    let lines = Vec::from_iter(before.diff(&messenger.save_game().unwrap()).iter().map(ToString::to_string));
    assert_eq!(lines, ["listener `orc` #0 (chief), health: 9 -> 7", "queued `general.hit`: nothing -> 1"]);
}

#[test]
fn a_diff_names_a_timers_field() {
    let mut messenger = Messenger::new();
    let timer = messenger.schedule(Hit(1), Timer::after(Duration::from_nanos(5)));
    let before = messenger.save_game().unwrap();
    messenger.retime(timer, Duration::from_nanos(7));
    let lines = Vec::from_iter(before.diff(&messenger.save_game().unwrap()).iter().map(ToString::to_string));
    assert_eq!(lines, ["timer `general.hit`, span.ns: 5 -> 7", "timer `general.hit`, due.in.ns: 5 -> 7"]);
}

#[test]
fn a_clock_that_the_game_has_made_since_a_save_ends_at_its_load() {
    let mut messenger = Messenger::new();
    let boss = orc(&mut messenger, 1);
    let (saved, checksum) = (messenger.save_game().unwrap(), messenger.checksum().unwrap());
    messenger.with(boss, |_, cx| cx.add_clock("fight"));
    messenger.advance(FRAME);
    messenger.load_game(&saved).unwrap();
    assert_eq!(messenger.checksum().unwrap(), checksum);
    let anew = messenger.add_clock("fight");
    assert!(messenger.clock(anew).now().is_zero());
}

#[task(save)]
async fn follow(task: SavedTask, other: TaskId) {
    task.join(other).await;
}

#[test]
fn a_saved_task_that_joins_a_transient_one_cannot_be_saved_until_that_ends() {
    let mut messenger = Messenger::new();
    messenger.run(|cx| {
        let fade = cx.spawn_transient(async |task| task.sleep(FRAME).await);
        cx.start(follow(fade));
    });
    assert_mentions(&messenger.save_game().unwrap_err().to_string(), ["follow", "transient task"]);
    messenger.advance(FRAME);
    messenger.save_game().unwrap();
}

#[derive(Message, Serialize, Deserialize)]
#[message(save)]
struct Autofire;

#[test]
fn an_endless_timer_with_a_key_needs_an_owner_that_a_load_can_find() {
    let mut messenger = Messenger::new();
    let (target, pad) = (orc(&mut messenger, 1), messenger.transient_group());
    messenger.with(pad, |_, cx| cx.schedule(Autofire, Timer::every(FRAME).to(target).key("fire")));
    assert_mentions(&messenger.save_game().unwrap_err().to_string(), ["autofire", "set_key"]);
    messenger.set_key(pad, "pad").unwrap();
    messenger.load_game(&messenger.save_game().unwrap()).unwrap();
    assert_eq!(messenger.cancel(Timers::of(pad).key("fire")), 1);
}

#[test]
fn a_crowd_is_copied_and_put_back_whatever_has_come_and_gone_among_it() {
    let mut messenger = Messenger::new();
    let healths = |messenger: &Messenger| messenger.iter::<Orc>().map(|(id, orc)| (id, orc.health)).collect::<Vec<_>>();
    let mut kept = Vec::new();
    for round in 0..6 {
        (0..70).for_each(|number| _ = orc(&mut messenger, round * 100 + number));
        for _ in 0..2 {
            kept.push((messenger.checkpoint().unwrap(), healths(&messenger)));
            messenger.iter_mut::<Orc>().for_each(|(_, orc)| orc.health += 1000);
        }
        messenger.ids::<Orc>().into_iter().step_by(round as usize + 2).for_each(|id| _ = messenger.remove(id));
    }
    for at in [0, 1, 0, 11, 10, 4, 7, 6, 6, 2] {
        messenger.rewind(&kept[at].0).unwrap();
        assert_eq!(healths(&messenger), kept[at].1);
        assert_eq!(healths(&messenger.fork().unwrap()), kept[at].1);
    }
}

#[test]
fn a_timer_that_a_retime_has_made_overdue_keeps_its_time_in_every_sort_of_copy() {
    let mut messenger = Messenger::new();
    let timer = messenger.schedule(Autofire, Timer::every(FRAME * 10));
    messenger.advance(FRAME * 6);
    messenger.retime(timer, FRAME * 4);
    let game = serde_json::to_string(&messenger.save_game().unwrap()).unwrap();
    let snapshot = serde_json::to_string(&messenger.save().unwrap()).unwrap();
    let by = (FRAME * 2).as_nanos();
    assert!(game.contains(r#""due":"overdue""#) && game.contains(&format!(",{by}]")), "{game}");
    assert!(snapshot.contains(&format!(r#"{{"overdue_ns":{by}}}"#)), "{snapshot}");

    let mut copies = [Messenger::new(), Messenger::new(), messenger.fork().unwrap()];
    copies[0].load_game(&serde_json::from_str(&game).unwrap()).unwrap();
    copies[1].restore(&serde_json::from_str(&snapshot).unwrap()).unwrap();
    for mut copy in copies {
        assert_eq!(copy.checksum().unwrap(), messenger.checksum().unwrap());
        let timer = copy.timers(Timers::all()).next().unwrap().id;
        copy.retime(timer, FRAME * 10);
        assert_eq!(copy.timer(timer).unwrap().remaining, FRAME * 4);
    }
}

#[test]
fn restored_has_no_cause_in_the_history() {
    let mut messenger = Messenger::new();
    messenger.record(8);
    let before = messenger.checkpoint().unwrap();
    messenger.connect(Wire::on::<Blink>().once().transient().run(|_, cx| cx.broadcast(Autofire)));
    messenger.broadcast(Blink);
    messenger.rewind(&before).unwrap();
    messenger.process();
    let causes: Vec<_> = messenger.history().iter().map(|entry| entry.cause.is_some()).collect();
    assert_eq!(causes, [false, true, false]);
}

#[test]
fn successor_finds_the_loaded_listener_with_the_same_path() {
    let mut messenger = Messenger::new();
    let [chief, unkeyed] = [1, 2].map(|health| orc(&mut messenger, health));
    messenger.set_key(chief, "chief").unwrap();
    let saved = messenger.save_game().unwrap();
    assert_eq!(messenger.successor(chief), None);
    for _ in 0..4 {
        messenger.load_game(&saved).unwrap();
        assert_eq!([chief, unkeyed].map(|id| messenger.successor(id)), [Some(messenger.find("chief").unwrap()), None]);
    }
    messenger.remove(messenger.find("chief").unwrap());
    let usurper = orc(&mut messenger, 3);
    messenger.set_key(usurper, "chief").unwrap();
    assert_eq!(messenger.successor(chief), None);
}

#[test]
fn a_timer_that_a_retime_has_made_endless_keeps_its_time_in_every_sort_of_copy() {
    let mut messenger = Messenger::new();
    let timer = messenger.schedule(Autofire, Timer::every(FRAME * 10));
    messenger.advance(FRAME * 6);
    messenger.retime(timer, Duration::MAX);

    let mut copies = [Messenger::new(), Messenger::new(), messenger.fork().unwrap()];
    copies[0].load_game(&messenger.save_game().unwrap()).unwrap();
    copies[1].restore(&messenger.save().unwrap()).unwrap();
    for mut copy in copies {
        copy.process();
        assert_eq!((copy.checksum().unwrap(), copy.next_due()), (messenger.checksum().unwrap(), None));
        let timer = copy.timers(Timers::all()).next().unwrap().id;
        copy.retime(timer, FRAME * 10);
        assert_eq!(copy.timer(timer).unwrap().remaining, FRAME * 4);
    }
}

#[wire(save)]
fn show_deaths(orc: Id<Orc>, screen: Id<Group>) -> SavedWire {
    SavedWire::on::<Died>().from(orc).call(screen, |_, _, _| note("shown"))
}

#[test]
fn a_saved_wire_to_something_transient_comes_back_in_a_load_and_leaves_checksums_alone() {
    let mut messenger = Messenger::new();
    let (first, screen) = (orc(&mut messenger, 1), messenger.transient_group());
    messenger.set_key(screen, "screen").unwrap();
    messenger.connect(show_deaths(first, screen));
    orc(&mut messenger, 2);
    let checksum = messenger.checksum().unwrap();
    assert_eq!(messenger.fork().unwrap().checksum().unwrap(), checksum);

    messenger.load_game(&messenger.save_game().unwrap()).unwrap();
    let first = messenger.ids::<Orc>()[0];
    messenger.with(first, |_, cx| cx.broadcast(Died(first)));
    assert_log(["shown"]);
    let checksum = messenger.checksum().unwrap();
    messenger.remove(screen);
    assert_eq!(messenger.checksum().unwrap(), checksum);
}

#[wire(save)]
fn bind_key(pad: Id<Group>, orc: Id<Orc>) -> SavedWire {
    SavedWire::on::<Autofire>().from(pad).owner(orc).call(orc, |orc, _, _| orc.health += 1)
}

#[test]
fn a_tape_records_a_new_saved_wire_from_something_transient() {
    let start = || {
        let mut messenger = Messenger::new();
        let pad = messenger.transient_group();
        messenger.set_key(pad, "pad").unwrap();
        (messenger, pad)
    };
    let ((mut messenger, pad), (mut player, _)) = (start(), start());
    let target = orc(&mut messenger, 1);
    messenger.start_tape(FRAME * 100).unwrap();
    messenger.advance(FRAME);
    messenger.connect(bind_key(pad, target));
    messenger.advance(FRAME);
    messenger.with(pad, |_, cx| cx.broadcast(Autofire));
    messenger.advance(FRAME);
    let mut playback = messenger.tape().unwrap().play(&mut player).unwrap();
    while playback.step(&mut player).unwrap() {}
    assert_eq!(player.first::<Orc>().unwrap().health, 2);
}

#[derive(Message, Serialize, Deserialize)]
#[message(save, sticky)]
struct Tide;

#[wire(save)]
fn show_tide(screen: Id<Group>) -> SavedWire {
    SavedWire::on::<Tide>().call(screen, |_, _, _| {})
}

#[test]
fn a_sticky_value_that_is_owed_to_such_a_wire_leaves_checksums_alone() {
    let mut messenger = Messenger::new();
    let screen = messenger.transient_group();
    messenger.broadcast(Tide);
    messenger.connect(show_tide(screen));
    assert_eq!(messenger.fork().unwrap().checksum().unwrap(), messenger.checksum().unwrap());
}

#[test]
fn clocks_that_the_game_has_made_keep_their_order_and_their_transient_timers_through_a_load() {
    #[listener(save)]
    #[derive(Clone, Serialize, Deserialize)]
    struct Dials(Vec<ClockId>);

    let mut messenger = Messenger::new();
    let (day, dials) = (messenger.add_clock("day"), messenger.register(Dials(Vec::new()), ()));
    messenger.with(dials, |dials, cx| dials.0 = vec![day, cx.own_clock(cx.id()), cx.add_clock("tide")]);
    let tide = messenger[dials].0[2];
    messenger.clock_mut(tide).pause();
    let blink = messenger.schedule(Blink, Timer::after(FRAME).on(tide));

    messenger.load_game(&messenger.save_game().unwrap()).unwrap();
    let clocks = messenger.first::<Dials>().unwrap().0.clone();
    assert!(clocks.is_sorted() && clocks[0] == day, "{clocks:?}");
    messenger.advance(FRAME * 2);
    assert!(messenger.timer(blink).is_some());
    messenger.clock_mut(clocks[2]).resume();
    messenger.advance(FRAME * 2);
    assert!(messenger.timer(blink).is_none());
}
