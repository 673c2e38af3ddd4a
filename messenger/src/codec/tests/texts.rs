//! The text of each kind of value, which saves depend on, and what reading refuses.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Debug;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{Bytes, data, text};
use crate::codec::{Digest, read, write};

data! {
    struct Unit;
    struct Point { x: i32, #[serde(rename = "$id")] id: u8 }
    enum Weather { Rain, Wind(u8), Move(u8, u8), Hit { damage: u8 } }
    #[serde(untagged)]
    enum Buffered<T> { Only(T) }
    struct Chain(Option<Box<Chain>>);
    struct Nest(Vec<Nest>);
}

#[track_caller]
fn assert_text<T: Serialize + DeserializeOwned + Debug>(value: T, expected: &str) {
    assert_eq!(text(&value), expected);
    assert_eq!(format!("{:?}", read::<T>(expected).unwrap()), format!("{value:?}"));
}

#[track_caller]
fn assert_refused<T: DeserializeOwned + Debug>(text: &str, words: &str) {
    let error = read::<T>(text).unwrap_err().to_string();
    assert!(error.contains(words), "{error}");
}

#[test]
fn each_kind_of_value_has_its_text() {
    assert_text((7, -0.5, 1e-7, true, -0.0, 2.0_f32), "[7,-0.5,1e-7,true,-0.0,2.0]");
    assert_text((f32::NAN, -f64::NAN, f64::INFINITY, f32::NEG_INFINITY), "[NaN,NaN,inf,-inf]");
    assert_text(u128::MAX, "340282366920938463463374607431768211455");
    assert_text(i128::MIN, "-170141183460469231731687303715884105728");
    assert_text(["orc", "it's", "'\"", "\"", ""].map(String::from), r#"['orc',"it's","'""",'"','']"#);
    assert_text(('a', '\'', Bytes(vec![0, 255])), r#"[c'a',c"'",x'00ff']"#);
    assert_text((None::<u8>, Some(7), Some(None::<u8>), Some(()), Unit), "[null,?7,?null,?(),()]");
    assert_text(Point { x: 1, id: 2 }, "(x:1,'$id':2)");
    assert_text(BTreeMap::from([((0, 1), true)]), "{[0,1]:true}");
    let variants = [Weather::Rain, Weather::Wind(3), Weather::Move(1, 2), Weather::Hit { damage: 4 }];
    assert_text(variants, "[Rain,(Wind:3),(Move:[1,2]),(Hit:(damage:4))]");
    assert_eq!(read(" ( x : 1 ,\n'$id' : 2 ) "), Ok(Point { x: 1, id: 2 }));
}

#[test]
fn integers_of_every_length_come_back() {
    for size in (0..19).flat_map(|power| [10_i64.pow(power) - 1, 10_i64.pow(power)]).chain([i64::MAX]) {
        assert_text((size, -size), &format!("[{size},{}]", -size));
    }
    assert_text((u64::MAX, i64::MIN), "[18446744073709551615,-9223372036854775808]");
    assert_eq!(read("[-0,007, 1,?2]"), Ok([0, 7, 1, 2]));
    assert_refused::<u64>("18446744073709551616", "as u128");
    assert_refused::<u8>("-1", "integer `-1`");
    for text in ["-", "1x", "1-", "--1"] {
        assert_refused::<i8>(text, "is not a number");
    }
}

#[test]
fn a_field_may_have_any_name() {
    data! {
        struct Odd { null: u8, inf: u8, c: char, #[serde(rename = "1")] one: u8, #[serde(rename = "")] empty: u8, é: u8 }
    }
    assert_text(Odd { null: 1, inf: 2, c: 'c', one: 3, empty: 4, é: 5 }, "('null':1,'inf':2,c:c'c','1':3,'':4,'é':5)");
    assert_eq!(read("('$id':2,x:1)"), Ok(Point { x: 1, id: 2 }));
    assert_refused::<Odd>("(null:1)", "expected field identifier");
    assert_refused::<Point>("(xé:1)", "expected `:`");
    assert_refused::<Point>("(,x:1)", "expected a value");
}

#[test]
fn floats_are_exact_when_serde_buffers_them() {
    for value in [7.038531e-26, -7.038531e-26, 0.1, f32::MAX, f32::MIN_POSITIVE, f32::INFINITY] {
        assert_eq!(read(&text(&value)), Ok(Buffered::Only(value)));
        assert_eq!(read(&text(&value)), Ok(value));
    }
    assert!(matches!(read("NaN"), Ok(Buffered::<f32>::Only(value)) if value.is_nan()));
}

/// Serde's buffer has no room for 128 bits, whatever the format.
#[test]
fn wide_integers_come_back_wherever_they_do_in_json() {
    data! {
        #[serde(tag = "type")]
        enum Tagged<T> { Only { value: T } }
        #[serde(tag = "type", content = "value")]
        enum Adjacent<T> { Only(T) }
        struct Holder<T> { value: T }
        struct Flat<T> { #[serde(flatten)] inner: Holder<T> }
        struct Beside<T> { wide: T, #[serde(flatten)] inner: Holder<u8> }
        #[serde(from = "f64")]
        struct Rough(u128);
    }

    impl From<f64> for Rough {
        fn from(number: f64) -> Self {
            Self(number as u128)
        }
    }

    #[track_caller]
    fn comes_back<T: Serialize + DeserializeOwned + Debug + PartialEq>(value: T) -> bool {
        let in_json = serde_json::to_string(&value).and_then(|json| serde_json::from_str::<T>(&json)).ok();
        assert_eq!(read::<T>(&text(&value)).ok(), in_json, "{value:?}");
        in_json == Some(value)
    }

    fn in_each<T: Serialize + DeserializeOwned + Debug + PartialEq + Copy + Ord>(value: T) {
        assert!(comes_back(Adjacent::Only(value)) && comes_back(Beside { wide: value, inner: Holder { value: 1 } }));
        comes_back(Buffered::Only(value));
        comes_back(Buffered::Only(BTreeMap::from([(value, 1)])));
        comes_back(Tagged::Only { value });
        comes_back(Flat { inner: Holder { value } });
    }

    [7, u128::from(u64::MAX) + 1, u128::MAX].into_iter().for_each(in_each);
    [-7, i128::from(i64::MIN) - 1, i128::MIN].into_iter().for_each(in_each);
    assert!(comes_back(Buffered::Only(Rough(10_u128.pow(20)))));
}

#[test]
fn hash_tables_are_written_sorted() {
    assert_eq!(text(&(0..8).collect::<HashSet<_>>()), "[0,1,2,3,4,5,6,7]");
    let map: HashMap<_, _> = (0..4).map(|key| (key, HashSet::from([",", "a"]))).collect();
    assert_eq!(text(&map), "{0:[',','a'],1:[',','a'],2:[',','a'],3:[',','a']}");
    assert_eq!(text(&vec![2, 1]), "[2,1]");
}

#[test]
fn a_type_may_read_what_it_wrote_in_another_way_as_it_may_in_json() {
    let written = text(&(BTreeMap::from([(1, Some('a')), (2, None)]), BTreeMap::from([(true, Bytes(vec![9]))])));
    assert_eq!(read(&written), Ok(json!([{ "1": "a", "2": null }, { "true": [9] }])));
    let written = text(&json!([{ "1": "a", "2": null }, { "true": [9] }]));
    assert_eq!(read(&written), Ok((BTreeMap::from([(1, Some('a')), (2, None)]), BTreeMap::from([(true, vec![9])]))));
    assert_eq!(read(&text(&Some(3))), Ok(Buffered::Only(3)));
}

#[test]
fn text_can_be_borrowed_and_raw_json_survives() {
    struct Length(usize);

    impl<'de> Deserialize<'de> for Length {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            <&str>::deserialize(deserializer).map(|text| Self(text.len()))
        }
    }

    assert_eq!(read::<Length>(&text("it's")).unwrap().0, 4);
    let raw = RawValue::from_string(r#"{"a": [1]}"#.to_owned()).unwrap();
    assert_eq!(read::<Box<RawValue>>(&text(&raw)).unwrap().get(), raw.get());
}

#[test]
fn a_struct_or_a_variant_may_gain_its_first_field_or_lose_its_last() {
    data! {
        struct Named { #[serde(default)] size: u8 }
        struct Pair(#[serde(default)] u8, #[serde(default)] u8);
        struct Single(#[serde(default)] u8);
        enum Changed { Rain { #[serde(default)] drops: u8 }, Hit }
    }
    assert_eq!(read("[(),()]"), Ok((Named { size: 0 }, Pair(0, 0))));
    assert_eq!(read("()"), Ok(Single(0)));
    assert_eq!(read("[(x:1),7,{}]"), Ok([Unit, Unit, Unit]));
    assert_eq!(read("[Rain,(Hit:(damage:4))]"), Ok([Changed::Rain { drops: 0 }, Changed::Hit]));
    assert_refused::<Point>("()", "missing field `x`");
}

#[test]
fn an_error_names_the_field_and_the_cause() {
    assert_refused::<BTreeMap<String, Vec<Point>>>("{'a':[(x:true)]}", "in `['a'][0].x`: invalid type: boolean");
    assert_refused::<Weather>("(Hit:(damage:256))", "in `Hit.damage`: invalid value: integer `256`");
    assert_refused::<Weather>("1", "expected a variant");
    assert_refused::<f32>("1e39", "`1e39` is not a number that fits");
    assert_refused::<Buffered<u128>>(&text(&u128::MAX), "as u128");
    assert_refused::<u8>("1.5", "floating point");
    assert_refused::<(u8, u8)>("[1,2,3]", "expected `]` at byte 4");
    assert_refused::<Vec<u8>>("[1,]", "expected a value");
    assert_refused::<u8>("1 é", "expected the end");
    assert_refused::<String>("'a", "not closed");
    assert_refused::<Bytes>("x'0'", "hexadecimal");
}

#[test]
fn nesting_is_limited_alike_in_both_directions() {
    let nest = |levels| (1..levels).fold(Nest(Vec::new()), |inner, _| Nest(vec![inner]));
    assert_eq!(read(&text(&nest(128))), Ok(nest(128)));
    let chain = |links| (0..links).fold(Chain(None), |inner, _| Chain(Some(Box::new(inner))));
    assert_eq!(read(&text(&chain(255))), Ok(chain(255)));

    let mut kept = "kept".to_owned();
    for error in [write(&nest(129), &mut kept), write(&chain(256), &mut kept), Digest::new().add(&nest(129))] {
        assert!(error.unwrap_err().to_string().contains("nests too deeply"));
    }
    assert_eq!(kept, "kept");
    assert_refused::<Nest>(&"[".repeat(129), "the limit is 128");
    assert_refused::<Value>(&"(a:".repeat(100_000), "nests too deeply");
    assert_refused::<Chain>(&"?".repeat(100_000), "the limit is 512");
    assert_refused::<Chain>("7", "nests too deeply");
}
