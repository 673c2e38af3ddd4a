//! Giving an observed message to a serialiser.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::common::*;

#[derive(Message, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[message(save, mutable)]
struct Loot {
    #[serde(rename = "gp")]
    gold: u128,
    items: BTreeMap<String, Option<f32>>,
}

#[derive(Message, Serialize, Deserialize)]
#[message(save)]
enum Door {
    Opened,
}

/// It has serde's traits, but is no `save` message.
#[derive(Message, Serialize, Deserialize)]
struct Whisper(u32);

#[test]
fn a_save_message_is_written_as_its_own_type_would_be_and_any_other_gives_none() {
    let mut messenger = Messenger::new();
    messenger.connect(Wire::on::<Loot>().modify(|loot, _| loot.gold += 1));
    messenger.observe(All, |message, _, _| {
        note(message.as_serialize().map_or("none".to_owned(), |value| serde_json::to_string(value).unwrap()));
    });
    messenger.broadcast(Loot { gold: u64::MAX.into(), items: [("axe".to_owned(), Some(0.5))].into() });
    messenger.broadcast(Door::Opened);
    messenger.broadcast(Whisper(1));
    messenger.broadcast(Roar);
    assert_log([r#"{"gp":18446744073709551616,"items":{"axe":0.5}}"#, r#""Opened""#, "none", "none"]);
}

#[test]
fn a_binary_format_reads_it_back() {
    let loot = Loot { gold: u128::MAX, items: [("rope".to_owned(), None)].into() };
    let bytes = postcard::to_allocvec(&(&loot as &dyn AnyMessage).as_serialize().unwrap()).unwrap();
    assert_eq!(postcard::from_bytes::<Loot>(&bytes).unwrap(), loot);
}
