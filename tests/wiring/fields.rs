//! How a message's fields carry over, and how a map fills them.

use std::collections::BTreeMap;

use crate::cast::*;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Point {
    x: f64,
    y: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Item {
    #[default]
    Key,
    Coins(u64),
    Potion {
        heals: u8,
    },
}

macro_rules! with_awkward_fields {
    ($($name:ident)*) => {$(
        #[derive(Clone, Debug, Default, Message, Serialize, Deserialize)]
        #[message(save)]
        struct $name {
            gold: u128,
            seed: u64,
            debt: i128,
            ratio: f32,
            at: Point,
            item: Item,
            spare: Option<Option<u8>>,
            tiles: BTreeMap<(i8, i8), Vec<Item>>,
        }
    )*};
}

with_awkward_fields!(Loot Stash);

fn loot() -> Loot {
    Loot {
        gold: u128::MAX,
        seed: u64::MAX,
        debt: i128::MIN,
        ratio: f32::NAN,
        at: Point { x: -0.0, y: f64::INFINITY },
        item: Item::Potion { heals: 3 },
        spare: Some(None),
        tiles: [((1, -1), vec![Item::Key, Item::Coins(u64::MAX)])].into(),
    }
}

#[track_caller]
fn stashed(map: &str) -> Result<Stash, String> {
    made(&wire(&format!("on = 'general.loot'; send = 'general.stash'; map = {{ {map} }}")), loot())
}

#[test]
fn fields_carry_over_exactly_whether_or_not_an_expression_passes_them_on() {
    let passed_on = ["gold", "seed", "debt", "ratio", "at", "item", "spare", "tiles"]
        .map(|field| format!("{field} = 'message.{field}'"));
    for map in ["", &passed_on.join(", ")] {
        assert_eq!(format!("{:?}", stashed(map).unwrap()), format!("{:?}", loot()).replace("Loot", "Stash"));
    }
}

#[test]
fn a_number_fills_any_type_that_can_hold_it() {
    for two in ["2", "2.0", "'2'", "'2.0'", "'1 + 1.0'", "0x2", "+2e0"] {
        let stash = stashed(&format!("ratio = {two}, seed = {two}, spare = {two}, at.x = {two}")).unwrap();
        assert_eq!((stash.ratio, stash.seed, stash.spare, stash.at.x), (2.0, 2, Some(Some(2)), 2.0), "{two}");
    }
    assert_eq!(stashed("seed = 18446744073709551614").unwrap().seed, u64::MAX - 1);
}

#[test]
fn a_number_that_does_not_fit_is_never_cut_to_size() {
    assert_mentions(&stashed("seed = '2.5'").unwrap_err(), ["`seed`", "2.5", "`round`"]);
    assert_mentions(&stashed("seed = '-1'").unwrap_err(), ["`seed`", "-1"]);
    assert_mentions(&stashed("spare = '256'").unwrap_err(), ["`spare`", "256"]);
    assert_mentions(&stashed("ratio = '1e300'").unwrap_err(), ["`ratio`", "too large"]);
    assert_mentions(&stashed("seed = 'message.ratio'").unwrap_err(), ["`seed`", "NaN"]);
    assert_eq!(stashed("seed = 'message.seed - 1'").unwrap().seed, u64::MAX - 1);
    assert_mentions(&stashed("seed = 'message.seed + 1'").unwrap_err(), ["`seed`", "u64"]);
    assert_mentions(&stashed("gold = 'message.gold - 1'").unwrap_err(), ["past `i128`"]);
}

#[test]
fn a_table_changes_a_struct_field_by_field_and_replaces_a_variant() {
    assert_eq!(stashed("at.x = 4").unwrap().at, Point { x: 4.0, y: f64::INFINITY });
    assert_eq!(stashed("at = '#{ x: 1, y: 2 }'").unwrap().at, Point { x: 1.0, y: 2.0 });
    assert_eq!(stashed("item.Coins = 'message.item.Potion.heals * 2'").unwrap().item, Item::Coins(6));
    assert_eq!(stashed(r#"item = '"Key"'"#).unwrap().item, Item::Key);
    assert_eq!(stashed("spare = '()'").unwrap().spare, None);
    assert_mentions(&stashed(r#"item = '"Kye"'"#).unwrap_err(), ["`item`", "`Kye`", "`Key`"]);
}

#[test]
fn a_misspelt_field_is_not_dropped_in_silence_where_loading_cannot_see_it() {
    assert_mentions(&stashed("at = '#{ x: 1, y: 2, z: 3 }'").unwrap_err(), ["`at.z`", "no such field"]);
    assert_mentions(
        &stashed("item.Potion = { heals = 1, helas = 2 }").unwrap_err(),
        ["`item.Potion.helas`", "no such field"],
    );
}

#[test]
fn fields_have_their_serde_names_and_defaults() {
    #[derive(Clone, Debug, PartialEq, Message, Serialize, Deserialize)]
    #[message(save)]
    #[serde(deny_unknown_fields)]
    struct Wound {
        #[serde(rename = "damage")]
        depth: i64,
        #[serde(default)]
        fatal: bool,
        cause: Option<String>,
    }
    let file = wire("on = 'combat.hit'; send = 'general.wound'; filter = '!mapped.fatal && mapped.cause == ()'");
    assert_eq!(made(&file, hit(7)), Ok(Wound { depth: 7, fatal: false, cause: None }));
}

#[test]
fn a_nested_value_carries_over_into_one_with_fewer_fields() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Height {
        y: f64,
    }
    #[derive(Clone, Debug, PartialEq, Message, Serialize, Deserialize)]
    #[message(save)]
    struct Climb {
        at: Height,
    }
    for map in ["", "map.at = 'message.at'"] {
        let file = wire(&format!("on = 'general.loot'; send = 'general.climb'; {map}"));
        assert_eq!(made(&file, loot()), Ok(Climb { at: Height { y: f64::INFINITY } }));
    }
}

#[test]
fn an_enum_message_is_its_variants_name_or_a_table() {
    #[derive(Clone, Debug, PartialEq, Message, Serialize, Deserialize)]
    #[message(save)]
    enum Mood {
        Calm,
        Angry { level: u8 },
    }
    let mood = |map| made(&wire(&format!("on = 'combat.hit'; send = 'general.mood'; {map}")), hit(7));
    assert_eq!(mood(r#"map = '"Calm"'"#), Ok(Mood::Calm));
    assert_eq!(mood("map.Angry.level = 'message.damage'"), Ok(Mood::Angry { level: 7 }));

    let file = showing("general.mood", r#"if message == "Calm" { 0 } else { message.Angry.level }"#);
    assert_eq!(made::<Show>(&file, Mood::Calm).unwrap().value, 0);
    assert_eq!(made::<Show>(&file, Mood::Angry { level: 2 }).unwrap().value, 2);
}

#[test]
fn a_type_that_does_not_list_its_fields_is_checked_as_it_runs() {
    #[derive(Clone, Debug, PartialEq, Message, Serialize, Deserialize)]
    #[message(save)]
    #[serde(tag = "order")]
    enum Order {
        Strike { damage: u32 },
    }
    let order = |more| {
        made(&wire(&format!(r#"on = 'combat.hit'; send = 'general.order'; map.order = '"Strike"'; {more}"#)), hit(7))
    };
    assert_eq!(order(""), Ok(Order::Strike { damage: 7 }));
    assert_mentions(&order("map.damgae = 1").unwrap_err(), ["`damgae`"]);
}
