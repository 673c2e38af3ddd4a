//! The operators and functions of format 1.

use crate::cast::*;

#[track_caller]
pub fn assert_values<const N: usize>(cases: [(&str, Json); N]) {
    for (expression, value) in cases {
        assert_eq!(value_of(expression), Ok(value), "{expression}");
    }
}

#[test]
fn operators() {
    assert_values([
        ("1 + message.damage * 2 - -1", json!(16)),
        ("[7 / 2, 7 / 2.0, 7 % 4, 2 ** 3, 1 + 0.5]", json!([3, 3.5, 3, 8, 1.5])),
        ("[6 & 3, 6 | 3, 6 ^ 3, 1 << 3, 8 >> 1]", json!([2, 7, 5, 8, 4])),
        ("[!true, true && false, false || true]", json!([false, false, true])),
        ("[1 < 2, 2 <= 2.0, 1 > 2, 2.5 >= 3, 2 == 2.0, 2 != 2]", json!([true, true, false, false, true, false])),
        ("[7 in 1..7, 7 in 1..=7, 1.5 in 1..2, 3 in [1, 3], 3 !in [1, 3]]", json!([false, true, true, true, false])),
        ("if message.damage > 9 { 1 } else if message.damage > 5 { 2 } else { 3 }", json!(2)),
        ("[() ?? 1, 2 ?? 1, ()?.x]", json!([1, 2, null])),
        ("[[4, 5][1], #{ a: 1 }.a]", json!([5, 1])),
        (r#"message.note + "!" + message.key"#, json!("Aïe!W")),
        ("`${message.damage} by ${message.key} at ${message.speed}`", json!("7 by W at 0.1")),
    ]);
}

#[test]
fn functions() {
    assert_values([
        ("[abs(-2), abs(-2.5), sqrt(9), sqrt(2.25)]", json!([2, 2.5, 3.0, 1.5])),
        ("[floor(-1.5), ceil(1.2), round(2.5), round(2)]", json!([-2.0, 2.0, 3.0, 2])),
        ("[min(1, 2), max(1, 2), max(3, 2.5), clamp(9, 0, 5), clamp(-1, 0, 5)]", json!([1, 2, 3.0, 5, 0])),
        ("[to_int(-2.9), to_float(2), to_string(2), to_string(true)]", json!([-2, 2.0, "2", "true"])),
        ("[len(message.note), [1].len(), #{}.len()]", json!([3, 1, 0])),
        (r#"["".is_empty(), [1].is_empty(), #{}.is_empty()]"#, json!([true, false, true])),
        (r#"["abc".contains("b"), [1].contains(2), #{ a: 1 }.contains("a")]"#, json!([true, false, true])),
        (r#"["abc".starts_with("ab"), "abc".ends_with("ab")]"#, json!([true, false])),
        ("[message.note.to_lower(), to_upper(message.note)]", json!(["aïe", "AÏE"])),
    ]);
}

#[test]
fn a_character_is_text_and_an_f32_equals_its_digits() {
    assert_values([
        (r#"[message.key == "W", message.key == 'W', message.key < "X"]"#, json!([true, true, true])),
        ("[message.key in ['W', 'A'], 'e' in message.note, message.note[0] == 'A']", json!([true, true, true])),
        ("[message.note.starts_with('A'), message.note.ends_with('A'), to_lower('A')]", json!([true, false, "a"])),
        ("message.speed == 0.1", json!(true)),
    ]);
}

#[test]
fn unlike_values_fail_to_compare() {
    for expression in [r#"message.damage == "7""#, "message.key != 1", "message.note > 1", "true == 1", r#"1 in ["1"]"#]
    {
        assert_mentions(&value_of(expression).unwrap_err(), ["cannot"]);
    }
}

#[test]
fn what_has_no_value_fails_in_words() {
    let cases = [
        ("1 / (message.damage - 7)", "zero"),
        ("1 % 0", "zero"),
        ("170141183460469231731687303715884105727 + message.damage", "overflow"),
        ("2 ** 127", "overflow"),
        ("-(-170141183460469231731687303715884105727 - 1)", "does not fit"),
        ("abs(-170141183460469231731687303715884105727 - 1)", "does not fit"),
        ("to_int(1e30)", "does not fit"),
        ("clamp(1, 5, 0)", "its lowest, then its highest"),
        ("[1][3]", "out of bounds"),
        ("#{ a: 1 }.b", "there is no field `b`"),
        ("sqrt(message.note)", "not defined for those types"),
        ("1..2", "only after `in`"),
    ];
    for (expression, phrase) in cases {
        assert_mentions(&value_of(expression).unwrap_err(), ["`map.value`", phrase]);
    }
}
