//! A snapshot inside a game's own save, in JSON, RON and postcard.

use std::collections::BTreeMap;

use messenger::Snapshot;
use messenger::prelude::*;
use serde::{Deserialize, Serialize};

use crate::cast::*;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct GameSave {
    player: String,
    pub messenger: Snapshot,
    gold: u32,
}

impl GameSave {
    pub fn of(messenger: &Messenger) -> Self {
        Self { player: "Ada".to_owned(), messenger: messenger.save().unwrap(), gold: 40 }
    }
}

pub struct Format {
    pub write: fn(&GameSave) -> Vec<u8>,
    pub read: fn(&[u8]) -> Result<GameSave, String>,
}

pub const JSON: Format = Format {
    write: |save| serde_json::to_vec(save).unwrap(),
    read: |bytes| serde_json::from_slice(bytes).map_err(|error| error.to_string()),
};
pub const RON: Format = Format {
    write: |save| ron::to_string(save).unwrap().into_bytes(),
    read: |bytes| ron::de::from_bytes(bytes).map_err(|error| error.to_string()),
};
pub const POSTCARD: Format = Format {
    write: |save| postcard::to_allocvec(save).unwrap(),
    read: |bytes| postcard::from_bytes(bytes).map_err(|error| error.to_string()),
};
pub const FORMATS: [Format; 3] = [JSON, RON, POSTCARD];

#[test]
fn a_snapshot_survives_inside_a_games_save() {
    let save = GameSave::of(&Arena::in_mid_fight().messenger);
    for format in FORMATS {
        let loaded = (format.read)(&(format.write)(&save)).unwrap();
        assert_eq!((&loaded, loaded.messenger.left_out()), (&save, save.messenger.left_out()));
        assert_eq!(Arena::restored(&loaded.messenger).play(secs(9)), Arena::in_mid_fight().play(secs(9)));
    }
}

#[test]
fn saving_restoring_and_saving_again_gives_an_equal_snapshot() {
    let mut arena = Arena::in_mid_fight();
    let snapshot = arena.messenger.save().unwrap();
    assert_eq!(Arena::restored(&snapshot).messenger.save().unwrap(), snapshot);
    let before = arena.json();
    arena.messenger.restore(&snapshot).unwrap();
    assert_eq!(arena.json(), before);
    arena.play(ms(1));
    assert_ne!(arena.messenger.save().unwrap(), snapshot);
}

#[test]
fn the_same_state_gives_the_same_bytes_whatever_its_history() {
    let mut plain = Arena::in_mid_fight();
    plain.messenger.cancel(Timers::all().kind::<Spark>());
    let mut used = Arena::new();
    for count in 0..50 {
        used.messenger.schedule(Moved(count), Timer::after(ms(count.into())).key(count.to_string()));
        used.messenger.enqueue(Shout(count));
    }
    used.play(ms(25));
    used.messenger.restore(&plain.messenger.save().unwrap()).unwrap();
    for format in FORMATS {
        assert_eq!((format.write)(&GameSave::of(&used.messenger)), (format.write)(&GameSave::of(&plain.messenger)));
    }
}

#[derive(Debug, Message, Serialize, Deserialize)]
#[message(save, sticky)]
struct Awkward {
    floats: (f32, f64, f64, f64),
    huge: (u128, i128),
    tiles: BTreeMap<(i32, i32), Option<Option<char>>>,
    text: String,
}

#[test]
fn awkward_payloads_survive_whatever_the_game_picks() {
    let mut today = Messenger::new();
    today.broadcast(Awkward {
        floats: (f32::NAN, f64::NEG_INFINITY, -0.0, 0.1 + 0.2),
        huge: (u128::MAX, i128::MIN),
        tiles: BTreeMap::from([((-1, 2), Some(None)), ((3, 4), Some(Some('\'')))]),
        text: "\"\\\n\0é)".to_owned(),
    });
    for format in FORMATS {
        let mut tomorrow = Messenger::new();
        tomorrow.restore(&(format.read)(&(format.write)(&GameSave::of(&today))).unwrap().messenger).unwrap();
        assert_eq!(format!("{:?}", tomorrow.latest::<Awkward>()), format!("{:?}", today.latest::<Awkward>()));
    }
}

#[test]
fn a_snapshot_can_be_written_on_another_thread() {
    let save = GameSave::of(&Arena::in_mid_fight().messenger);
    let here = (JSON.write)(&save);
    assert_eq!(std::thread::spawn(move || (JSON.write)(&save)).join().unwrap(), here);
}
