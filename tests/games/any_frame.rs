//! A random program that is broken off in any frame, in any way, logs what the unbroken one does and has its checksum.

use std::time::Duration;

use messenger::prelude::*;
use messenger::{SavedGame, Tape, Timeline};

use crate::log::take_log;
use crate::town::{self, Dice, Heckler};

const FRAMES: u32 = 24;

/// `GAMES=1000` tries more.
fn seeds() -> impl Iterator<Item = u64> {
    3..3 + std::env::var("GAMES").map_or(6, |count| count.parse().unwrap())
}

/// What may be done between two frames.
struct Break<'a> {
    messenger: &'a mut Messenger,
    dice: Dice,
}

impl Break<'_> {
    /// Plays some frames of another game.
    fn stray(&mut self) {
        let seed = self.dice.below(1000).into();
        (0..self.dice.below(4)).for_each(|frame| _ = town::play(self.messenger, seed, frame));
    }

    fn saved(&mut self) -> SavedGame {
        let saved = self.messenger.save_game().unwrap();
        match self.dice.below(3) {
            0 => serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap(),
            1 => ron::from_str(&ron::to_string(&saved).unwrap()).unwrap(),
            _ => postcard::from_bytes(&postcard::to_allocvec(&saved).unwrap()).unwrap(),
        }
    }
}

/// The unbroken game has no transient things. The broken one has them for most seeds.
fn check(has_passing_clocks: bool, interrupt: impl Fn(&mut Break)) {
    for seed in seeds() {
        let [mut unbroken, mut broken] =
            [false, seed % 4 != 0].map(|shows| town::start(seed, shows, has_passing_clocks));
        let mut between = Break { messenger: &mut broken, dice: Dice(seed).split().split() };
        for frame in 0..FRAMES {
            let (expected, log) = (town::play(&mut unbroken, seed, frame), town::play(between.messenger, seed, frame));
            if let Some(at) = (0..=log.len()).find(|&at| log.get(at) != expected.get(at)) {
                let [log, expected] =
                    [log, expected].map(|it| it[at.saturating_sub(2)..it.len().min(at + 3)].join("\n"));
                panic!("seed {seed}, frame {frame}, around line {at}:\n{log}\n-- should be --\n{expected}");
            }
            if !between.dice.one_in(3) {
                interrupt(&mut between);
            }
            if between.messenger.checksum().unwrap() != unbroken.checksum().unwrap() {
                let differences = between.messenger.save_game().unwrap().diff(&unbroken.save_game().unwrap());
                panic!(
                    "seed {seed}, frame {frame}: {:#?}",
                    Vec::from_iter(differences.iter().map(|it| it.to_string()))
                );
            }
            assert_eq!(take_log(), [""; 0], "seed {seed}, frame {frame}: the game has heard of the break");
        }
    }
}

#[test]
fn transient_things_make_no_difference() {
    check(true, |_| {});
}

#[test]
fn loaded_in_a_fresh_messenger() {
    check(true, |it| {
        let saved = it.saved();
        *it.messenger = town::empty(it.dice.one_in(2));
        it.messenger.load_game(&saved).unwrap();
        assert_eq!(it.messenger.save_game().unwrap().diff(&saved), []);
    });
}

/// A load keeps the named clocks that it does not know, so none are added here.
#[test]
fn loaded_in_the_same_messenger_after_straying() {
    check(false, |it| {
        let saved = it.saved();
        it.stray();
        it.messenger.load_game(&saved).unwrap();
    });
}

#[test]
fn rewound_after_straying() {
    check(true, |it| {
        let checkpoint = it.messenger.checkpoint().unwrap();
        for _ in 0..=it.dice.below(2) {
            it.stray();
            it.messenger.rewind(&checkpoint).unwrap();
        }
    });
}

#[test]
fn rewound_to_and_fro() {
    check(true, |it| {
        let present = it.messenger.checkpoint().unwrap();
        it.stray();
        let (future, checksum) = (it.messenger.checkpoint().unwrap(), it.messenger.checksum().unwrap());
        it.messenger.rewind(&present).unwrap();
        it.stray();
        it.messenger.rewind(&future).unwrap();
        assert_eq!(it.messenger.checksum().unwrap(), checksum);
        it.stray();
        it.messenger.rewind(&present).unwrap();
    });
}

