//! A fork may be built in one that has been dropped, and a load may use the slots of outgoing listeners. Neither may show.

use std::cell::Cell;
use std::fmt::Debug;
use std::rc::Rc;

use messenger::prelude::*;
use messenger::{Added, Group, Lifecycle, Removed, SavedGame};
use serde::{Deserialize, Serialize};

use crate::castle::{Archer, Keep, March};
use crate::fight::FRAME;
use crate::log::{note, take_log};
use crate::town::{self, Dice};

fn seeds(usual: u64) -> impl Iterator<Item = u64> {
    0..std::env::var("GAMES").map_or(usual, |count| count.parse().unwrap())
}

#[test]
fn a_fork_plays_as_a_new_one_whatever_those_before_it_did() {
    for seed in seeds(4) {
        let [mut reusing, mut building] = [(); 2].map(|()| town::start(seed, seed % 2 == 0, true));
        let mut dice = Dice(seed).split().split();
        for frame in 0..12 {
            assert_eq!(town::play(&mut reusing, seed, frame), town::play(&mut building, seed, frame));
            for _ in 0..3 {
                let other = dice.below(1000).into();
                let dice = dice.split();
                let [reused, new] = [(&reusing, true), (&building, false)]
                    .map(|(game, reuses)| look_ahead(game, other, dice, 2, reuses));
                let difference = reused.iter().zip(&new).find(|(reused, new)| reused != new);
                assert!(reused == new, "seed {seed}, frame {frame}: {difference:#?}");
                reusing.run(|_| {});
                building.run(|_| {});
                take_log();
            }
        }
    }
}

/// Gives the log and the checksums of a fork and of its own forks.
fn look_ahead(original: &Messenger, seed: u64, mut dice: Dice, depth: u32, reuses: bool) -> Vec<String> {
    let mut fork = original.fork().unwrap();
    assert_eq!(fork.checksum(), original.checksum());
    town::furnish(&mut fork, dice.one_in(2));
    let mut log = take_log();
    for frame in 0..dice.below(3) {
        log.extend(town::play(&mut fork, seed, frame));
        log.push(format!("{:?} {:?}", fork.checksum(), fork.next_due()));
        if depth > 0 && dice.one_in(2) {
            log.extend(look_ahead(&fork, seed + 1, dice.split(), depth - 1, reuses));
        }
    }
    // A fork that a guard outlives is not used again.
    let _outliving = (!reuses).then(|| fork.remover());
    drop(fork);
    log
}

thread_local!(static ALIVE: Cell<i32> = const { Cell::new(0) });

#[derive(Debug, Serialize, Deserialize)]
#[serde(from = "()", into = "()")]
struct Counted;

impl From<()> for Counted {
    fn from((): ()) -> Self {
        ALIVE.set(ALIVE.get() + 1);
        Self
    }
}

impl From<Counted> for () {
    fn from(_: Counted) {}
}

impl Clone for Counted {
    fn clone(&self) -> Self {
        ().into()
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        ALIVE.set(ALIVE.get() - 1);
    }
}

#[listener(save)]
#[derive(Clone, Serialize, Deserialize)]
struct Sheep(u32, Counted);

#[derive(Message, Clone, Debug, Serialize, Deserialize)]
#[message(save)]
struct Bleat(Counted);

#[derive(Message, Clone, Serialize, Deserialize)]
#[message(save, sticky)]
struct Season(Counted);

#[derive(Message)]
#[message(transient)]
struct Whistle;

#[derive(Message)]
#[message(transient, sticky)]
struct Light;

#[listener(transient)]
struct Bell(u32);

/// Each notes who has heard what from whom.
macro_rules! hearing {
    ($($handler:ident $method:ident $message:ident),*) => {$(
        hearing!(Sheep: $handler $method $message);
        hearing!(Bell: $handler $method $message);
    )*};
    ($listener:ident: $handler:ident $method:ident $message:ident) => {
        #[handler]
        impl $handler for $listener {
            fn $method(&mut self, _: &$message, cx: &mut Context) {
                note(format!("{} {} hears {} from {}", stringify!($listener), self.0, stringify!($message), sender(cx)));
            }
        }
    };
}

hearing!(OnBleat _on_bleat Bleat, OnSeason _on_season Season, OnWhistle _on_whistle Whistle, OnLight _on_light Light);

fn sender(cx: &Context) -> String {
    format!("{:?}", cx.sender().map(|id| (cx.contains(id), id.typed::<Sheep>().and_then(|id| Some(cx.get(id)?.0)))))
}

