//! Which frames a timeline can go back to.

use std::panic::{AssertUnwindSafe, catch_unwind};

use messenger::prelude::*;

use crate::ear::*;
use crate::game::*;
use crate::rig::*;

#[test]
fn it_undoes_as_many_frames_as_it_was_made_for() {
    let (mut rig, mut checksums) = (Rig::new(), Vec::new());
    for frame in 0..20 {
        assert_eq!(rig.timeline.frame(), frame);
        checksums.push(rig.timeline.save(&rig.messenger).unwrap());
        rig.coins(&[1]);
    }
    for frame in [11, 20, u64::MAX] {
        let error = rig.timeline.load(frame, &mut rig.messenger).unwrap_err().to_string();
        assert!(error.contains(&frame.to_string()) && error.contains("12") && error.contains("19"), "{error}");
    }
    assert_eq!((rig.timeline.frame(), rig.messenger[rig.bank].coins), (20, 20));
    rig.load(12);
    assert_eq!((rig.timeline.frame(), rig.messenger.checksum().unwrap()), (12, checksums[12]));
    rig.idle(1);
    assert!(rig.timeline.load(15, &mut rig.messenger).is_err(), "that frame has been abandoned");
}

#[test]
fn it_refuses_another_messenger_and_undeclared_things() {
    let mut rig = Rig::new();
    rig.coins(&[1]);
    assert!(rig.timeline.load(0, &mut Messenger::new()).is_err());
    let stray = rig.messenger.register(0_u8, ());
    assert!(rig.timeline.save(&rig.messenger).is_err() && rig.timeline.load(0, &mut rig.messenger).is_err());
    assert_eq!(rig.timeline.frame(), 1);
    rig.messenger.remove(stray);
    rig.load(0);
    assert_eq!(rig.coins(&[1]), NOTHING);
}

#[test]
fn a_step_that_panics_has_been_played_and_can_be_undone() {
    let mut rig = Rig::new();
    rig.messenger.with(rig.ear, |_, cx| cx.schedule(Beep(1), Timer::after(FRAME * 2)));
    rig.coins(&[1, 2]);
    rig.load(0);
    let step = |messenger: &mut Messenger| {
        messenger.broadcast(Coin(1));
        messenger.broadcast(Coin(3));
        panic!("a bug");
    };
    assert!(catch_unwind(AssertUnwindSafe(|| rig.timeline.step(&mut rig.messenger, step))).is_err());
    assert_eq!(rig.timeline.frame(), 1);
    rig.load(0);
    // The second coin was heard and does not happen, whichever step says so.
    assert_eq!(rig.coins(&[1, 3]), ["coin 3", "not coin"]);
    assert_eq!(rig.idle(1), ["beep 1"]);
}
