//! Random values of every shape that serde has, inside each of its attributes.

use std::collections::{BTreeMap, HashMap};

use proptest::collection::{btree_map, vec};
use proptest::option;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Bytes, data, digest, text};
use crate::codec::{differences, read, verify};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Key {
    Plain,
    Pair(i8, String),
    Place { x: u8 },
}

data! {
    struct Marker;
    struct Empty {}
    struct Wrapped(Box<Shape>);
    struct Gold(u32);

    enum Shape {
        Unit,
        #[serde(rename = "null")]
        Keyword,
        Nothing((), Marker, Empty),
        Scalars(bool, u64, i64, char, String, Bytes),
        Floats(f32, f64),
        Options(Option<Option<()>>, Option<Box<Shape>>),
        Newtype(Wrapped),
        List(Vec<Shape>),
        Numbered(BTreeMap<i32, Shape>),
        Keyed(BTreeMap<Key, Shape>),
        #[serde(rename = "it's \"odd\"")]
        Fields {
            #[serde(rename = "$id")]
            id: Box<Shape>,
            #[serde(rename = "", default, skip_serializing_if = "Option::is_none")]
            skipped: Option<u8>,
        },
        Untagged(Untagged),
        Internal(Internal),
        Adjacent(Adjacent),
        Flat(Flat),
        Json(Value),
    }

    #[serde(untagged)]
    enum Untagged {
        Total(Gold),
        Each(Vec<u32>),
        Text(String),
        Letter(char),
        Maybe(Option<u32>),
        Holder { held: Wrapped },
    }

    #[serde(tag = "type")]
    enum Internal {
        Unit,
        Fields { held: Wrapped },
        Newtype(Inner),
    }

    #[serde(tag = "t", content = "c")]
    enum Adjacent {
        Unit,
        Newtype(Wrapped),
        Tuple(Gold, Wrapped),
        Fields { held: Wrapped },
    }

    struct Inner { gold: Gold, held: Wrapped }

    struct Flat {
        #[serde(flatten)]
        inner: Inner,
        #[serde(flatten)]
        rest: HashMap<String, Gold>,
    }
}

fn words() -> impl Strategy<Value = String> {
    let pieces = ["'", "\"", "\\", "\n", "\0", " ", ",", ":", ")", "?", "é", "😀", "null", "NaN", "c", "x", "7"];
    vec(prop::sample::select(pieces.to_vec()), 0..4).prop_map(|pieces| pieces.concat())
}

fn json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<u64>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        words().prop_map(Value::from),
    ];
    leaf.prop_recursive(2, 6, 3, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..3).prop_map(Value::from),
            vec((words(), inner), 0..3).prop_map(Value::from_iter)
        ]
    })
}

fn leaf() -> impl Strategy<Value = Shape> {
    let untagged = prop_oneof![
        any::<u32>().prop_map(|gold| Untagged::Total(Gold(gold))),
        vec(any::<u32>(), 0..3).prop_map(Untagged::Each),
        words().prop_map(Untagged::Text),
        any::<char>().prop_map(Untagged::Letter),
        any::<Option<u32>>().prop_map(Untagged::Maybe),
    ];
    let simple = [
        Shape::Unit,
        Shape::Keyword,
        Shape::Nothing((), Marker, Empty {}),
        Shape::Internal(Internal::Unit),
        Shape::Adjacent(Adjacent::Unit),
    ];
    let floats = (prop::num::f32::ANY, prop::num::f64::ANY).prop_filter("NaN", |(a, b)| !a.is_nan() && !b.is_nan());
    prop_oneof![
        prop::sample::select(simple.to_vec()),
        (any::<(bool, u64, i64, char)>(), words(), vec(any::<u8>(), 0..4))
            .prop_map(|((a, b, c, d), text, bytes)| Shape::Scalars(a, b, c, d, text, Bytes(bytes))),
        floats.prop_map(|(a, b)| Shape::Floats(a, b)),
        untagged.prop_map(Shape::Untagged),
        json().prop_map(Shape::Json),
    ]
}

fn holding(kind: u8, gold: Gold, held: Wrapped) -> Shape {
    match kind {
        0 => Shape::Newtype(held),
        1 => Shape::Untagged(Untagged::Holder { held }),
        2 => Shape::Internal(Internal::Fields { held }),
        3 => Shape::Internal(Internal::Newtype(Inner { gold, held })),
        4 => Shape::Adjacent(Adjacent::Newtype(held)),
        5 => Shape::Adjacent(Adjacent::Tuple(gold, held)),
        _ => Shape::Adjacent(Adjacent::Fields { held }),
    }
}

fn shape() -> impl Strategy<Value = Shape> {
    leaf().prop_recursive(4, 24, 2, |inner| {
        let boxed = inner.clone().prop_map(Box::new);
        let (held, gold) = (boxed.clone().prop_map(Wrapped), any::<u32>().prop_map(Gold));
        let key = prop_oneof![
            Just(Key::Plain),
            (any::<i8>(), words()).prop_map(|(a, b)| Key::Pair(a, b)),
            any::<u8>().prop_map(|x| Key::Place { x }),
        ];
        prop_oneof![
            6 => (0..7_u8, gold.clone(), held.clone()).prop_map(|(kind, gold, held)| holding(kind, gold, held)),
            1 => (any::<Option<Option<()>>>(), option::of(boxed.clone())).prop_map(|(a, b)| Shape::Options(a, b)),
            1 => vec(inner.clone(), 0..3).prop_map(Shape::List),
            1 => btree_map(any::<i32>(), inner.clone(), 0..3).prop_map(Shape::Numbered),
            1 => btree_map(key, inner, 0..3).prop_map(Shape::Keyed),
            1 => (boxed, any::<Option<u8>>()).prop_map(|(id, skipped)| Shape::Fields { id, skipped }),
            2 => (gold.clone(), held, vec((words(), gold), 0..4)).prop_map(|(gold, held, rest)| {
                Shape::Flat(Flat { inner: Inner { gold, held }, rest: rest.into_iter().collect() })
            }),
        ]
    })
}

fn config() -> Config {
    Config { cases: 1000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn every_shape_comes_back_as_itself(value in shape()) {
        let written = text(&value);
        let back: Shape = read(&written).unwrap();
        prop_assert_eq!(&back, &value);
        prop_assert_eq!(verify::<Shape>(&written, &mut String::new()), Ok(()));
        prop_assert_eq!(digest(&back), digest(&value));
        prop_assert_eq!(differences(&written, &text(&back)), []);
    }

    #[test]
    fn unequal_values_have_differences_and_unequal_digests(one in shape(), other in shape()) {
        if one != other {
            prop_assert_ne!(digest(&one), digest(&other));
            prop_assert_ne!(differences(&text(&one), &text(&other)), []);
        }
    }

    #[test]
    fn a_damaged_text_is_refused_or_reads_whole(value in shape(), at: prop::sample::Index, noise in words()) {
        let written = text(&value);
        let (at, _) = *at.get(&written.char_indices().collect::<Vec<_>>());
        let (start, end) = written.split_at(at);
        prop_assert!(read::<Shape>(start).is_err());
        if let Ok(other) = read::<Shape>(&[start, &noise, end].concat()) {
            prop_assert_eq!(read(&text(&other)), Ok(other));
        }
    }
}
