//! Messages come back as themselves, whatever serde's attributes make of them.

use std::collections::{BTreeSet, HashMap, HashSet};

use messenger::prelude::*;
use serde::{Deserialize, Serialize};

use crate::cast::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Gold(u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Price {
    Total(Gold),
    Each(Vec<u32>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Reward {
    Coins { gold: Gold },
}

#[derive(Clone, Debug, PartialEq, Message, Serialize, Deserialize)]
#[message(save, sticky)]
struct Sale {
    #[serde(rename = "$id")]
    id: u32,
    price: Price,
    #[serde(flatten)]
    reward: Reward,
    stock: HashMap<u32, HashSet<u32>>,
}

#[test]
fn attributes_and_hash_tables_change_nothing() {
    let sale = Sale {
        id: 1,
        price: Price::Total(Gold(7)),
        reward: Reward::Coins { gold: Gold(8) },
        stock: (0..20).map(|shelf| (shelf, (0..shelf).collect())).collect(),
    };
    let mut today = Arena::new();
    today.messenger.broadcast(sale.clone());
    let tomorrow = today.reloaded();
    assert_eq!(tomorrow.messenger.latest(), Some(&sale));
    assert_eq!(tomorrow.json(), today.json());
}

#[derive(Message, Serialize, Deserialize)]
#[message(save)]
struct Forgetful {
    #[serde(skip_deserializing)]
    charge: u32,
}

#[test]
fn a_message_that_would_come_back_changed_is_refused_when_saving() {
    let mut messenger = Messenger::new();
    messenger.enqueue(Forgetful { charge: 3 });
    let words = ["general.forgetful", "`charge` is written as `3` and comes back as `0`"];
    assert_mentions(messenger.save().unwrap_err(), &words);
}

#[derive(Message, Serialize, Deserialize)]
#[message(save, sticky)]
struct Party {
    members: BTreeSet<ListenerId>,
    threat: HashMap<Id<Fighter>, u32>,
}

#[test]
fn living_and_stale_ids_can_be_keys_and_members_of_sets() {
    let mut today = Arena::new();
    let ids = [today.unkeyed(), today.unkeyed(), today.orc, today.warrior];
    assert!(ids[..2].iter().all(|&id| today.messenger.remove(id)));
    let party = Party { members: ids.map(Into::into).into(), threat: ids.into_iter().zip(1..).collect() };
    today.messenger.broadcast(party);
    let tomorrow = today.reloaded();
    let party = tomorrow.messenger.latest::<Party>().unwrap();
    assert_eq!((party.members.len(), party.threat.len(), party.threat[&tomorrow.orc]), (4, 4, 3));
}
