//! The fight on a timeline, and on a tape.

use messenger::prelude::*;
use messenger::{Tape, Timeline};

use crate::fight::*;

/// The loop hits the oldest orc in every third frame.
fn play_frame(messenger: &mut Messenger, frame: u64, damage: u32) {
    if let Some(&orc) = messenger.ids::<Orc>().first().filter(|_| frame.is_multiple_of(3)) {
        messenger.send_to(orc, Hit(damage));
    }
    play(messenger, 1);
}

#[test]
fn a_game_that_is_rolled_back_in_every_frame_shows_each_thing_once() {
    let (mut plain, mut messenger, mut timeline) = (start(), start(), Timeline::new(4));
    for frame in 0..40_u64 {
        timeline.save(&messenger).unwrap();
        timeline.load(frame.saturating_sub(4), &mut messenger).unwrap();
        while timeline.frame() <= frame {
            let frame = timeline.frame();
            timeline.save(&messenger).unwrap();
            timeline.step(&mut messenger, |messenger| play_frame(messenger, frame, 1));
        }
        play_frame(&mut plain, frame, 1);
        assert_eq!(timeline.save(&messenger).unwrap(), plain.checksum().unwrap(), "frame {frame}");
        assert_eq!(Vec::from_iter(messenger.first::<Minimap>().unwrap().dots.iter().copied()), messenger.ids::<Orc>());
    }
    let heard = &messenger.first::<Minimap>().unwrap().heard;
    assert!(heard.len() > 3);
    assert_eq!(*heard, plain.first::<Minimap>().unwrap().heard);
}

#[test]
fn a_tape_holds_messages_from_the_loop_and_other_changes() {
    let mut messenger = start();
    messenger.start_tape(FRAME * 16).unwrap();
    for frame in 0..60 {
        play_frame(&mut messenger, frame, 2);
        if frame == 52 {
            messenger.first_mut::<Camp>().unwrap().glow = 0.0;
        }
    }
    let text = serde_json::to_string(&messenger.tape().unwrap()).unwrap();
    assert_eq!(text.matches("\"load\"").count(), 1);

    let mut elsewhere = Messenger::new();
    let mut playback = serde_json::from_str::<Tape>(&text).unwrap().play(&mut elsewhere).unwrap();
    while playback.step(&mut elsewhere).unwrap() {}
    assert!((16..32).contains(&playback.frame()), "{playback:?}");
    assert_eq!(outcome(&elsewhere), outcome(&messenger));
}

#[test]
fn a_sticky_value_from_a_transient_listener_comes_from_the_tape_alone() {
    let announce = |messenger: &mut Messenger, score| {
        let minimap = messenger.ids::<Minimap>()[0];
        messenger.with(minimap, |_, cx| cx.broadcast(Score(score)));
    };
    let mut messenger = start();
    messenger.start_tape(FRAME * 16).unwrap();
    play(&mut messenger, 2);
    announce(&mut messenger, 70);
    play(&mut messenger, 2);

    let mut elsewhere = start();
    let mut playback = messenger.tape().unwrap().play(&mut elsewhere).unwrap();
    while playback.step(&mut elsewhere).unwrap() {
        announce(&mut elsewhere, 99);
    }
    assert_eq!(outcome(&elsewhere), outcome(&messenger));
}

#[test]
fn a_probe_hears_a_frame_that_is_played_again_only_once() {
    let (mut messenger, mut timeline) = (Messenger::new(), Timeline::new(1));
    let hits = messenger.probe::<Hit>();
    timeline.save(&messenger).unwrap();
    for damage in [1, 1, 2] {
        timeline.load(0, &mut messenger).unwrap();
        timeline.step(&mut messenger, |messenger| messenger.broadcast(Hit(damage)));
    }
    assert_eq!(hits.take().iter().map(|hit| hit.0).collect::<Vec<_>>(), [1, 2]);
}
