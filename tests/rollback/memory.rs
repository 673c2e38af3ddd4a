//! Neither a timeline nor a tape grows with the length of the game.

use std::time::Duration;

use crate::counting::held;
use crate::game::*;
use crate::rig::*;

/// The most that is held in the later rounds is no more than in the earlier ones, give or take longer numbers.
fn assert_flat(rounds: u32, mut round: impl FnMut(u32)) {
    let mut peak = |rounds: std::ops::Range<u32>| rounds.map(|number| (round(number), held()).1).max().unwrap();
    let (early, late) = (peak(0..rounds / 3), peak(rounds / 3..rounds));
    assert!(late - early < 2048, "it grew from {early} to {late} bytes");
}

#[test]
fn a_timeline_that_is_rolled_back_in_every_frame() {
    let mut rig = Rig::new();
    rig.idle(2);
    assert_flat(900, |_| {
        rig.load(rig.timeline.frame() - 2);
        (0..3).for_each(|_| _ = rig.frame(|cx| cx.broadcast(Summon(2))));
    });
}

#[test]
fn a_tape_over_an_hour() {
    let (mut messenger, bank) = start();
    messenger.start_tape(Duration::from_secs(60)).unwrap();
    assert_flat(900, |frame| {
        messenger.broadcast(Summon(2));
        messenger[bank].coins += u32::from(frame.is_multiple_of(50));
        messenger.process();
        messenger.advance(Duration::from_secs(4));
    });
    assert_plays(&messenger);
}
