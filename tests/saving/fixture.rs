//! Format 1 must load for ever. Never change these files to make a test pass.

use messenger::Snapshot;
use messenger::prelude::*;
use serde::{Deserialize, Serialize};

use crate::cast::*;

/// Binary formats depend on the order of fields and variants, as JSON does on their names.
const JSON: &str = include_str!("format-1.json");
const POSTCARD: &[u8] = include_bytes!("format-1.postcard");

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Fixture {
    whole: Snapshot,
    orc: Snapshot,
}

fn fixtures() -> [Fixture; 2] {
    [serde_json::from_str(JSON).unwrap(), postcard::from_bytes(POSTCARD).unwrap()]
}

fn made_today() -> Fixture {
    let Arena { mut messenger, orc, .. } = Arena::in_mid_fight();
    let whole = messenger.save().unwrap();
    // In format 1 an object has no queued messages.
    messenger.process();
    messenger.schedule(Taunt { whom: orc.into(), backer: None }, Timer::every(secs(5)).owner(orc));
    Fixture { whole, orc: messenger.save_owned(orc).unwrap() }
}

#[test]
fn a_whole_messenger_loads() {
    for fixture in fixtures() {
        let mut arena = Arena::restored_with_hud(&fixture.whole);
        assert_eq!(
            arena.play(secs(3)),
            [
                "hud: Weather(7) from orc at 1.000000001s, 1.000000001s old",
                "hud: Level(1) at 1.000000001s, 500.000001ms old",
                "orc/sword: Stab(7) at 1.000000001s, 1.000000001s old",
                "warrior: Moved(1) from warrior at 1.000000001s, 500.000001ms old",
                "warrior: Taunt(stale, orc/sword) at 1.000000001s",
                "warrior: Stab(2) at 1.8s",
                "warrior: Stab(2) at 2.7s",
                "warrior: Level(2) at 3.5s",
                "hud: Level(2) at 3.5s",
                "warrior: Stab(1) from orc at 4s",
                "warrior: Stab(3) at 4.000000001s",
            ]
        );
        let left: Vec<_> =
            arena.messenger.timers(Timers::all()).map(|it| (it.remaining.as_nanos(), it.paused)).collect();
        assert_eq!(left, [(266_666_668, false), (999_999_999, true), (std::time::Duration::MAX.as_nanos(), false)]);
    }
}

#[test]
fn an_object_loads() {
    for fixture in fixtures() {
        let mut arena = Arena::new();
        arena.messenger.restore_owned(arena.orc, &fixture.orc).unwrap();
        assert_eq!(
            arena.play(secs(5)),
            [
                "warrior: Stab(2) at 799.999999ms",
                "warrior: Stab(2) at 1.699999999s",
                "warrior: Stab(1) from orc at 2.999999999s",
                "warrior: Taunt(orc, none) at 5s",
            ]
        );
    }
}

#[test]
fn an_old_snapshot_is_written_again_as_it_was() {
    for fixture in fixtures() {
        assert!(serde_json::to_string_pretty(&fixture).unwrap().lines().eq(JSON.lines()));
        assert_eq!(postcard::to_allocvec(&fixture).unwrap(), POSTCARD);
    }
}

#[test]
fn an_old_snapshot_restores_all_of_the_state_that_made_it() {
    for fixture in fixtures() {
        assert_eq!(Arena::restored(&fixture.whole).messenger.save().unwrap(), made_today().whole);
        let mut arena = Arena::new();
        arena.messenger.restore_owned(arena.orc, &fixture.orc).unwrap();
        assert_eq!(arena.messenger.save_owned(arena.orc).unwrap(), made_today().orc);
    }
}

#[test]
fn the_snapshot_in_the_guide_is_in_this_format() {
    let (_, rest) = include_str!("../../docs/formats.md").split_once("```json").unwrap();
    let shown: serde_json::Value = serde_json::from_str(rest.split_once("```").unwrap().0).unwrap();
    assert_eq!(serde_json::to_value(from_json(shown.clone()).unwrap()).unwrap(), shown);
}
