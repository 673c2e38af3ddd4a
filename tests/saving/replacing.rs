//! Restoring into a messenger that is in use.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::time::Duration;

use messenger::prelude::*;
use serde::{Deserialize, Serialize};

use crate::cast::*;

#[test]
fn loading_twice_doubles_nothing() {
    let snapshot = Arena::in_mid_fight().messenger.save().unwrap();
    let mut twice = Arena::restored(&snapshot);
    twice.messenger.restore(&snapshot).unwrap();
    assert_eq!(twice.messenger.save().unwrap(), snapshot);
    assert_eq!(twice.play(secs(9)), Arena::restored(&snapshot).play(secs(9)));
}

#[test]
fn all_that_save_would_save_is_replaced_and_its_ids_go_stale() {
    let mut arena = Arena::new();
    let saved = arena.messenger.schedule(Stab(1), Timer::after(secs(1)));
    let snapshot = arena.messenger.save().unwrap();
    let later = arena.messenger.schedule(Stab(2), Timer::after(secs(1)));
    let transient = arena.messenger.schedule(Spark(3), Timer::after(secs(2)));
    arena.messenger.enqueue(Moved(4));
    arena.messenger.broadcast(Weather(5));
    arena.messenger.broadcast(Volume(6));
    arena.log.take();
    arena.messenger.restore(&snapshot).unwrap();
    assert_eq!([saved, later, transient].map(|id| arena.messenger.timer(id).is_some()), [false, false, true]);
    assert_eq!((arena.messenger.latest::<Weather>(), arena.messenger.latest()), (None, Some(&Volume(6))));
    arena.messenger.enqueue(Moved(7));
    assert_eq!(arena.play(secs(2)), ["warrior: Moved(7) at 0ns", "warrior: Stab(1) at 1s", "warrior: Spark(3) at 2s"]);
}

#[test]
fn missing_clocks_are_made_in_their_order_and_others_are_left_alone() {
    let mut today = Arena::new();
    let (zebra, aardvark) = (today.messenger.add_clock("zebra"), today.messenger.add_clock("aardvark"));
    today.messenger.schedule(Stab(2), Timer::after(secs(1)).on(aardvark));
    today.messenger.schedule(Stab(1), Timer::after(secs(1)).on(zebra));
    let mut tomorrow = Arena::new();
    let loading = tomorrow.messenger.add_clock("loading");
    tomorrow.play(secs(7));
    tomorrow.messenger.restore(&today.messenger.save().unwrap()).unwrap();
    assert_eq!(tomorrow.messenger.clock(loading).now(), secs(7));
    assert_eq!(tomorrow.play(secs(1)), ["warrior: Stab(1) at 1s", "warrior: Stab(2) at 1s"]);
}

#[test]
fn transient_timers_and_sleeps_keep_their_remaining_time_whichever_way_the_clock_moves() {
    for saved_at in [0, 50, 900] {
        let mut saved = Arena::new();
        saved.play(secs(saved_at));
        let mut arena = Arena::new();
        arena.play(secs(49));
        arena.messenger.schedule(Spark(1), Timer::every(secs(2)).times(2));
        let paused = arena.messenger.schedule(Spark(2), Timer::after(secs(5)));
        let never = arena.messenger.schedule(Spark(3), Timer::after(Duration::MAX));
        arena.messenger.run(|cx| {
            cx.spawn_transient(async |task| {
                task.sleep(secs(3)).await;
                task.run(|cx| cx.broadcast(Spark(4))).await;
            })
        });
        arena.play(secs(1));
        arena.messenger.pause(paused);
        arena.messenger.schedule(Spark(5), Timer::after(Duration::ZERO));
        arena.messenger.restore(&saved.messenger.save().unwrap()).unwrap();
        arena.messenger.resume(paused);
        let due = [(5, 0), (1, 1), (4, 2), (1, 3), (2, 4)];
        let expected = due.map(|(spark, wait)| format!("warrior: Spark({spark}) at {:?}", secs(saved_at + wait)));
        assert_eq!(arena.play(secs(9)), expected);
        assert_eq!(arena.messenger.timer(never).unwrap().remaining, Duration::MAX);
    }
}

