//! The functions that an expression may call. All are pure, and the list is part of the file format.

use std::cmp::Ordering;

use super::arithmetic::{float, undefined};
use super::compare::{equal, order};
use super::{Allowance, Evaluated};
use crate::wiring::mistakes::{nearest, shown};
use crate::wiring::value::{Fraction, Quotient, Value};

/// Each with the number of values that it takes.
const FUNCTIONS: [(&str, usize); 18] = [
    ("abs", 1),
    ("ceil", 1),
    ("clamp", 3),
    ("contains", 2),
    ("ends_with", 2),
    ("floor", 1),
    ("is_empty", 1),
    ("len", 1),
    ("max", 2),
    ("min", 2),
    ("round", 1),
    ("sqrt", 1),
    ("starts_with", 2),
    ("to_float", 1),
    ("to_int", 1),
    ("to_lower", 1),
    ("to_string", 1),
    ("to_upper", 1),
];

const TOO_LARGE: &str = "the result does not fit a whole number";

pub(super) fn check_call(name: &str, given: usize) -> Evaluated<()> {
    match FUNCTIONS.iter().find(|(known, _)| *known == name) {
        Some(&(_, taken)) if taken == given => Ok(()),
        Some((_, 1)) => Err(format!("`{name}` takes 1 value, not {given}")),
        Some((_, taken)) => Err(format!("`{name}` takes {taken} values, not {given}")),
        None => Err(format!("unknown function `{}`; {}", shown(name), nearest(name, FUNCTIONS.map(|it| it.0)))),
    }
}

pub(super) fn call(name: &str, values: &[Value]) -> Evaluated<Value> {
    let undefined = || undefined(name, values);
    Ok(match (name, values) {
        ("min", [left, right]) => pick(left, right, Ordering::Less)?,
        ("max", [left, right]) => pick(left, right, Ordering::Greater)?,
        ("clamp", [value, low, high]) => {
            if order(low, high)?.is_none_or(Ordering::is_gt) {
                return Err("`clamp` takes a value, then its lowest, then its highest".into());
            }
            pick(&pick(value, low, Ordering::Greater)?, high, Ordering::Less)?
        }
        ("to_string", [value]) => Value::Text(print(value)?),
        ("to_lower", [Value::Text(text)]) => Allowance::default().spend(Value::Text(text.to_lowercase()))?,
        ("to_upper", [Value::Text(text)]) => Allowance::default().spend(Value::Text(text.to_uppercase()))?,
        ("starts_with", [Value::Text(text), Value::Text(start)]) => Value::Bool(text.starts_with(start)),
        ("ends_with", [Value::Text(text), Value::Text(end)]) => Value::Bool(text.ends_with(end)),
        ("contains", [whole, part]) => Value::Bool(contains(whole, part)?),
        ("len", [value]) => Value::Whole(length(value).ok_or_else(undefined)? as i128),
        ("is_empty", [value]) => Value::Bool(length(value).ok_or_else(undefined)? == 0),
        (_, [number]) => on_number(name, number)?.ok_or_else(undefined)?,
        _ => return Err(undefined()),
    })
}

