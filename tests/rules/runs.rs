//! A crowd that is walked in runs hears just what it does one at a time, as it is called while the history records.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::panic::resume_unwind;

use messenger::{Delivery, Fault, Timeline};
use serde::{Deserialize, Serialize};

use crate::common::*;

/// Enough for a dispatch list of several segments.
const CROWD: usize = 400;
const SEEDS: u64 = 24;
const FRAMES: u32 = 6;

#[derive(Message, Clone, Serialize, Deserialize)]
#[message(save)]
struct Blast(u32);

/// Some games send this in place of each blast.
#[derive(Message, Clone, Serialize, Deserialize)]
#[message(save, sticky)]
struct Fog(u32);

/// To change one of those who stand near this number.
#[derive(Message)]
struct Order(usize);

#[listener(save)]
#[derive(Clone, Serialize, Deserialize)]
struct Soldier(usize, u32);

#[listener(save)]
#[derive(Clone, Serialize, Deserialize)]
struct Horse(usize, u32);

#[listener(transient)]
struct Smoke(usize, u32);

#[derive(Debug, PartialEq)]
enum Entry {
    /// Who, which message, and how many it has had.
    Heard(usize, u32, u32),
    Wire(u32),
    Delivered(Delivery),
    Panicked(usize),
}

struct Stage {
    dice: Dice,
    /// In the order of registration.
    ids: Vec<ListenerId>,
    log: Vec<Entry>,
    blasts: u32,
    depth: usize,
    setting: Setting,
}

thread_local!(static STAGE: RefCell<Option<Stage>> = const { RefCell::new(None) });

fn stage<R>(work: impl FnOnce(&mut Stage) -> R) -> R {
    STAGE.with_borrow_mut(|stage| work(stage.as_mut().expect("a game is being played")))
}

fn roll(bound: usize) -> usize {
    stage(|stage| stage.dice.below(bound as u64) as usize)
}

fn note(entry: Entry) {
    stage(|stage| stage.log.push(entry));
}

/// Makes a call with the next message.
macro_rules! with_blast {
    (|$message:ident| $call:expr) => {{
        stage(|stage| stage.blasts += 1);
        match stage(|stage| (stage.setting.is_sticky, Fog(stage.blasts), Blast(stage.blasts))) {
            (true, $message, _) => $call,
            (false, _, $message) => $call,
        }
    }};
}

fn enlist(cx: &mut Context, kind: usize) {
    let number = stage(|stage| stage.ids.len());
    let id = match kind {
        0 => cx.register(Smoke(number, 0), All).into(),
        1 => cx.register(Horse(number, 0), All).into(),
        _ => cx.register(Soldier(number, 0), All).into(),
    };
    stage(|stage| stage.ids.push(id));
}

fn change_one(cx: &mut Context, near: usize) {
    // A neighbour is in the same run, where a change is hardest to notice.
    let number = if roll(2) == 0 { (near + roll(5)).saturating_sub(2) } else { roll(CROWD) };
    let other = stage(|stage| stage.ids[number % stage.ids.len()]);
    match roll(6) {
        3 | 4 if stage(|stage| stage.setting.is_sticky) => {
            // Whether it gets a replay depends on whether its turn had come.
            cx.unlisten(other, All);
            cx.listen(other, All);
        }
        0 => _ = cx.remove(other),
        1 => enlist(cx, roll(3)),
        2 => [false, true].into_iter().for_each(|on| cx.set_enabled(other, on)),
        _ => cx.set_priority(other, roll(3) as i32 - 1),
    }
}

fn meddle<L: 'static>(me: &mut L, number: usize, cx: &mut Context) {
    match roll(CROWD) {
        0..4 => change_one(cx, number),
        4..7 if stage(|stage| stage.depth) < 2 => {
            // Now and then more new priorities than a walk in runs would put up with.
            (0..[0, 2, 4, 40][roll(4)]).for_each(|_| change_one(cx, number));
            stage(|stage| stage.depth += 1);
            note(Entry::Delivered(with_blast!(|blast| cx.resolve(me, blast))));
            stage(|stage| stage.depth -= 1);
        }
        12..20 if stage(|stage| stage.setting.is_sticky && stage.depth < 2) => {
            stage(|stage| stage.depth += 1);
            change_one(cx, number);
            // Those who hear this make changes in turn, while the sticky message waits.
            note(Entry::Delivered(cx.resolve_to(me, stage(|stage| stage.ids[number / 2]), Order(number))));
            stage(|stage| stage.depth -= 1);
        }
        7 if roll(3) == 0 => cx.stop(),
        8 if roll(20) == 0 => with_blast!(|blast| cx.broadcast(blast)),
        9..12 if stage(|stage| stage.setting.catches_panics) => {
            change_one(cx, number);
            resume_unwind(Box::new("a careless handler"));
        }
        _ => {}
    }
}

