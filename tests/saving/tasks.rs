//! A snapshot holds `#[task(save)]` tasks, with their children and all that they wait for.

use messenger::prelude::*;
use messenger::{RestoreProblem, SaveError};
use serde_json::json;

use crate::cast::*;

#[task(save)]
async fn wind_up(task: SavedTask, damage: u32) {
    task.sleep(ms(300)).await;
    task.run(move |cx| cx.broadcast(Stab(damage))).await;
}

#[task(save)]
async fn duel(task: SavedTask, foe: Id<Fighter>, mut round: u32) {
    loop {
        let quick = task.spawn(wind_up(round)).await;
        let feint = task.run(move |cx| cx.schedule(Stab(99), Timer::after(secs(1)).to(foe))).await;
        let moved = task.timeout(ms(500), task.next::<Moved>()).await.map_or(0, |moved| moved.0);
        let slow = task.spawn(wind_up(round + 100 + moved)).await;
        let finished = [task.join(slow).await, task.join(quick).await];
        task.next_frame().await;
        task.run(move |cx| assert_eq!((cx.cancel(feint), finished), (1, [true; 2]))).await;
        round += 1;
    }
}

/// The orc and the warrior are at different steps.
pub fn duelling() -> Arena {
    let mut arena = Arena::new();
    let Arena { ref mut messenger, warrior, orc, .. } = arena;
    messenger.with(orc, |_, cx| cx.start_as("duel", Overlap::Skip, duel(warrior, 0)));
    messenger.advance(ms(550));
    messenger.with(warrior, |_, cx| cx.start(duel(orc, 50)));
    arena.log.take();
    arena
}

/// Frames of 50 ms. `between` comes before each.
pub fn heard(mut arena: Arena, between: impl Fn(Arena) -> Arena) -> Vec<String> {
    let mut heard = Vec::new();
    for frame in 0..60 {
        arena = between(arena);
        arena.messenger.listen(arena.sword, Combat);
        if frame == 25 {
            arena.messenger.broadcast(Moved(7));
        }
        arena.messenger.advance(ms(50));
        heard.extend(arena.log.take());
    }
    heard
}

#[test]
fn tasks_that_are_restored_in_every_frame_go_on_as_unbroken_ones_do() {
    let unbroken = heard(duelling(), |arena| arena);
    assert_mentions(unbroken.join("\n"), &["Stab(50)", "Stab(2)", "Stab(158)"]);
    assert_eq!(heard(duelling(), |arena| arena.reloaded()), unbroken);
}

#[test]
fn restoring_replaces_the_tasks_that_are_running() {
    let restore = |mut arena: Arena| {
        let snapshot = arena.messenger.save().unwrap();
        arena.messenger.restore(&snapshot).unwrap();
        assert_eq!(arena.messenger.save().unwrap(), snapshot);
        arena
    };
    assert_eq!(heard(duelling(), restore), heard(duelling(), |arena| arena));
}

#[test]
fn an_object_takes_its_tasks_along() {
    let mut arena = Arena::new();
    arena.messenger.with(arena.sword, |_, cx| cx.start(wind_up(4)));
    let snapshot = arena.messenger.save_owned(arena.orc).unwrap();

    let mut elsewhere = Arena::new();
    elsewhere.messenger.listen(elsewhere.warrior, Combat);
    elsewhere.messenger.restore_owned(elsewhere.orc, &snapshot).unwrap();
    assert_mentions(elsewhere.play(secs(1)).join("\n"), &["warrior: Stab(4) from orc/sword at 300ms"]);
}

#[test]
fn a_task_whose_listener_has_no_key_is_refused() {
    let mut arena = Arena::new();
    let unkeyed = arena.unkeyed();
    arena.messenger.with(unkeyed, |_, cx| cx.start(wind_up(1)));
    assert!(matches!(arena.messenger.save(), Err(SaveError::NoKey { message: "wind_up", .. })));
}

#[test]
fn a_record_that_does_not_fit_is_refused_unless_its_version_is_older() {
    let (mut json, mut arena) = (duelling().json(), Arena::new());
    let task = "/state/messenger/tasks/running/0/task";
    json.pointer_mut(task).unwrap()["record"] = json!(["poll"]);
    let error = arena.messenger.restore(&from_json(json.clone()).unwrap()).unwrap_err();
    assert!(matches!(error.problems(), [RestoreProblem::TaskChanged { task: "duel", .. }]), "{error}");
    assert_eq!(arena.messenger.next_due(), None);

    json.pointer_mut(task).unwrap()["version"] = json!(0);
    arena.messenger.restore(&from_json(json).unwrap()).unwrap();
    let log = heard(arena, |arena| arena).join("\n");
    assert_mentions(&log, &["Stab(0) from orc at 850ms", "Stab(100) from orc at 1.35s"]);
    assert!(!log.contains("Stab(100) from orc at 800ms"), "the old child has ended");
}
