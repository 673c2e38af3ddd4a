//! What a checksum depends on, and what it does not.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::net::Ipv4Addr;

use serde_json::json;

use super::{Bytes, data, digest};
use crate::codec::Digest;

data! {
    struct Sparse {
        #[serde(skip_serializing_if = "Option::is_none")]
        a: Option<u8>,
        #[serde(skip_serializing_if = "Option::is_none")]
        b: Option<u8>,
    }
    enum Mood { Calm, Angry(u8), Lost { x: i8 } }
}

#[track_caller]
fn assert_distinct(digests: impl IntoIterator<Item = u64>) {
    let all: Vec<_> = digests.into_iter().collect();
    assert_eq!(all.iter().collect::<HashSet<_>>().len(), all.len());
}

/// Peers with different machines and builds compare these.
#[test]
fn the_result_is_pinned() {
    let mut digest = Digest::new();
    digest.word(7);
    digest.add(&(1_usize, -2_isize, u128::MAX, i128::MIN, 0.5_f32, -0.0, true, 'é', "longer than a word")).unwrap();
    digest.add(&(Bytes(vec![1]), Sparse { a: None, b: Some(1) }, None::<u8>, ())).unwrap();
    digest.add(&[Mood::Calm, Mood::Angry(1), Mood::Lost { x: -1 }]).unwrap();
    digest.add(&HashMap::from([(1, HashSet::from([2, 3])), (4, HashSet::new())])).unwrap();
    assert_eq!(digest.finish(), 13_412_697_234_046_499_821);
}

#[test]
fn the_order_of_hash_tables_and_the_bits_of_nan_do_not_count() {
    let map = || (0..50).map(|key| (key, (0..key).collect::<HashSet<_>>())).collect::<HashMap<_, _>>();
    assert_eq!(digest(&map()), digest(&map()));
    assert_eq!(digest(&map()), digest(&map().into_iter().collect::<BTreeMap<_, _>>()));
    assert_eq!(digest(&(f32::NAN, f64::NAN)), digest(&(-f32::NAN, f64::from_bits(u64::MAX))));
}

#[test]
fn values_that_are_nearly_equal_differ() {
    assert_distinct([(None, None), (Some(1), None), (None, Some(1))].map(|(a, b)| digest(&Sparse { a, b })));
    assert_distinct([("ab", ""), ("a", "b"), ("", "ab"), ("\0ab", "")].map(|it| digest(&it)));
    assert_distinct([[(1, 2), (3, 4)], [(1, 4), (3, 2)], [(2, 1), (4, 3)]].map(|it| digest(&BTreeMap::from(it))));
    let values =
        json!([null, false, 0, 0.0, -0.0, "", [], {}, [0], [[]], [[], []], [[[]]], [1, 2], [2, 1], -1, u64::MAX]);
    assert_distinct(values.as_array().unwrap().iter().map(digest));
    assert_distinct((0..64).flat_map(|a| (0..64).map(move |b| digest(&(1_u64 << a, 1_u64 << b)))));
    assert_distinct((0..200).flat_map(|x| (0..200).map(move |y| digest(&(x, y)))));
}

#[test]
fn types_give_their_compact_form() {
    assert_eq!(digest(&Ipv4Addr::LOCALHOST), digest(&[127_u8, 0, 0, 1]));
}

#[test]
fn serde_asks_for_the_readable_form_inside_a_flattened_variant() {
    data! {
        enum Peer<T> { At { address: T } }
        struct Flat<T> { #[serde(flatten)] peer: Peer<T> }
    }
    fn flat<T: serde::Serialize>(address: T) -> u64 {
        digest(&Flat { peer: Peer::At { address } })
    }
    assert_eq!(flat(Ipv4Addr::LOCALHOST), flat("127.0.0.1"));
}
