//! A wait for a frame beneath a paused clock is set aside, and must come back however that clock comes to run.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use messenger::prelude::*;

const FRAME: Duration = Duration::from_millis(16);

struct Scene {
    messenger: Messenger,
    zone: ClockId,
    own: ClockId,
    tasks: Vec<TaskId>,
    frames: Rc<Cell<u32>>,
}

/// Three tasks that count frames, on a clock within one that has been paused for some frames.
fn paused_scene() -> Scene {
    let (mut messenger, frames) = (Messenger::new(), Rc::new(Cell::new(0)));
    let (object, zone) = (messenger.group(), messenger.add_clock_in(ClockId::MAIN, "zone"));
    messenger.set_clock(object, zone);
    let own = messenger.own_clock(object);
    let mut spawn = |frames: Rc<Cell<u32>>| {
        let count = async move |task: Task| {
            loop {
                task.next_frame().await;
                frames.set(frames.get() + 1);
            }
        };
        messenger.with(object, |_, cx| cx.spawn(count)).unwrap()
    };
    let tasks = (0..3).map(|_| spawn(Rc::clone(&frames))).collect();
    messenger.clock_mut(zone).pause();
    (0..3).for_each(|_| messenger.advance(FRAME));
    assert_eq!((frames.get(), messenger.next_due()), (0, None));
    Scene { messenger, zone, own, tasks, frames }
}

fn steps_in_a_frame_after(change: impl FnOnce(&mut Scene)) -> u32 {
    let mut scene = paused_scene();
    change(&mut scene);
    scene.messenger.advance(FRAME);
    scene.frames.get()
}

#[test]
fn it_comes_back_when_the_clock_is_resumed() {
    assert_eq!(steps_in_a_frame_after(|it| it.messenger.clock_mut(it.zone).resume()), 3);
}

#[test]
fn it_comes_back_when_the_paused_clock_is_removed_or_left() {
    assert_eq!(steps_in_a_frame_after(|it| assert!(it.messenger.remove_clock(it.zone))), 3);
    let leave = |it: &mut Scene| {
        let object = it.messenger.ids::<Group>()[0];
        it.messenger.set_clock(object, ClockId::MAIN);
    };
    assert_eq!(steps_in_a_frame_after(leave), 3);
}

#[test]
fn it_takes_the_one_step_of_a_clock_that_is_advanced_by_hand() {
    assert_eq!(steps_in_a_frame_after(|it| it.messenger.advance_clock(it.own, FRAME)), 3);
    assert_eq!(steps_in_a_frame_after(|it| it.messenger.advance_clock(it.zone, FRAME)), 3);
}

#[test]
fn one_that_is_aborted_meanwhile_leaves_the_others_waiting() {
    for victim in 0..3 {
        let change = |it: &mut Scene| {
            assert!(it.messenger.abort(it.tasks[victim]));
            it.messenger.clock_mut(it.zone).resume();
        };
        assert_eq!(steps_in_a_frame_after(change), 2);
    }
}
