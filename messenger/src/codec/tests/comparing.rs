//! Differences between texts, and verifying one.

use std::collections::{BTreeMap, BTreeSet};

use super::data;
use crate::codec::{FieldDifference, differences, verify};

fn lines(left: &str, right: &str) -> Vec<String> {
    let line = |FieldDifference { path, left, right }| format!("{path}: {left} {right}");
    differences(left, right).into_iter().map(line).collect()
}

#[test]
fn differences_go_down_to_the_field() {
    assert_eq!(
        lines(
            "(pos:(x:1,y:2),items:[1,2],prey:?(hp:3),mood:(Angry:1),seen:{'a':1,'b':2})",
            "(pos:(x:5,y:2),items:[2,2,7],prey:?(hp:4),mood:(Calm:1),seen:{'c':3,'a':1})",
        ),
        [
            "items[0]: 1 2",
            "items[2]: (absent) 7",
            "mood: (Angry:1) (Calm:1)",
            "pos.x: 1 5",
            "prey.hp: 3 4",
            "seen['b']: 2 (absent)",
            "seen['c']: (absent) 3",
        ]
    );
}

#[test]
fn the_order_of_a_list_counts_and_that_of_a_map_does_not() {
    assert_eq!(lines("{1:{2:3,4:5},6:7}", "{6:7,1:{4:5,2:3}}"), [""; 0]);
    assert_eq!(lines("[1,2]", "[2,1]"), ["[0]: 1 2", "[1]: 2 1"]);
}

#[test]
fn an_unreadable_text_differs_as_a_whole_and_on_one_line() {
    assert_eq!(lines("(a:", "'\n'"), [r": (a: '\n'"]);
}

#[test]
fn verifying_ignores_order_and_names_a_field_that_changes() {
    data! {
        struct Item { name: u8, #[serde(skip_deserializing)] wear: u8 }
        struct Bag { items: Vec<Item> }
    }
    let scratch = &mut String::new();
    assert_eq!(verify::<BTreeMap<u8, BTreeSet<u8>>>("{2:[3,1],1:[]}", scratch), Ok(()));
    assert!(verify::<BTreeSet<u8>>("[1,1]", scratch).is_err());
    let error = verify::<Bag>("(items:[(name:9,wear:0),(name:1,wear:4)])", scratch).unwrap_err();
    assert_eq!(error.to_string(), "`items[1].wear` is written as `4` and comes back as `0`");
}