#[handler]
impl OnOrder for Soldier {
    fn _on_order(&mut self, order: &Order, cx: &mut Context) {
        change_one(cx, order.0);
    }
}

macro_rules! hears {
    ($handler:ident::$method:ident($message:ty): $($listener:ty),*) => {$(
        #[handler]
        impl $handler for $listener {
            fn $method(&mut self, blast: &$message, cx: &mut Context) {
                self.1 += 1;
                meddle(self, self.0, cx);
                note(Entry::Heard(self.0, blast.0, self.1));
            }
        }
    )*};
}

hears!(OnBlast::_on_blast(Blast): Soldier, Horse, Smoke);
hears!(OnFog::_on_fog(Fog): Soldier, Horse, Smoke);

#[derive(Clone, Copy, Debug)]
struct Setting {
    seed: u64,
    catches_panics: bool,
    rolls_back: bool,
    is_sticky: bool,
}

fn play(setting: Setting, has_history: bool) -> Vec<Entry> {
    STAGE.set(Some(Stage { dice: Dice(setting.seed), ids: Vec::new(), log: Vec::new(), blasts: 0, depth: 0, setting }));
    let mut messenger = Messenger::new();
    messenger.record(if has_history { 4 } else { 0 });
    messenger.catch_panics(setting.catches_panics);
    messenger.on_fault(|fault| {
        let Fault::Panicked { listener, .. } = *fault else { panic!("{fault}") };
        note(Entry::Panicked(stage(|stage| stage.ids.iter().position(|&id| id == listener)).expect("it is enlisted")));
    });
    for count in 0..CROWD {
        if count % 150 == 100 {
            messenger.connect(Wire::on::<Blast>().transient().run(|blast, _| note(Entry::Wire(blast.0))));
            messenger.connect(Wire::on::<Fog>().transient().run(move |fog, cx| {
                note(Entry::Wire(fog.0));
                change_one(cx, count);
            }));
        }
        // Long runs of one type in some games, and short ones in others.
        messenger.run(|cx| enlist(cx, roll([3, 10, 80][setting.seed as usize % 3])));
    }
    let frame = |messenger: &mut Messenger| note(Entry::Delivered(with_blast!(|blast| messenger.broadcast(blast))));
    if setting.rolls_back {
        let mut timeline = Timeline::new(4);
        for count in 0..FRAMES {
            if count == FRAMES - 2 {
                timeline.load(2, &mut messenger).unwrap();
                // So that some messages are the same as before, and are kept from the smoke.
                stage(|stage| stage.blasts /= 2);
            }
            timeline.save(&messenger).unwrap();
            timeline.step(&mut messenger, frame);
        }
    } else {
        (0..FRAMES).for_each(|_| frame(&mut messenger));
    }
    stage(|stage| std::mem::take(&mut stage.log))
}

fn compare(catches_panics: bool, rolls_back: bool) {
    let mut ends = BTreeSet::new();
    for setting in (0..SEEDS).map(|seed| Setting { seed, catches_panics, rolls_back, is_sticky: seed % 2 == 1 }) {
        let (in_runs, one_by_one) = (play(setting, false), play(setting, true));
        let difference = in_runs.iter().zip(&one_by_one).enumerate().find(|(_, (ours, theirs))| ours != theirs);
        assert_eq!((difference, in_runs.len()), (None, one_by_one.len()), "{setting:?}");
        ends.extend(in_runs.iter().filter_map(|entry| match entry {
            Entry::Delivered(delivery) => Some(if delivery.stopped { "stopped" } else { "whole" }),
            Entry::Panicked(_) => Some("panicked"),
            _ => None,
        }));
    }
    assert_eq!(ends.len(), 2 + usize::from(catches_panics), "the games reached only {ends:?}");
}

#[test]
fn through_nested_messages_and_new_priorities() {
    compare(false, false);
}

#[test]
fn through_caught_panics() {
    compare(true, false);
}

#[test]
fn on_a_timeline_with_transient_listeners_among_it() {
    compare(false, true);
}

#[test]
fn on_a_timeline_through_caught_panics() {
    compare(true, true);
}