#[test]
fn rewound_to_the_checkpoint_of_a_fork() {
    check(true, |it| {
        let mut fork = it.messenger.fork().unwrap();
        let present = fork.checkpoint().unwrap();
        Break { messenger: &mut fork, dice: it.dice.split() }.stray();
        it.stray();
        it.messenger.rewind(&fork.checkpoint().unwrap()).unwrap();
        let differences = || it.messenger.save_game().unwrap().diff(&fork.save_game().unwrap());
        assert_eq!(it.messenger.checksum(), fork.checksum(), "{:#?}", differences());
        it.stray();
        it.messenger.rewind(&present).unwrap();
    });
}

#[test]
fn rewound_across_a_load() {
    check(true, |it| {
        let present = it.messenger.checkpoint().unwrap();
        it.stray();
        let saved = it.saved();
        it.messenger.load_game(&saved).unwrap();
        it.stray();
        it.messenger.rewind(&present).unwrap();
    });
}

#[test]
fn carried_on_by_a_fork() {
    check(true, |it| {
        let fork = it.messenger.fork().unwrap();
        it.stray();
        *it.messenger = fork;
    });
}

#[test]
fn left_alone_by_a_fork() {
    check(true, |it| Break { messenger: &mut it.messenger.fork().unwrap(), dice: it.dice.split() }.stray());
}

/// Each frame is first played with a wrong guess, and some before it are played again.
#[test]
fn played_again_on_a_timeline() {
    let play = |messenger: &mut Messenger, seed, frame: u64| {
        let log = town::play_unshown(messenger, seed, frame as u32);
        messenger.run(|_| {});
        [log, take_log()]
    };
    for seed in seeds() {
        let [mut unbroken, mut broken] = [false, seed % 4 != 0].map(|shows| town::start(seed, shows, true));
        let (mut timeline, mut dice) = (Timeline::new(4), Dice(seed).split().split());
        timeline.save(&broken).unwrap();
        for frame in 0..u64::from(FRAMES) {
            let expected = (play(&mut unbroken, seed, frame), unbroken.checksum().unwrap());
            let mut last = Default::default();
            for guess in [seed + 1, seed] {
                timeline.load(frame.saturating_sub(dice.below(3).into()), &mut broken).unwrap();
                for at in timeline.frame()..=frame {
                    let log = timeline.step(&mut broken, |it| play(it, if at == frame { guess } else { seed }, at));
                    last = (log, timeline.save(&broken).unwrap());
                }
            }
            assert!(last == expected, "seed {seed}, frame {frame}");
            town::show(&mut broken, seed, frame as u32);
        }
    }
}

#[test]
fn played_from_a_tape() {
    // These have, in turn: a guard's removal under way, senders that coalesce apart, and a heckler that is heard during a
    // nested call and between two notices.
    for seed in seeds().chain([11, 71, 962, 2833]) {
        let mut original = town::start(seed, seed % 4 != 0, true);
        let heckler = original.register(Heckler(Dice(seed)), All);
        if seed % 3 == 1 {
            original.set_owner(heckler, original.ids::<town::Ledger>()[0]).unwrap();
        }
        original.start_tape(Duration::from_secs(if seed < 6 { 1 } else { 60 })).unwrap();
        (0..FRAMES).for_each(|frame| _ = town::play(&mut original, seed, frame));
        let tape: Tape = serde_json::from_str(&serde_json::to_string(&original.tape().unwrap()).unwrap()).unwrap();
        let mut elsewhere = town::empty(seed % 3 == 0);
        if seed % 2 == 0 {
            elsewhere.register(Heckler(Dice(seed + 1)), All);
        }
        let mut playback = tape.play(&mut elsewhere).unwrap();
        while playback.step(&mut elsewhere).unwrap_or_else(|error| panic!("seed {seed}: {error}")) {}
        assert_eq!(elsewhere.checksum(), original.checksum(), "seed {seed}");
        take_log();
    }
}
