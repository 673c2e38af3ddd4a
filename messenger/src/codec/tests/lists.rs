//! Many values in one text.

use std::collections::HashMap;
use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{data, text};
use crate::codec::{ListReader, ListWriter, verify_list};

data! {
    struct Point { x: i32, y: i32 }
    enum Stance { Idle, Facing(u8), Going { to: Point } }
    struct Orc {
        at: Point,
        #[serde(default, skip_serializing_if = "String::is_empty")]
        name: String,
        stance: Stance,
        path: Vec<Point>,
    }
    struct Camp { tents: HashMap<u8, Point>, x: u8, y: u8 }
    #[serde(untagged)]
    enum Buffered { Point(Point) }
}

/// Gives the list, having checked each way of reading it.
#[track_caller]
fn list<T: Serialize + DeserializeOwned + PartialEq + Debug>(values: &[T]) -> String {
    let mut writer = ListWriter::default();
    values.iter().for_each(|value| writer.push(value).unwrap());
    let list = writer.into_text();
    assert_eq!(read::<T>(&list).into_iter().collect::<Result<Vec<_>, _>>().unwrap(), values);
    assert_eq!(Vec::from_iter(ListReader::new(&list)), Vec::from_iter(values.iter().map(text)));
    verify_list::<T>(&list).unwrap();
    list
}

fn read<T: DeserializeOwned>(list: &str) -> Vec<Result<T, String>> {
    let mut reader = ListReader::new(list);
    std::iter::from_fn(|| reader.read()).map(|read| read.map_err(|error| error.to_string())).collect()
}

#[test]
fn later_values_leave_out_the_names_of_the_first() {
    let points = [Point { x: 1, y: -20 }, Point { x: 9_999, y: 10_000 }];
    assert_eq!(list(&points), "(x:1,y:-20);(:9999,:10000);");
    assert_eq!(list(&points.map(Buffered::Point)), "(x:1,y:-20);(:9999,:10000);");
    assert_eq!(list::<Point>(&[]), "");
}

#[test]
fn values_of_any_shape_can_follow_each_other() {
    let point = |x| Point { x, y: 0 };
    let stances = [Stance::Idle, Stance::Facing(3), Stance::Going { to: point(4) }];
    let names = ["", "a;b", "it's (:", "\",:'", "é,x:"];
    let orc = |(stance, name): (&Stance, &str)| Orc {
        at: point(1),
        name: name.to_owned(),
        stance: stance.clone(),
        path: (0..name.len() as i32 % 3).map(point).collect(),
    };
    let orcs: Vec<_> = stances.iter().flat_map(|stance| names.map(|name| orc((stance, name)))).collect();
    for first in 0..orcs.len() {
        list(&[&orcs[first..], &orcs[..first]].concat());
    }
}

#[test]
fn entries_that_are_sorted_keep_their_names() {
    let tents: HashMap<_, _> = (0..20).map(|key| (key, Point { x: key.into(), y: 0 })).collect();
    let camp = Camp { tents, x: 1, y: 2 };
    assert!(list(&[camp.clone(), camp]).ends_with("9:(x:9,y:0)},:1,:2);"));
}

#[test]
fn a_wrong_value_is_named_by_its_field_and_spoils_no_other() {
    let [first, wrong, spaced] = &read::<Point>("(x:1,y:2);(:3,:'four');( x: 5, y: 6 )")[..] else { panic!("three") };
    assert_eq!([first, spaced], [&Ok(Point { x: 1, y: 2 }), &Ok(Point { x: 5, y: 6 })]);
    assert!(wrong.as_ref().is_err_and(|error| error.starts_with("in `y`: invalid type")), "{wrong:?}");
    assert!(read::<Point>("(x:1,y:2);(:3,:4,:5);(::);(:'").into_iter().skip(1).all(|read| read.is_err()));
}

#[test]
fn a_name_is_left_out_only_straight_after_a_bracket_or_a_comma() {
    assert!(read::<Point>("(x:1,y:2);(:3, :4);")[1].is_err());
    assert!(read::<HashMap<String, HashMap<String, u8>>>("(a:{});(a:{:5});")[1].is_err());
}

#[test]
fn a_short_text_cannot_stand_for_a_vast_one() {
    let list = format!("({}:0);(:0);", "x".repeat(65));
    assert_eq!(ListReader::new(&list).nth(1).unwrap(), "(:0)");
}