#[test]
fn transient_messages_keep_their_age() {
    let mut saved = Arena::new();
    saved.play(secs(10));
    let mut arena = Arena::new();
    arena.play(secs(100));
    arena.messenger.broadcast(Volume(1));
    arena.messenger.enqueue(Spark(2));
    arena.messenger.advance(secs(1));
    arena.log.take();
    arena.messenger.restore(&saved.messenger.save().unwrap()).unwrap();
    arena.messenger.listen(arena.orc, General);
    assert_eq!(arena.play(secs(1))[..2], ["orc: Volume(1) at 10s, 1s old", "warrior: Spark(2) at 10s, 1s old"]);
}

#[test]
fn restored_messages_and_timers_of_equal_deadline_come_after_transient_ones() {
    let mut arena = Arena::new();
    arena.messenger.enqueue(Stab(2));
    arena.messenger.schedule(Stab(4), Timer::after(secs(1)));
    arena.messenger.enqueue(Spark(1));
    arena.messenger.schedule(Spark(3), Timer::after(secs(1)));
    arena.messenger.restore(&arena.messenger.save().unwrap()).unwrap();
    assert_eq!(
        arena.play(secs(1)),
        ["warrior: Spark(1) at 0ns", "warrior: Stab(2) at 0ns", "warrior: Spark(3) at 1s", "warrior: Stab(4) at 1s"]
    );
}

#[test]
fn messages_whose_target_is_gone_stay_to_be_reported_as_unheard() {
    let (mut arena, unheard) = (Arena::new(), Log::default());
    let hook = unheard.clone();
    arena.messenger.on_unheard(move |message| hook.push(format!("{message:?}")));
    arena.messenger.enqueue(Moved(1));
    arena.messenger.enqueue_to(arena.sword, Moved(2));
    arena.messenger.enqueue_to(arena.warrior, Moved(3));
    arena.messenger.remove(arena.sword);
    arena.messenger.restore(&arena.messenger.save().unwrap()).unwrap();
    arena.messenger.enqueue(Moved(4));
    assert_eq!(arena.play(Duration::ZERO), ["warrior: Moved(4) at 0ns", "warrior: Moved(3) at 0ns"]);
    assert_eq!(unheard.take(), ["Moved(2)"]);
}

#[test]
fn a_restored_timer_takes_its_key_from_a_transient_one() {
    let mut arena = Arena::new();
    arena.messenger.schedule(Stab(1), Timer::after(secs(1)).key("swing"));
    let snapshot = arena.messenger.save().unwrap();
    arena.messenger.schedule(Spark(2), Timer::after(secs(1)).key("swing"));
    arena.messenger.restore(&snapshot).unwrap();
    assert_eq!(arena.play(secs(1)), ["warrior: Stab(1) at 1s"]);
}

#[derive(Message, Serialize, Deserialize)]
#[message(save, sticky)]
struct Brittle {
    #[serde(skip)]
    drops: Option<Rc<Cell<u32>>>,
}

impl Drop for Brittle {
    fn drop(&mut self) {
        let drops = self.drops.as_ref().map(|drops| drops.replace(drops.get() + 1));
        assert!(drops != Some(0), "the first to be dropped panics");
    }
}

#[test]
fn replaced_messages_are_dropped_only_once_the_restore_is_complete() {
    let snapshot = Arena::in_mid_fight().messenger.save().unwrap();
    let (mut arena, drops) = (Arena::new(), Rc::new(Cell::new(0)));
    arena.messenger.broadcast(Brittle { drops: Some(drops.clone()) });
    arena.messenger.enqueue(Brittle { drops: Some(drops.clone()) });
    arena.messenger.schedule(Brittle { drops: Some(drops.clone()) }, Timer::after(secs(1)));
    catch_unwind(AssertUnwindSafe(|| arena.messenger.restore(&snapshot))).unwrap_err();
    assert_eq!(arena.messenger.save().unwrap(), snapshot);
    arena.play(secs(1));
    assert_eq!(drops.get(), 3);
}
