//! A number is exact or an error.

use crate::cast::*;
use crate::common::Dice;
use crate::expressions::assert_values;

#[derive(Clone, Debug, Default, Message, Serialize, Deserialize)]
#[message(save)]
#[serde(default)]
struct Gauge {
    float: f64,
    whole: i64,
    hash: u64,
    gold: u128,
    floats: Vec<Option<f32>>,
}

#[track_caller]
fn gauge(field: &str, expression: &str) -> Result<Gauge, String> {
    made(&wire(&format!("on = 'combat.hit'; send = 'general.gauge'; map.{field} = '{expression}'")), hit(75))
}

#[test]
fn a_division_keeps_its_fraction_in_a_float_field_and_drops_it_in_an_integer_field() {
    let cases = [
        ("message.damage / 100", 0.75, 0),
        ("7 / 2", 3.5, 3),
        ("-(7 / 2)", -3.5, -3),
        ("7 / 2 * 2", 7.0, 6),
        ("1 - message.damage / 100", 0.25, 1),
        ("abs(-7 / 2) % 2", 1.5, 1),
        ("(3 / 2) ** 2", 2.25, 1),
        ("clamp(message.damage / 100, 0, 1)", 0.75, 0),
        ("max(1 / 2, 1 / 4)", 0.5, 0),
        ("if true { [7 / 2][0] ?? 0 }", 3.5, 3),
        ("to_int(7 / 2)", 3.0, 3),
        ("7 / 2 * 2.0", 7.0, 7),
        ("ceil(7 / 2) + round(-7 / 2) * 10 + floor(-1 / 2) * 100", -136.0, -136),
        ("ceil(1 / 10 * 3 * 10)", 3.0, 3),
    ];
    for (expression, float, whole) in cases {
        assert_eq!(gauge("float", expression).unwrap().float, float, "{expression}");
        assert_eq!(gauge("whole", expression).unwrap().whole, whole, "{expression}");
    }
    assert_eq!(gauge("floats", "[1 / 2, 1 / 4]").unwrap().floats, [Some(0.5), Some(0.25)]);
    assert_eq!(gauge("float", "3 / (message.damage / 100)").unwrap().float, 4.0);
    assert_eq!(gauge("float", "9 ** (1 / 2) + 2 ** -1").unwrap().float, 3.5);
    assert_mentions(&gauge("whole", "3 / (message.damage / 100)").unwrap_err(), ["zero"]);
    assert_mentions(&gauge("float", "1 / (7 / 2 * 2 - 7)").unwrap_err(), ["no finite number"]);
}

#[test]
fn a_division_is_compared_as_what_it_meets() {
    assert_values([
        ("[7 / 2 == 3, 7 / 2 == 3.5, 3 / 4 > 0.5, 3 / 4 > 0, 7 / 2 in [3]]", json!([true, true, true, false, true])),
        ("[`${7 / 2}`, [4, 5][3 / 2], 7 / 2 & 1, sqrt(1 / 4), to_float(1 / 4)]", json!(["3", 5, 1, 0.5, 0.25])),
    ]);
}

#[test]
fn random_sums_give_what_rust_gives_in_either_kind_of_field() {
    let mut dice = Dice(1);
    for _ in 0..200 {
        let (mut text, mut whole, mut float) = ("message.damage".to_owned(), 75_i64, 75.0);
        for _ in 0..5 {
            let (sign, number) = (["+", "-", "*", "/"][dice.below(4) as usize], dice.below(30) as i64 + 1);
            text = format!("({text} {sign} {number})");
            (whole, float) = match sign {
                "+" => (whole + number, float + number as f64),
                "-" => (whole - number, float - number as f64),
                "*" => (whole * number, float * number as f64),
                _ => (whole / number, float / number as f64),
            };
        }
        assert_eq!(gauge("whole", &text).unwrap().whole, whole, "{text}");
        assert!((gauge("float", &text).unwrap().float - float).abs() < 1e-6, "{text}");
    }
}

#[test]
fn finite_numbers_never_make_nan_or_an_infinity() {
    let cases =
        ["1.0 / 0", "0 / 0.0", "1.5 % 0", "sqrt(-1)", "1e308 * 10", "(-8.0) ** 0.5", "min(1 / 0.0, 1)", "0 ** -1"];
    for expression in cases {
        assert_mentions(&gauge("float", expression).unwrap_err(), ["`map.float`"]);
    }
    let file = showing("general.wind", "message * 2 > 1e300");
    assert_eq!(made::<Show>(&file, Wind(f32::INFINITY)).unwrap().value, true);
}

#[test]
fn a_large_literal_is_exact_or_a_mistake() {
    for expression in ["14695981039346656037", "0xcbf2_9ce4_8422_2325", "14695981039346656036 + 1"] {
        assert_eq!(gauge("hash", expression).unwrap().hash, 14_695_981_039_346_656_037);
    }
    assert_eq!(gauge("hash", "1 << 63").unwrap().hash, 1 << 63);
    assert_eq!(gauge("gold", &u128::MAX.to_string()).unwrap().gold, u128::MAX);
    assert_eq!(gauge("whole", "-9223372036854775808").unwrap().whole, i64::MIN);
    assert_mentions(&gauge("whole", "0xFFFFFFFFFFFFFFFF").unwrap_err(), ["`whole`", "i64"]);
    assert_mentions(&gauge("gold", "3 << 127").unwrap_err(), ["overflow"]);
    for literal in [format!("{}0", u128::MAX), format!("0x1{:032}", 0), "1e999".to_owned()] {
        assert_mistakes(&showing("combat.hit", &format!("§{literal}")), ["out of range"]);
    }
}

#[test]
fn a_whole_number_is_not_rounded_to_be_compared() {
    assert_values([(
        "[9007199254740993 > 9007199254740992.0, 9007199254740992.0 == 9007199254740993, 2 ** 60 == 2.0 ** 60]",
        json!([true, false, true]),
    )]);
}
