//! What becomes of transient timers, tasks, clocks, listeners and queued messages in a rollback.

use messenger::prelude::*;
use messenger::{Added, Lifecycle, OnAdded, OnRemoved, Removed};

use crate::ear::*;
use crate::game::*;
use crate::rig::*;

/// Plays three frames, undoes them, and plays them again.
fn three_frames_twice(rig: &mut Rig) -> Vec<String> {
    let (from, heard) = (rig.timeline.frame(), rig.idle(3));
    rig.load(from);
    assert_eq!(rig.idle(3), NOTHING);
    heard
}

#[test]
fn a_timer_does_not_live_through_a_frame_twice() {
    let mut rig = Rig::new();
    rig.messenger.with(rig.ear, |_, cx| cx.schedule(Beep(1), Timer::every(FRAME * 2)));
    assert_eq!(three_frames_twice(&mut rig), ["beep 1"]);
    assert_eq!(rig.idle(1), ["beep 1"]);
    assert_eq!(rig.idle(1), NOTHING);
}

#[test]
fn nor_does_a_task() {
    let mut rig = Rig::new();
    rig.messenger.with(rig.ear, |_, cx| {
        cx.spawn_transient(async |task| {
            task.sleep(FRAME * 9 / 2).await;
            task.run(|cx| cx.broadcast(Beep(0))).await;
        });
        cx.spawn_transient(async |task| {
            for frame in 1.. {
                task.next_frame().await;
                task.run(|cx| cx.broadcast(Beep(frame))).await;
            }
        });
    });
    assert_eq!(three_frames_twice(&mut rig), ["beep 1", "beep 2", "beep 3"]);
    assert_eq!(rig.idle(2), ["beep 4", "beep 0", "beep 5"]);
}

#[test]
fn nor_does_a_clock() {
    let mut rig = Rig::new();
    let (menu, own) = (rig.messenger.add_transient_clock("menu"), rig.messenger.own_clock(rig.ear));
    let stopped = rig.messenger.add_transient_clock("stopped");
    rig.messenger.clock_mut(stopped).pause();
    three_frames_twice(&mut rig);
    rig.idle(1);
    assert_eq!(
        [menu, own, stopped].map(|it| rig.messenger.clock(it).now()),
        [FRAME * 4, FRAME * 4, std::time::Duration::ZERO]
    );
}

#[test]
fn a_timer_that_is_paused_or_resumed_in_a_frame_played_again_stays_so() {
    let mut rig = Rig::new();
    let set = |cx: &mut Context, beep| cx.schedule(Beep(beep), Timer::after(FRAME * 3));
    let (first, second) = rig.messenger.with(rig.ear, |_, cx| (set(cx, 1), set(cx, 2))).unwrap();
    rig.messenger.pause(second);
    rig.idle(2);
    rig.load(0);
    rig.frame(|cx| assert_eq!((cx.pause(first), cx.resume(second)), (1, 1)));
    assert_eq!(rig.idle(3), NOTHING);
    assert_eq!(rig.idle(1), ["beep 2"]);
}

#[test]
fn so_does_a_clock() {
    let mut rig = Rig::new();
    let menu = rig.messenger.add_transient_clock("menu");
    rig.idle(2);
    rig.load(0);
    rig.frame(|cx| {
        assert!(!cx.clock(menu).is_paused());
        cx.clock_mut(menu).pause();
    });
    rig.idle(3);
    assert_eq!(rig.messenger.clock(menu).now(), FRAME * 2);
}

#[test]
fn what_the_game_made_in_an_undone_frame_ends_at_the_load() {
    let (mut rig, mut made) = (Rig::new(), Vec::new());
    for _ in 0..2 {
        rig.frame(|cx| {
            let task = cx.spawn_transient(async |task| task.sleep(FRAME * 9).await);
            made.push((cx.register(Ear::default(), ()), task, cx.schedule(Beep(1), Timer::after(FRAME * 9))));
        });
    }
    let by_the_ear = rig.messenger.with(rig.ear, |_, cx| cx.register(Ear::default(), ())).unwrap();
    rig.load(1);
    let messenger = &rig.messenger;
    let lives =
        |(ear, task, timer)| [messenger.contains(ear), messenger.is_running(task), messenger.timer(timer).is_some()];
    assert_eq!([lives(made[0]), lives(made[1])], [[true; 3], [false; 3]]);
    assert!(messenger.contains(by_the_ear));
}

