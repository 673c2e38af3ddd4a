//! What a tape holds.

use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs, process, thread};

use messenger::prelude::*;
use messenger::{SaveError, Tape, Timeline};

use crate::ear::*;
use crate::game::*;
use crate::outside::*;
use crate::rig::*;

pub fn recording() -> (Messenger, Id<Bank>) {
    let (mut messenger, bank) = start();
    add_ear(&mut messenger);
    messenger.register(Input, All);
    messenger.start_tape(Duration::MAX).unwrap();
    (messenger, bank)
}

/// How many fresh saved games it takes to record `act`, between frames.
#[track_caller]
fn loads<R>(act: impl FnOnce(&mut Messenger, Id<Bank>) -> R) -> usize {
    let (mut messenger, bank) = recording();
    messenger.broadcast(Summon(30));
    messenger.advance(FRAME);
    act(&mut messenger, bank);
    assert_plays(&messenger);
    for _ in 0..3 {
        messenger.broadcast(Summon(4));
        messenger.send_to(*messenger.ids::<Imp>().last().unwrap(), Blow(2));
        messenger.process();
        messenger.advance(FRAME);
    }
    assert_plays(&messenger)
}

#[test]
fn save_messages_from_outside_are_entries() {
    assert_eq!(loads(|messenger, bank| messenger.send_to(bank, Coin(1))), 0);
    assert_eq!(loads(|messenger, _| messenger.enqueue(Born(messenger.ids()[0]))), 0);
    assert_eq!(loads(|messenger, _| messenger.ask(Price(1))), 0);
    assert_eq!(loads(|messenger, _| messenger.broadcast(Score(1))), 0);
    assert_eq!(loads(|messenger, _| messenger.remote().enqueue(Coin(1))), 0);
    assert_eq!(loads(|messenger, _| messenger.run(|cx| (cx.broadcast(Summon(3)), cx.enqueue(Coin(1))))), 0);
    assert_eq!(loads(|messenger, _| messenger.broadcast(Key::FollowUp(3))), 0);
    assert_eq!(loads(|messenger, _| messenger.broadcast(Key::Enqueue(3))), 0);
}

#[test]
fn what_changes_nothing_adds_no_saved_game() {
    assert_eq!(loads(|messenger, _| messenger.broadcast(Beep(1))), 0);
    assert_eq!(loads(|messenger, _| messenger.enqueue(Beep(1))), 0);
    assert_eq!(loads(|messenger, _| messenger.send_to(messenger.ids::<Imp>()[0], Bribe(1))), 0);
    assert_eq!(loads(|messenger, bank| messenger[bank].coins += 0), 0);
    assert_eq!(loads(|messenger, bank| messenger.with(bank, |bank, _| bank.coins)), 0);
    assert_eq!(loads(|messenger, _| add_ear(messenger)), 0);
    assert_eq!(loads(|messenger, _| messenger.schedule(Beep(1), Timer::every(FRAME / 3))), 0);
    let come_and_go = |messenger: &mut Messenger, _| {
        let imp = messenger.register(Imp { health: 1 }, ());
        messenger.remove(imp)
    };
    assert_eq!(loads(come_and_go), 0);
}

#[test]
fn any_other_change_is_a_fresh_saved_game() {
    assert_eq!(loads(|messenger, bank| messenger[bank].coins += 1), 1);
    assert_eq!(loads(|messenger, _| messenger.broadcast(Bribe(1))), 1);
    assert_eq!(loads(|messenger, _| messenger.register(Imp { health: 1 }, ())), 1);
    assert_eq!(loads(|messenger, _| messenger.schedule(Coin(1), Timer::after(FRAME))), 1);
    assert_eq!(loads(|messenger, _| messenger.run(|cx| cx.first_mut::<Bank>().unwrap().coins = 9)), 1);
    assert_eq!(loads(|messenger, _| drop(messenger.guard(messenger.ids::<Imp>()[0]))), 1);
    assert_eq!(loads(|messenger, _| messenger.clear_queue(All)), 1);
    for key in [Key::Nested, Key::Unsaved, Key::Timer, Key::Edit, Key::Register] {
        assert_eq!(loads(|messenger, _| messenger.broadcast(key(5))), 1, "{:?}", key(5));
    }
}

#[test]
fn a_game_on_a_timeline_can_be_recorded() {
    let ((mut messenger, _), mut timeline) = (start(), Timeline::new(2));
    messenger.start_tape(Duration::MAX).unwrap();
    for health in 1..9_u32 {
        timeline.save(&messenger).unwrap();
        timeline.step(&mut messenger, |it| (it.broadcast(Summon(health)), it.process(), it.advance(FRAME)));
        if health.is_multiple_of(3) {
            timeline.load(timeline.frame() - 2, &mut messenger).unwrap();
        }
    }
    assert_eq!(assert_plays(&messenger), 2);
}

