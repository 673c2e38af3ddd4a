//! Serde's attributes change no value.

use std::collections::BTreeMap;
use std::fmt::Debug;

use crate::cast::*;

macro_rules! messages {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, Message, Serialize, Deserialize)]
        #[message(save)]
        $item
    )*};
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn number<const N: u32>() -> u32 {
    N
}

fn is<const N: u32>(number: &u32) -> bool {
    *number == N
}

fn is_small(number: &u32) -> bool {
    *number < 5
}

messages! {
    enum Stance { Low, #[default] High }
    struct Cell { x: i32, share: f32 }
    struct Sparse {
        #[serde(default, skip_serializing_if = "is_default")] count: u32,
        #[serde(default, skip_serializing_if = "is_default")] lit: bool,
        #[serde(default, skip_serializing_if = "is_default")] name: String,
        #[serde(default, skip_serializing_if = "is_default")] tags: Vec<u8>,
        #[serde(default, skip_serializing_if = "is_default")] spare: Option<u8>,
        #[serde(default, skip_serializing_if = "is_default")] stance: Stance,
        #[serde(default, skip_serializing_if = "is_default")] at: Cell,
        #[serde(default = "number::<100>", skip_serializing_if = "is::<100>")] health: u32,
    }
    struct FlatSparse { #[serde(flatten)] inner: Sparse }
    struct Sparses { all: Vec<Sparse> }
    struct Counted { #[serde(default = "number::<1>")] count: u32 }
    struct FlatCounted { #[serde(flatten)] inner: Counted }
    struct Counts { all: Vec<Counted> }
    struct Odd { #[serde(default = "number::<77>", skip_serializing_if = "is::<77>")] count: u32 }
    struct OddToo { #[serde(default = "number::<77>")] count: u32 }
    struct Lossy { #[serde(default, skip_serializing_if = "is_small")] count: u32 }
    struct Bruise { #[serde(alias = "damage")] amount: u32 }
    struct FlatBruise { key: char, #[serde(flatten)] inner: Bruise }
    struct Graze { #[serde(default)] damage: u32 }
    struct Twice { damage: u32, amount: u32 }
    struct TwiceInside { wound: Twice }
    struct BruiseInside { #[serde(default)] wound: Bruise }
    struct FlatBruiseInside { #[serde(flatten)] inner: BruiseInside }
    struct FlatCell { #[serde(flatten)] at: Cell }
    struct Faint { #[serde(default, alias = "part", skip_serializing_if = "is_default")] share: f32 }
    struct FlatFaint { #[serde(flatten)] inner: Faint }
    #[serde(default)]
    struct Padlock {
        pins: u32,
        #[serde(alias = "old")] worn: u32,
        #[serde(skip)] secret: u32,
        #[serde(skip_deserializing)] tally: u32,
        #[serde(skip_serializing)] word: String,
    }
    struct FlatPadlock { #[serde(default)] stance: Stance, #[serde(flatten)] inner: Padlock }
    #[serde(tag = "type")]
    enum Latch { #[default] Open, Bolt(Padlock), Chain { #[serde(default)] pins: u32 } }
    #[serde(untagged)]
    enum Loose { #[default] Absent, Padlock(Padlock) }
    #[serde(default)]
    struct Door {
        #[serde(alias = "front")] flat: FlatPadlock,
        plain: Padlock,
        all: Vec<FlatPadlock>,
        latch: Latch,
        loose: Loose,
        stock: BTreeMap<String, u32>,
    }
    struct FlatDoor { #[serde(flatten)] inner: Door }
    struct Open { #[serde(flatten)] inner: Padlock, #[serde(flatten)] rest: BTreeMap<String, u32> }
}

/// The name of an `M`, all of which are in the general category.
fn name_of<M>() -> String {
    let name = std::any::type_name::<M>().rsplit("::").next().unwrap();
    let words = name.chars().map(|it| if it.is_uppercase() { format!("_{}", it.to_lowercase()) } else { it.into() });
    format!("general.{}", &words.collect::<String>()[1..])
}

#[track_caller]
fn turned<A: Message, B: Message + Clone + Debug>(message: A, keys: &str) -> Result<B, String> {
    made(&wire(&format!("on = '{}'; send = '{}'; {keys}", name_of::<A>(), name_of::<B>())), message)
}

#[track_caller]
fn read<M: Message>(message: M, expression: &str) -> Result<Json, String> {
    made::<Show>(&showing(&name_of::<M>(), expression), message).map(|show| show.value)
}

fn sparse() -> Sparse {
    Sparse { health: 100, ..Sparse::default() }
}

#[test]
fn a_skipped_field_reads_as_its_value() {
    let all = "[@.count, @.lit, @.name, @.tags, @.spare ?? 9, @.stance, @.at.x, @.health]";
    let values = Ok(json!([0, false, "", [], 9, "High", 0, 100]));
    assert_eq!(read(sparse(), &all.replace('@', "message")), values);
    assert_eq!(read(FlatSparse { inner: sparse() }, &all.replace('@', "message")), values);
    assert_eq!(read(Sparses { all: vec![sparse(); 70] }, &all.replace('@', "message.all[69]")), values);
    let file = "filter = 'mapped.count == 0 && mapped.health == 100'";
    assert_eq!(turned(Counted { count: 0 }, file), Ok(sparse()));
}

#[test]
fn a_skipped_field_carries_over_and_does_not_become_anothers_default() {
    let zero = Counted { count: 0 };
    assert_eq!(turned(sparse(), ""), Ok(zero.clone()));
    assert_eq!(turned(FlatSparse { inner: sparse() }, ""), Ok(zero.clone()));
    assert_eq!(turned(sparse(), ""), Ok(FlatCounted { inner: zero.clone() }));
    assert_eq!(turned(FlatSparse { inner: sparse() }, ""), Ok(FlatCounted { inner: zero.clone() }));
    assert_eq!(turned(Sparses { all: vec![sparse(); 2] }, ""), Ok(Counts { all: vec![zero; 2] }));
}

#[test]
fn a_skipped_value_that_cannot_be_worked_out_is_never_guessed() {
    assert_mentions(&read(Odd { count: 77 }, "message.count == 77").unwrap_err(), ["`count`", "skip_serializing_if"]);
    assert_mentions(&read(Lossy { count: 3 }, "message.count").unwrap_err(), ["skip_serializing_if"]);
    assert_mentions(&turned::<_, Counted>(Odd { count: 77 }, "").unwrap_err(), ["skip_serializing_if"]);
    assert_eq!(turned(Odd { count: 77 }, ""), Ok(OddToo { count: 77 }));
}

#[test]
fn a_field_has_one_value_under_all_its_names() {
    let twice = || Twice { damage: 6, amount: 8 };
    assert_eq!(turned(Graze { damage: 6 }, ""), Ok(Bruise { amount: 6 }));
    assert_eq!(turned(Graze { damage: 6 }, "map.amount = 'message.damage / 2'"), Ok(Bruise { amount: 3 }));
    assert_eq!(turned(twice(), ""), Ok(Bruise { amount: 8 }));
    assert_eq!(turned(twice(), "map.damage = 1"), Ok(Bruise { amount: 1 }));
    assert_eq!(turned(Bruise { amount: 6 }, ""), Ok(Graze { damage: 6 }));
    assert_eq!(read(Bruise { amount: 6 }, "message.damage"), Ok(json!(6)));
    for (keys, amount) in [("", 8), ("map.amount = 1", 1), ("map.damage = 2", 2)] {
        let made = turned(twice(), &format!("map.key = '\"k\"'; {keys}"));
        assert_eq!(made, Ok(FlatBruise { key: 'k', inner: Bruise { amount } }));
    }
    let inside = turned::<_, FlatBruiseInside>(TwiceInside { wound: twice() }, "");
    assert_eq!(inside.map(|it| it.inner.wound), Ok(Bruise { amount: 8 }));
    assert_mentions(&turned::<_, Bruise>(twice(), "map = { amount = 1, damage = 2 }").unwrap_err(), ["twice"]);
}

#[test]
fn a_flattened_field_takes_the_numbers_that_a_plain_one_does() {
    let cases = [
        ("round(2.2)", "3 / 4"),
        ("7 / 2", "7 / 2"),
        ("round(-0.2)", "-0.0"),
        ("2.0", "2"),
        ("2.5", "1"),
        ("1", "1e300"),
    ];
    for (x, share) in cases {
        let keys = format!("map = {{ x = '{x}', share = '{share}' }}");
        let (plain, flat) = (turned::<_, Cell>(Tick, &keys), turned::<_, FlatCell>(Tick, &keys));
        assert_eq!(format!("{:?}", flat.ok().map(|it| it.at)), format!("{:?}", plain.ok()), "{keys}");
    }
    assert_eq!(turned(Tick, "map = { x = '7 / 2', share = '3 / 4' }"), Ok(FlatCell { at: Cell { x: 3, share: 0.75 } }));
    for (keys, share) in [("map.share = '3 / 4'", 0.75), ("map.part = '7 / 2'", 3.5), ("map.share = 0", 0.0)] {
        assert_eq!(turned(Tick, keys), Ok(FlatFaint { inner: Faint { share } }));
    }
}

#[test]
fn a_field_that_the_type_would_ignore_is_a_fault_at_any_depth() {
    for field in ["secret", "tally", "pnis"] {
        let places = [
            ("flat", format!("flat.{field} = 1")),
            ("front", format!("front.{field} = 1")),
            ("flat", format!("flat = '#{{ {field}: 1 }}'")),
            ("all", format!("all = [{{ pins = 1 }}, {{ {field} = 1 }}]")),
            ("latch", format!("latch = {{ type = '\"Bolt\"', {field} = 1 }}")),
            ("latch", format!("latch = {{ type = '\"Open\"', {field} = 1 }}")),
            ("loose", format!("loose.{field} = 1")),
        ];
        for (place, map) in places {
            let (keys, named) = (format!("map.{map}"), format!("has no field `{place}.{field}`"));
            assert_mentions(&turned::<_, Door>(Tick, &keys).unwrap_err(), [&*named]);
            assert_mentions(&turned::<_, FlatDoor>(Tick, &keys).unwrap_err(), [&*named]);
        }
        let fault = turned::<_, FlatDoor>(Tick, &format!("map.plain.{field} = 1")).unwrap_err();
        assert_mentions(&fault, [&*format!("has no field `plain.{field}`")]);
        for keys in [format!("map.{field} = 1"), format!("map = '#{{ {field}: 1 }}'")] {
            assert_mentions(&turned::<_, FlatPadlock>(Tick, &keys).unwrap_err(), [&*format!("has no field `{field}`")]);
        }
    }
}

#[test]
fn a_field_that_the_type_takes_and_does_not_show_is_no_fault() {
    let lock = Padlock { worn: 2, word: "open".to_owned(), ..Padlock::default() };
    let (fields, flat) =
        ("{ old = 2.0, word = '\"open\"' }", FlatPadlock { inner: lock.clone(), ..FlatPadlock::default() });
    assert_eq!(turned(Tick, &format!("map = {fields}")), Ok(flat.clone()));
    let keys = format!("map = {{ front = {fields}, loose = {fields}, stock.secret = 0 }}");
    let door = Door { flat, loose: Loose::Padlock(lock), stock: [("secret".to_owned(), 0)].into(), ..Door::default() };
    assert_eq!(turned(Tick, &keys), Ok(FlatDoor { inner: door }));
    assert_eq!(turned::<_, Open>(Tick, "map.spare = 1").unwrap().rest["spare"], 1);
}

#[test]
fn a_table_keeps_the_other_fields_of_a_struct_that_serde_buffers() {
    let lock = |pins| Padlock { pins, worn: 7, ..Padlock::default() };
    let door = Door {
        flat: FlatPadlock { stance: Stance::High, inner: lock(1) },
        plain: lock(1),
        latch: Latch::Bolt(lock(1)),
        stock: [("keys".to_owned(), 1)].into(),
        ..Door::default()
    };
    let changed = |change: &dyn Fn(&mut Door)| {
        let mut door = door.clone();
        change(&mut door);
        door
    };
    let cases = [
        ("flat.pins = 5", changed(&|door| door.flat.inner.pins = 5)),
        ("flat.old = 5", changed(&|door| door.flat.inner.worn = 5)),
        ("flat.stance = '\"Low\"'", changed(&|door| door.flat.stance = Stance::Low)),
        ("plain.pins = 5", changed(&|door| door.plain.pins = 5)),
        ("latch.pins = 5", changed(&|door| door.latch = Latch::Bolt(lock(5)))),
        // A variant that is named, and a map, are replaced whole.
        ("latch.type = '\"Chain\"'", changed(&|door| door.latch = Latch::Chain { pins: 0 })),
        ("stock.picks = 5", changed(&|door| door.stock = [("picks".to_owned(), 5)].into())),
    ];
    for (map, inner) in cases {
        let keys = format!("map.{map}; once = true");
        let flat = FlatDoor { inner: door.clone() };
        assert_eq!(turned(door.clone(), &keys), Ok(FlatDoor { inner: inner.clone() }), "{map}");
        assert_eq!(turned(flat, &keys), Ok(inner), "{map}");
    }
}
