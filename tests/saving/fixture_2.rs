//! Format 2 must load for ever. Never change these files to make a test pass.

use std::time::Duration;

use messenger::prelude::*;
use serde::{Deserialize, Serialize};

use crate::cast::*;
use crate::tasks::{duelling, heard};

const JSON: &str = include_str!("format-2.json");
const POSTCARD: &[u8] = include_bytes!("format-2.postcard");

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Fixture {
    whole: Snapshot,
    orc: Snapshot,
    tasks: Snapshot,
}

fn fixtures() -> [Fixture; 2] {
    [serde_json::from_str(JSON).unwrap(), postcard::from_bytes(POSTCARD).unwrap()]
}

/// The fight of format 1, with all that format 2 has added.
pub fn fight() -> Arena {
    let mut arena = Arena::in_mid_fight();
    let Arena { ref mut messenger, warrior, orc, sword, .. } = arena;
    let (zone, frozen) = (messenger.add_clock_in(ClockId::MAIN, "zone"), messenger.add_clock("own:ice"));
    messenger.clock_mut(frozen).pause_for(Duration::MAX);
    messenger.set_clock(orc, zone);
    let (haste, fade) = (messenger.own_clock(orc), messenger.add_transient_clock("fade"));
    messenger.clock_mut(haste).set_speed(2.0).unwrap();
    messenger.clock_mut(haste).pause_for(ms(250));
    messenger.own_clock(sword);
    messenger.schedule(Stab(8), Timer::every(secs(1)).first_after(secs(3)).times(2).to(Target::only(orc)));
    messenger.schedule(Stab(9), Timer::after(secs(1)).to(Target::upward(sword)).on(fade).owner(warrior));
    messenger.schedule(Stab(10), Timer::every(Duration::MAX).first_after(Duration::MAX));

    // A fault leaves the clock `rush` owed a second.
    let rush = messenger.add_clock("rush");
    messenger.on_fault(|_| ());
    messenger.set_limits(Limits::default().with_backlog(0));
    messenger.schedule(Stab(11), Timer::every(secs(1)).times(2).on(rush));
    messenger.advance_clock(rush, secs(2));
    messenger.set_limits(Limits::default());
    messenger.schedule(Taunt { whom: orc.into(), backer: None }, Timer::after(Duration::ZERO).owner(orc));

    let shield = messenger.register_in(orc, Fighter(Log::default()), ());
    messenger.with(shield, |_, cx| cx.enqueue_to(Target::upward(sword), Moved(2)));
    messenger.remove(shield);
    messenger.enqueue_to(Target::only(orc), Stab(12));
    messenger.listen(orc, General);
    messenger.run(|_| ());
    messenger.unlisten(orc, General);
    messenger.listen(sword, General);
    arena.log.take();
    arena
}

fn made_today() -> Fixture {
    let Arena { messenger, orc, .. } = fight();
    Fixture {
        whole: messenger.save().unwrap(),
        orc: messenger.save_owned(orc).unwrap(),
        tasks: duelling().messenger.save().unwrap(),
    }
}

#[test]
fn it_is_what_is_written_today() {
    assert!(serde_json::to_string_pretty(&made_today()).unwrap().lines().eq(JSON.lines()));
    assert_eq!(postcard::to_allocvec(&made_today()).unwrap(), POSTCARD);
}

#[test]
fn a_whole_messenger_goes_on_as_the_unbroken_one_does() {
    for fixture in fixtures() {
        let mut arena = Arena::new();
        arena.messenger.listen(arena.sword, General);
        arena.messenger.restore(&fixture.whole).unwrap();
        assert_eq!(arena.messenger.save().unwrap(), fixture.whole);
        let heard = arena.play(secs(3));
        assert_eq!(heard, fight().play(secs(3)));
        let stabs = ["orc: Stab(8)", "orc: Stab(9)", "warrior: Stab(11)", "orc: Stab(12)"];
        assert_mentions(heard.join("\n"), &stabs);
    }
}

#[test]
fn tasks_go_on_as_the_unbroken_ones_do() {
    for fixture in fixtures() {
        assert_eq!(heard(Arena::restored(&fixture.tasks), |arena| arena), heard(duelling(), |arena| arena));
    }
}

#[test]
fn an_object_loads() {
    for fixture in fixtures() {
        let mut arena = Arena::new();
        arena.messenger.restore_owned(arena.orc, &fixture.orc).unwrap();
        assert_eq!(
            arena.play(secs(3)),
            [
                "orc/sword: Stab(7) at 0ns",
                "orc/sword: Moved(2) from stale at 0ns",
                "orc: Moved(2) from stale at 0ns",
                "orc: Stab(12) at 0ns",
                "warrior: Taunt(orc, none) at 250ms",
                "warrior: Stab(2) at 650ms",
                "warrior: Stab(2) at 1.1s",
                "warrior: Stab(1) from orc at 1.75s",
                "orc: Stab(8) at 3s",
                "orc: Stab(8) at 4s",
                "orc/sword: Stab(9) at 5.5s",
                "orc: Stab(9) at 5.5s",
            ]
        );
    }
}