fn on_number(name: &str, number: &Value) -> Evaluated<Option<Value>> {
    if let ("abs", Some(Quotient { whole, fraction })) = (name, number.as_quotient()) {
        let exact = match fraction {
            Fraction::Ratio(above, below) => Fraction::Ratio(above.checked_abs().ok_or(TOO_LARGE)?, below),
            Fraction::Near(number) => Fraction::Near(number.abs()),
        };
        let whole = whole.and_then(|whole| whole.checked_abs().ok_or(TOO_LARGE));
        return Ok(Some(Value::quotient(Quotient { whole, fraction: exact })));
    }
    // The way to ask for the whole result, whatever it meets afterwards.
    if let ("to_int", Some(quotient)) = (name, number.as_quotient()) {
        return Ok(Some(Value::Whole(quotient.whole?)));
    }
    let Some(near) = float(number)? else { return Ok(None) };
    let rounded = match name {
        "sqrt" if near < 0.0 => return Err(format!("{near:?} is negative, and has no square root")),
        "sqrt" => return Ok(Some(Value::Float(near.sqrt()))),
        "to_float" => return Ok(Some(Value::Float(near))),
        "abs" => near.abs(),
        "floor" => near.floor(),
        "ceil" => near.ceil(),
        "round" => near.round(),
        "to_int" => near.trunc(),
        _ => return Ok(None),
    };
    Ok(Some(match (number, number.as_quotient().map(|it| it.fraction)) {
        (Value::Huge(_), _) => number.clone(),
        (_, Some(Fraction::Ratio(above, below))) => {
            let (floor, rest) = (above.div_euclid(below), above.rem_euclid(below));
            let is_nearer_above = rest > below - rest || (rest == below - rest && above > 0);
            Value::Whole(floor + i128::from((name == "ceil" && rest > 0) || (name == "round" && is_nearer_above)))
        }
        (Value::Float(_), _) if name != "to_int" => Value::Float(rounded),
        // Past this range, a float's last digits mean nothing.
        _ if (i64::MIN as f64..u64::MAX as f64).contains(&rounded) => Value::Whole(rounded as i128),
        _ => return Err(TOO_LARGE.into()),
    }))
}

/// Gives `right` if it lies on that `side` of `left`. Beside a float a whole number becomes one, so that a division
/// of the result does not depend on which was picked.
fn pick(left: &Value, right: &Value, side: Ordering) -> Evaluated<Value> {
    if let (Some(a), Some(b)) = (left.as_quotient(), right.as_quotient()) {
        let whole = a.whole.and_then(|a| b.whole.map(|b| if b.cmp(&a) == side { b } else { a }));
        let exact = match (a.fraction, b.fraction) {
            (Fraction::Ratio(a, b), Fraction::Ratio(c, d)) => c.checked_mul(b).zip(a.checked_mul(d)),
            _ => None,
        };
        let near = || b.fraction.to_float().total_cmp(&a.fraction.to_float());
        let is_right = exact.map_or_else(near, |(right, left)| right.cmp(&left)) == side;
        return Ok(Value::quotient(Quotient { whole, fraction: if is_right { b.fraction } else { a.fraction } }));
    }
    let picked = if order(right, left)? == Some(side) { right } else { left };
    let has_float = matches!((left, right), (Value::Float(_), _) | (_, Value::Float(_)));
    Ok(float(picked)?.filter(|_| has_float).map_or_else(|| picked.clone(), Value::Float))
}

pub(super) fn print(value: &Value) -> Evaluated<String> {
    match value {
        Value::Text(text) => Ok(text.clone()),
        Value::Bool(value) => Ok(value.to_string()),
        Value::Whole(number) => Ok(number.to_string()),
        Value::Quotient(number) => Ok(number.whole?.to_string()),
        Value::Huge(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(number.to_string()),
        other => Err(format!("{} cannot become text", other.kind())),
    }
}

fn length(value: &Value) -> Option<usize> {
    match value {
        Value::Text(text) => Some(text.chars().count()),
        Value::List(items) => Some(items.len()),
        Value::Map(entries) => Some(entries.len()),
        _ => None,
    }
}

pub(super) fn contains(whole: &Value, part: &Value) -> Evaluated<bool> {
    match (whole, part) {
        (Value::Text(text), Value::Text(part)) => Ok(text.contains(part)),
        (Value::List(items), _) => items.iter().try_fold(false, |found, item| Ok(found || equal(part, item)?)),
        (Value::Map(entries), _) => entries.iter().try_fold(false, |found, (key, _)| Ok(found || equal(part, key)?)),
        _ => Err(undefined("contains", [whole, part])),
    }
}