#[test]
fn a_timer_that_the_game_sets_again_goes_off_once_and_on_time() {
    let (mut rig, set) = (Rig::new(), |cx: &mut Context| _ = cx.schedule(Beep(1), Timer::after(FRAME * 6)));
    rig.frame(set);
    rig.idle(4);
    rig.load(0);
    rig.frame(set);
    rig.idle(1);
    // The new timer has lived through only two frames.
    rig.load(1);
    assert_eq!(rig.idle(4), NOTHING);
    assert_eq!(rig.idle(1), ["beep 1"]);
    rig.load(0);
    assert_eq!([rig.frame(set), rig.idle(7)].concat(), NOTHING);
}

#[test]
fn a_timer_that_was_set_before_the_loaded_frame_is_neither_repeated_nor_retracted() {
    let mut rig = Rig::new();
    rig.frame(|cx| _ = cx.schedule(Beep(1), Timer::after(FRAME * 3)));
    assert_eq!(three_frames_twice(&mut rig), ["beep 1"]);
    assert_eq!(rig.idle(3), NOTHING);
    // But it is retracted once the frame that set it has been undone too.
    rig.load(0);
    assert_eq!(rig.idle(7), ["not beep"]);
}

#[test]
fn a_task_that_began_before_the_loaded_frame_is_not_retracted() {
    let mut rig = Rig::new();
    rig.frame(|cx| {
        cx.spawn_transient(async |task| {
            task.sleep(FRAME * 3).await;
            task.run(|cx| cx.broadcast(Beep(1))).await;
        });
    });
    assert_eq!(three_frames_twice(&mut rig), ["beep 1"]);
}

#[test]
fn a_queued_message_that_straddles_the_loaded_frame_is_heard_once() {
    let (mut rig, queue) = (Rig::new(), |cx: &mut Context| cx.enqueue(Beep(1)));
    rig.frame(queue);
    assert_eq!(three_frames_twice(&mut rig), ["beep 1"]);
    rig.load(0);
    assert_eq!([rig.frame(queue), rig.idle(3)].concat(), NOTHING);
    rig.load(1);
    assert_eq!(rig.idle(3), NOTHING);
    rig.load(0);
    assert_eq!(rig.idle(4), ["not beep"]);
}

#[test]
fn a_message_that_the_game_queued_in_an_undone_frame_is_dropped() {
    let mut rig = Rig::new();
    rig.frame(|cx| cx.enqueue(Beep(1)));
    rig.messenger.with(rig.ear, |_, cx| cx.enqueue(Beep(2)));
    rig.load(0);
    assert_eq!(rig.idle(2), ["beep 2"]);
}

#[test]
fn one_that_the_loop_removes_while_frames_are_played_again_is_readable_to_a_watcher_that_comes_later() {
    #[listener(save)]
    #[derive(Clone, serde::Serialize, serde::Deserialize)]
    struct Moth(u32);

    #[listener(transient)]
    struct Births;

    #[handler]
    impl OnAdded<Moth> for Births {
        fn _on_added(&mut self, _: &Added<Moth>, _: &mut Context) {}
    }

    #[listener(transient)]
    struct Deaths(Vec<u32>);

    #[handler]
    impl OnRemoved<Moth> for Deaths {
        fn _on_removed(&mut self, removed: &Removed<Moth>, cx: &mut Context) {
            self.0.push(cx[removed.id].0);
        }
    }

    let mut rig = Rig::new();
    rig.messenger.register(Births, Lifecycle);
    let moth = rig.messenger.register(Moth(7), ());
    rig.idle(1);
    let from = rig.timeline.frame();
    rig.idle(2);
    rig.load(from);
    rig.idle(1);
    rig.messenger.remove(moth);
    let deaths = rig.messenger.register(Deaths(Vec::new()), Lifecycle);
    rig.idle(2);
    assert_eq!(rig.messenger[deaths].0, [7]);
}