#[test]
fn it_holds_at_least_what_it_was_asked_to_keep() {
    let (mut messenger, _) = start();
    assert!(matches!(messenger.tape(), Err(SaveError::NotRecording)));
    messenger.start_tape(FRAME * 30).unwrap();
    for frame in 1..=100 {
        messenger.advance(FRAME);
        let frames = play_out(&messenger.tape().unwrap(), &mut Messenger::new()).unwrap();
        assert!((frame.min(30)..=45).contains(&frames), "{frames} frames of {frame}");
    }
    messenger.stop_tape();
    assert!(matches!(messenger.tape(), Err(SaveError::NotRecording)));
}

#[test]
fn something_undeclared_spoils_it_only_until_that_has_passed() {
    let (mut messenger, _) = start();
    messenger.start_tape(FRAME * 4).unwrap();
    let stray = messenger.register(0_u8, ());
    assert!(messenger.start_tape(FRAME).is_err());
    messenger.advance(FRAME);
    messenger.remove(stray);
    messenger.advance(FRAME);
    assert!(matches!(messenger.tape(), Err(SaveError::Undeclared(_))));
    (0..4).for_each(|_| messenger.advance(FRAME));
    assert_plays(&messenger);
}

const TAPE_FILE: &str = "MESSENGER_TEST_TAPE";

fn record_a_match() -> Messenger {
    let ((mut messenger, bank), mut tax) = (recording(), Tax(5));
    let (remote, mut checkpoint) = (messenger.remote(), None);
    #[cfg(feature = "wiring")]
    let wiring = |on| format!("format = 1\n[[wire]]\non = 'general.{on}'\nsend = 'general.coin'\nto = '.'\n");
    #[cfg(feature = "wiring")]
    let rules = messenger.load_wiring_in(bank, &wiring("summon")).unwrap();
    let mut guard = None;
    for frame in 0..40 {
        thread::scope(|scope| _ = scope.spawn(|| (0..3).for_each(|it| remote.enqueue(Coin(frame + it)).unwrap())));
        match frame {
            5 => guard = messenger.ids::<Imp>().last().map(|&imp| messenger.guard(imp)),
            6 => drop(guard.take().unwrap()),
            12 => checkpoint = messenger.checkpoint().ok(),
            17 => messenger.rewind(checkpoint.as_ref().unwrap()).unwrap(),
            #[cfg(feature = "wiring")]
            23 => messenger.reload_wiring(rules, &wiring("score")).unwrap(),
            _ => {}
        }
        let mut lent = messenger.lend(&mut tax);
        lent.broadcast(Key::FollowUp(4 + frame % 5));
        lent.broadcast(Key::Enqueue(frame));
        let Price(price) = lent.ask_to(bank, Price(frame));
        lent.run(|cx| cx.broadcast(Coin(price)));
        let deadline = Instant::now() + Duration::from_micros(u64::from(frame) * 20);
        lent.process_within(Budget::until(|| Instant::now() >= deadline));
        lent.advance(FRAME);
    }
    messenger
}

#[test]
fn a_match_ends_on_the_same_checksum_in_another_process() {
    if let Some(path) = env::var_os(TAPE_FILE) {
        let (tape, mut messenger) = (postcard::from_bytes::<Tape>(&fs::read(path).unwrap()).unwrap(), Messenger::new());
        let mut playback = tape.play(&mut messenger).unwrap();
        while playback.step(&mut messenger.lend(&mut Tax(5))).unwrap() {}
        return println!("{} frames to {}.", playback.frame(), messenger.checksum().unwrap());
    }
    let (messenger, path) = (record_a_match(), format!("{}/{}.tape", env!("CARGO_TARGET_TMPDIR"), process::id()));
    let tape = messenger.tape().unwrap();
    assert_eq!(count(&tape, "load"), if cfg!(feature = "wiring") { 4 } else { 2 });
    assert_eq!(play_out(&tape, &mut Messenger::new()).unwrap_err().frame, 0, "lent state is not on the tape");

    fs::write(&path, postcard::to_allocvec(&tape).unwrap()).unwrap();
    let arguments = ["a_match_ends_on_the_same_checksum_in_another_process", "--nocapture"];
    let output = Command::new(env::current_exe().unwrap()).args(arguments).env(TAPE_FILE, &path).output().unwrap();
    fs::remove_file(path).unwrap();
    let expected = format!("40 frames to {}.", messenger.checksum().unwrap());
    assert!(String::from_utf8_lossy(&output.stdout).contains(&expected), "{output:?}");
}
