//! What waits must be either saved or transient.

use messenger::prelude::*;
use messenger::{RestoreProblem, SaveError, Undeclared};

use crate::cast::*;

#[derive(Message)]
struct Fuse;

#[derive(Message)]
struct Knock;

#[derive(Message)]
#[message(sticky)]
struct Season;

fn with_one_of_each() -> Arena {
    let mut arena = Arena::new();
    for _ in 0..2 {
        arena.messenger.schedule(Fuse, Timer::after(secs(3)).owner(arena.sword));
        arena.messenger.enqueue_to(arena.sword, Knock);
        arena.messenger.broadcast(Season);
        arena.messenger.with(arena.sword, |_, cx| cx.spawn(async |task| task.sleep(secs(3)).await));
    }
    arena
}

fn listed(error: &SaveError) -> &[Undeclared] {
    let SaveError::Undeclared(things) = error else { panic!("{error}") };
    things
}

fn names(things: &[Undeclared]) -> Vec<&str> {
    things.iter().map(Undeclared::rust_name).collect()
}

#[test]
fn save_lists_each_once_with_both_cures() {
    let error = with_one_of_each().messenger.save().unwrap_err();
    assert_eq!(names(listed(&error)), ["Fuse", "Knock", "Season", "Fighter"]);
    let cures = ["#[message(save)]", "#[message(transient)]", "#[task(save)]", "spawn_transient"];
    assert_mentions(&error, &cures);
    assert_mentions(&error, &["general.fuse", file!()]);
}

#[test]
fn restore_refuses_the_same_and_changes_nothing() {
    let mut arena = with_one_of_each();
    let error = arena.messenger.restore(&Arena::in_mid_fight().messenger.save().unwrap()).unwrap_err();
    let expected = arena.messenger.save().unwrap_err();
    assert_eq!(error.problems(), listed(&expected).iter().cloned().map(RestoreProblem::Undeclared).collect::<Vec<_>>());
    assert_eq!((arena.messenger.queued(), arena.messenger.clock(ClockId::MAIN).now()), (2, secs(0)));
}

#[test]
fn an_object_answers_only_for_itself() {
    let Arena { mut messenger, warrior, orc, .. } = with_one_of_each();
    assert_eq!(names(listed(&messenger.save_owned(orc).unwrap_err())), ["Fuse", "Knock", "Fighter"]);
    let snapshot = messenger.save_owned(warrior).unwrap();
    messenger.restore_owned(warrior, &snapshot).unwrap();
    assert_eq!(messenger.restore_owned(orc, &snapshot).unwrap_err().problems().len(), 3);
}

#[test]
fn what_ends_with_a_dropped_guard_needs_no_declaring() {
    let arena = with_one_of_each();
    drop(arena.messenger.guard(arena.orc));
    assert_eq!(names(listed(&arena.messenger.save().unwrap_err())), ["Season"]);
}

#[test]
fn what_a_transient_listener_owns_or_is_sent_is_transient_and_stays() {
    let mut arena = Arena::new();
    let hud = arena.add_hud();
    arena.messenger.with(hud, |_, cx| {
        cx.schedule(Fuse, Timer::after(secs(1)));
        cx.schedule(Stab(1), Timer::after(secs(1)));
        cx.spawn(async |task| task.sleep(secs(1)).await);
    });
    arena.messenger.schedule(Level(2), Timer::after(secs(1)).to(hud).owner(arena.orc));
    arena.messenger.enqueue_to(hud, Knock);
    arena.messenger.enqueue_to(hud, Level(3));
    let snapshot = arena.messenger.save().unwrap();
    assert_eq!((&snapshot, snapshot.left_out().len()), (&Messenger::new().save().unwrap(), 6));
    arena.messenger.restore(&snapshot).unwrap();
    assert_eq!(arena.play(secs(1)), ["hud: Level(3) at 0ns", "warrior: Stab(1) from hud at 1s", "hud: Level(2) at 1s"]);
}

#[test]
fn a_save_message_on_its_way_to_the_game_is_saved_whoever_scheduled_it() {
    let mut today = Arena::new();
    let screen = today.messenger.transient_group();
    today.messenger.own_clock(screen);
    today.messenger.schedule(Stab(1), Timer::after(secs(1)).to(today.warrior).owner(screen).key("click"));
    assert_eq!(today.reloaded().play(secs(1)), ["warrior: Stab(1) at 1s"]);
    today.messenger.restore(&today.messenger.save().unwrap()).unwrap();
    assert_eq!(today.play(secs(1)), ["warrior: Stab(1) at 1s"]);
}