#[wire(save)]
fn answer(sheep: Id<Sheep>, name: u32) -> SavedWire {
    SavedWire::on::<Whistle>().from(sheep).run(move |_, _| note(format!("answer {name}")))
}

#[wire(save)]
fn hoard(wool: Counted) -> SavedWire {
    SavedWire::on::<Whistle>().run(move |_, _| note(format!("{wool:?}")))
}

#[task(save)]
async fn graze(task: SavedTask, name: u32, grass: Counted) {
    task.next::<Bleat>().await;
    note(format!("grazes {name} {grass:?}"));
}

fn sheep(name: u32) -> Sheep {
    Sheep(name, ().into())
}

#[test]
fn a_fork_drops_all_its_values_and_hooks_when_it_is_dropped() {
    let mut original = Messenger::new();
    let dolly = original.register(sheep(1), All);
    original.with(dolly, |_, cx| cx.start(graze(1, ().into())));
    original.schedule(Bleat(().into()), Timer::every(FRAME).to(dolly));
    original.broadcast(Season(().into()));
    original.enqueue(Bleat(().into()));
    let (alive, held) = (ALIVE.get(), Rc::new(()));
    for round in 0..6 {
        let mut fork = original.fork().unwrap();
        fork.connect(hoard(().into()));
        match round % 3 {
            0 => drop(fork.checkpoint().unwrap()),
            1 => fork.load_game(&fork.save_game().unwrap()).unwrap(),
            _ => {}
        }
        let [hook, wire] = [(); 2].map(|()| Rc::clone(&held));
        fork.on_unheard(move |_| drop(Rc::clone(&hook)));
        fork.connect(Wire::on::<Bleat>().run(move |_, _| drop(Rc::clone(&wire))));
        fork.register(sheep(2), All);
        fork.schedule(Bleat(().into()), Timer::after(FRAME));
        assert!(ALIVE.get() > alive + 5);
        drop(fork);
        assert_eq!((ALIVE.get(), Rc::strong_count(&held)), (alive, 1));
    }
    let wire = original.connect(hoard(().into()));
    drop(original.fork());
    original.remove(wire);
    // That replaces its own record of the wire.
    drop(original.checkpoint());
    assert_eq!(ALIVE.get(), alive);
    let outliving = original.fork().unwrap();
    drop((original, outliving));
    assert_eq!(ALIVE.get(), 0);
}

#[test]
fn what_was_taken_from_a_fork_does_not_reach_the_next() {
    let mut original = Messenger::new();
    let dolly = original.register(sheep(1), All);
    let mut first = original.fork().unwrap();
    let (lamb, guard, remote) = (first.register(sheep(2), All), first.guard(dolly), first.remote());
    drop(first);
    let mut second = original.fork().unwrap();
    let remote_of_second = second.remote();
    drop(guard);
    assert!(remote.enqueue(Whistle).is_err());
    second.register(sheep(3), All);
    assert_eq!((second.process().delivered, second.contains(dolly), second.contains(lamb)), (0, true, false));
    drop(second);
    assert!(remote_of_second.enqueue(Whistle).is_err());
    assert_eq!(original.fork().unwrap().process().delivered, 0);
}

/// A fork shows the same whether or not another has been changed and dropped before it.
#[track_caller]
fn assert_unchanged_by<R: PartialEq + Debug>(
    original: &mut Messenger,
    change: fn(&mut Messenger),
    look: fn(&mut Messenger) -> R,
) {
    original.shrink_to_fit();
    let expected = (look(&mut original.fork().unwrap()), take_log());
    original.shrink_to_fit();
    change(&mut original.fork().unwrap());
    take_log();
    assert_eq!((look(&mut original.fork().unwrap()), take_log()), expected);
}

#[test]
fn a_fork_has_none_of_the_ids_clocks_or_settings_of_the_one_before() {
    let original = &mut Messenger::new();
    let dolly = original.register(sheep(1), All);
    original.with(dolly, |_, cx| cx.add_clock("day"));
    original.add_transient_clock("menu");
    let make: fn(&mut Messenger) -> _ = |fork| {
        let (lamb, timer) = (fork.register(sheep(2), All), fork.schedule(Whistle, Timer::after(FRAME)));
        format!("{:?}", (lamb, timer, fork.own_clock(lamb)))
    };
    assert_unchanged_by(
        original,
        |fork| _ = (fork.register(sheep(2), All), fork.schedule(Whistle, Timer::after(FRAME))),
        make,
    );
    assert_unchanged_by(original, |fork| _ = fork.own_clock(fork.ids::<Sheep>()[0]), make);
    assert_unchanged_by(
        original,
        |fork| _ = (fork.add_transient_clock("pause"), fork.advance(FRAME)),
        |fork| format!("{fork:?}"),
    );
    assert_unchanged_by(
        original,
        |fork| (0..3).for_each(|step| fork.enqueue(March(step))),
        |fork| fork.process().coalesced,
    );
    // A load keeps only the clocks that the game loop has named.
    assert_unchanged_by(
        original,
        |fork| _ = fork.add_clock("day"),
        |fork| {
            fork.load_game(&Messenger::new().save_game().unwrap()).unwrap();
            format!("{fork:?}")
        },
    );
}

#[test]
fn a_watcher_that_the_original_has_lost_watches_nothing_in_the_next_fork() {
    let mut original = Messenger::new();
    let keep = original.register(Keep::default(), Lifecycle);
    drop(original.fork());
    original.remove(keep);
    let mut fork = original.fork().unwrap();
    fork.register(Archer { name: "Ann".to_owned() }, ());
    assert_eq!(fork.next_due(), None, "no `Added` waits");
}

#[test]
fn an_owner_of_many_parts_finds_the_loaded_ones() {
    let mut messenger = Messenger::new();
    let shepherd = messenger.register(sheep(0), All);
    (1..=40).for_each(|name| _ = messenger.register_in(shepherd, sheep(name), All));
    assert_eq!(messenger.send_to(shepherd, Whistle).heard, 41);
    messenger.load_game(&messenger.save_game().unwrap()).unwrap();
    assert_eq!(messenger.send_to(messenger.ids::<Sheep>()[0], Whistle).heard, 41);
}

#[test]
fn a_part_that_a_load_removes_still_has_its_own_owner() {
    let mut messenger = Messenger::new();
    let dolly = messenger.register(sheep(1), All);
    let saved = messenger.save_game().unwrap();
    messenger.register_in(dolly, Archer { name: "Ann".to_owned() }, ());
    let tell = move |gone: &Removed<Archer>, cx: &mut Context| note(format!("{}", cx.owner_as(gone.id) == Some(dolly)));
    messenger.connect(Wire::on::<Removed<Archer>>().transient().run(tell));
    messenger.load_game(&saved).unwrap();
    messenger.process();
    assert_eq!(take_log(), ["true"]);
}

#[test]
fn a_timer_that_passes_to_a_loaded_listener_follows_its_clock() {
    let mut messenger = Messenger::new();
    let (dolly, night) = (messenger.register(sheep(1), ()), messenger.add_clock("night"));
    messenger.set_key(dolly, "dolly").unwrap();
    messenger.clock_mut(night).pause();
    let saved = messenger.save_game().unwrap();
    messenger.set_clock(dolly, night);
    messenger.schedule(Whistle, Timer::after(FRAME).to(dolly));
    messenger.load_game(&saved).unwrap();
    messenger.advance(FRAME);
    assert_eq!(take_log(), ["Sheep 1 hears Whistle from None"]);
}

#[listener(save, old_saves = keep)]
#[derive(Clone, Serialize, Deserialize)]
struct Tally(u32);

hearing!(Tally: OnBleat _on_bleat Bleat);

#[wire(save)]
fn count(sheep: Id<Sheep>, tally: Id<Tally>) -> SavedWire {
    SavedWire::on::<Whistle>().from(sheep).owner(tally).map(|_| Bleat(().into())).to(tally)
}

#[wire(save)]
fn call_back(tally: Id<Tally>, sheep: Id<Sheep>) -> SavedWire {
    SavedWire::on::<Whistle>().owner(tally).map(|_| Bleat(().into())).to(sheep)
}

/// Its wires and timers keep their ids, and pass to the loaded listeners.
#[test]
fn a_feature_that_stays_through_a_load_is_right_in_forks_and_rewinds_on_either_side() {
    let mut messenger = Messenger::new();
    let dolly = messenger.register(sheep(1), ());
    messenger.set_key(dolly, "dolly").unwrap();
    let old = serde_json::to_string(&messenger.save_game().unwrap()).unwrap().replace(r#""tally","#, "");
    let tally = messenger.register(Tally(2), ());
    messenger.connect(count(dolly, tally));
    messenger.connect(call_back(tally, dolly));
    messenger.with(dolly, |_, cx| cx.schedule(Bleat(().into()), Timer::after(FRAME).to(tally).owner(tally)));
    let future = |game: &mut Messenger| {
        let checksum = game.checksum().unwrap();
        game.with(game.ids::<Sheep>()[0], |_, cx| cx.broadcast(Whistle));
        game.advance(FRAME);
        (checksum, take_log())
    };
    let (before, expected) = (messenger.checkpoint().unwrap(), future(&mut messenger.fork().unwrap()));
    assert_eq!(expected.1.len(), 3, "{expected:?}");
    drop(messenger.fork());
    messenger.load_game(&serde_json::from_str(&old).unwrap()).unwrap();
    let (after, checksum, mut loaded) =
        (messenger.checkpoint().unwrap(), messenger.checksum().unwrap(), Messenger::new());
    loaded.load_game(&messenger.save_game().unwrap()).unwrap();
    assert_eq!(future(&mut messenger.fork().unwrap()), (checksum, expected.1.clone()));
    assert_eq!(future(&mut loaded), (checksum, expected.1.clone()));
    for (checkpoint, checksum) in [(&before, expected.0), (&after, checksum)] {
        messenger.rewind(checkpoint).unwrap();
        assert_eq!(messenger.checksum().unwrap(), checksum);
    }
    messenger.rewind(&before).unwrap();
    assert_eq!(future(&mut messenger), expected);
}

/// Its function takes an `Id<Sheep>`, so no save could hold it with another source.
#[test]
fn a_saved_wire_that_stays_ends_with_a_source_whose_path_is_loaded_as_another_type() {
    let mut messenger = Messenger::new();
    let group = messenger.group();
    messenger.set_key(group, "dolly").unwrap();
    let old = serde_json::to_string(&messenger.save_game().unwrap()).unwrap().replace(r#""tally","#, "");
    messenger.remove(group);
    let (dolly, tally) = (messenger.register(sheep(1), ()), messenger.register(Tally(2), ()));
    messenger.set_key(dolly, "dolly").unwrap();
    let wire = messenger.connect(count(dolly, tally));
    messenger.load_game(&serde_json::from_str(&old).unwrap()).unwrap();
    let mut loaded = Messenger::new();
    loaded.load_game(&messenger.save_game().unwrap()).unwrap();
    assert_eq!(loaded.checksum(), messenger.checksum());
    assert_eq!([messenger.contains(tally), messenger.contains(wire)], [true, false]);
}

#[test]
fn a_listener_that_comes_back_does_not_inherit_the_manual_handler_of_one_that_had_its_place() {
    #[derive(Message)]
    struct Shear;
    #[handler(manual)]
    impl OnShear for Sheep {
        fn _on_shear(&mut self, _: &Shear, _: &mut Context) {}
    }

    let mut messenger = Messenger::new();
    let dolly = messenger.register(sheep(1), ());
    let checkpoint = messenger.checkpoint().unwrap();
    messenger.remove(dolly);
    let molly = messenger.register(sheep(2), ());
    messenger.subscribe::<Shear, _>(molly);
    assert_eq!(messenger.send_to(molly, Shear).heard, 1);
    messenger.remove(molly);
    messenger.rewind(&checkpoint).unwrap();
    assert_eq!(messenger.send_to(dolly, Shear).heard, 0);
}

fn change(messenger: &mut Messenger, dice: &mut Dice) {
    let (name, flock) = (dice.below(100_000), messenger.ids::<Sheep>());
    if flock.len() < 4 {
        messenger.register(sheep(name), All);
        return;
    }
    let [one, other] = [(); 2].map(|()| flock[dice.below(flock.len() as u32) as usize]);
    let later = Timer::after(FRAME * (1 + dice.below(12)));
    let whistles = Wire::on::<Whistle>().transient();
    match dice.below(34) {
        0..=3 => _ = messenger.register(sheep(name), All),
        4 | 5 => _ = messenger.register_in(one, sheep(name), All),
        6 => _ = messenger.remove(one),
        7 => _ = messenger.set_owner(one, other),
        8 => _ = messenger.set_key(one, format!("k{}", dice.below(4))),
        9 => messenger.set_priority(one, dice.below(3) as i32),
        10 => messenger.set_enabled(one, dice.one_in(2)),
        11 => _ = messenger.unlisten(one, All),
        12 => _ = messenger.listen(one, All),
        13 => _ = messenger.own_clock(one),
        14 => _ = messenger.connect(answer(one, name)),
        15 => _ = messenger.with(one, |_, cx| cx.start(graze(name, ().into()))),
        16 => _ = messenger.with(one, |_, cx| cx.schedule(Bleat(().into()), later.to(other))),
        17 => _ = messenger.with(one, |_, cx| cx.broadcast(Season(().into()))),
        18 => _ = messenger.with(one, |_, cx| cx.enqueue_to(other, Bleat(().into()))),
        19 => {
            let day = messenger.add_clock("day");
            messenger.clock_mut(day).set_speed(2.0).unwrap();
            messenger.set_clock(one, day);
        }
        20 => _ = messenger.group(),
        // The rest stay through a load, and name saved listeners.
        21 => _ = messenger.register_in(one, Bell(name), All),
        22 => _ = messenger.register(Bell(name), All),
        23 => _ = messenger.connect(whistles.from(one).run(move |_, _| note(format!("wire {name}")))),
        24 => _ = messenger.connect(whistles.map(|_| Bleat(().into())).to(one)),
        25 => _ = messenger.with(one, |_, cx| cx.schedule(Whistle, later.to(other))),
        26 => _ = messenger.with(one, |_, cx| cx.enqueue(Whistle)),
        27 => messenger.enqueue_to(one, Whistle),
        28 => _ = messenger.with(one, |_, cx| cx.broadcast(Light)),
        29 => _ = messenger.transient_group(),
        30 => {
            _ = messenger
                .with(other, |_, cx| cx.connect(whistles.from(one).run(move |_, _| note(format!("spy {name}")))))
        }
        31 | 32 => {
            messenger.with(one, |_, cx| cx.enqueue(Whistle));
            messenger.remove(one);
        }
        _ => _ = messenger.with(one, |_, cx| cx.spawn_transient(async move |task| task.sleep(FRAME * 9).await)),
    }
}

/// Gives all that can be seen in a frame that may begin with a load.
fn play(messenger: &mut Messenger, saves: &mut Vec<SavedGame>, mut dice: Dice) -> Vec<String> {
    (0..dice.below(6)).for_each(|_| change(messenger, &mut dice));
    saves.push(messenger.save_game().unwrap());
    (0..dice.below(6)).for_each(|_| change(messenger, &mut dice));
    if dice.one_in(2) {
        let (before, saved) =
            (messenger.ids::<Sheep>(), &saves[saves.len() - 1 - dice.below(saves.len().min(4) as u32) as usize]);
        messenger.load_game(saved).unwrap();
        assert!(!before.into_iter().any(|id| messenger.contains(id)));
    }
    for (id, sheep) in messenger.iter::<Sheep>() {
        let parts = Vec::from_iter(messenger.parts(id).map(|part| part.typed::<Sheep>().map(|part| messenger[part].0)));
        note(format!("{:?}", (sheep.0, parts, messenger.path(id), messenger.is_enabled(id))));
    }
    assert!(messenger.ids::<Group>().is_sorted());
    for id in messenger.ids::<Sheep>().into_iter().filter(|_| dice.one_in(8)) {
        messenger.with(id, |_, cx| cx.broadcast(Whistle));
    }
    messenger.process();
    messenger.advance(FRAME);
    note(format!("{:?}", messenger.checksum()));
    take_log()
}

#[test]
fn a_load_does_the_same_whether_or_not_it_renews_listeners() {
    for seed in seeds(20) {
        let mut games = [false, true].map(|was_watched| {
            let mut messenger = Messenger::new();
            messenger.on_fault(|fault| assert!(matches!(fault, Fault::Lost { .. }), "{fault}"));
            // A type that has ever been watched is never renewed.
            let unwatched = Wire::on::<Whistle>().transient().run(|_, _| {});
            let watched = Wire::on::<Added<Sheep>>().transient().run(|_, _| {});
            let wire = if was_watched { messenger.connect(watched) } else { messenger.connect(unwatched) };
            messenger.remove(wire);
            (messenger, Vec::new())
        });
        let mut dice = Dice(seed).split();
        for frame in 0..40 {
            let dice = dice.split();
            let [renewed, replaced] = games.each_mut().map(|(messenger, saves)| play(messenger, saves, dice));
            let same = renewed.iter().zip(&replaced).take_while(|(renewed, replaced)| renewed == replaced).count();
            assert_eq!(renewed[same..], replaced[same..], "seed {seed}, frame {frame}");
        }
    }
}
