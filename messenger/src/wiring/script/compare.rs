//! Comparisons. Rhai's own call `3 == "3"` false, which would hide a mistake behind a filter that never passes.

use std::cmp::Ordering;
use std::collections::HashMap;

use rhai::{Dynamic, Engine};

use super::convert::{Outcome, from_dynamic, widen};
use crate::wiring::value::Value;

pub(super) fn register(engine: &mut Engine) {
    for (operator, wanted) in [("==", true), ("!=", false)] {
        engine.register_fn(operator, move |left: Dynamic, right: Dynamic| -> Outcome<bool> {
            Ok(equal(&from_dynamic(left)?, &from_dynamic(right)?)? == wanted)
        });
    }
    let tests = [Ordering::is_lt, Ordering::is_le, Ordering::is_gt, Ordering::is_ge];
    for (operator, test) in ["<", "<=", ">", ">="].into_iter().zip(tests) {
        engine.register_fn(operator, move |left: Dynamic, right: Dynamic| -> Outcome<bool> {
            Ok(order(&from_dynamic(left)?, &from_dynamic(right)?)?.is_some_and(test))
        });
    }
}

/// Fails for two values that could never be equal.
pub(super) fn equal(left: &Value, right: &Value) -> Outcome<bool> {
    match (left, right) {
        // Anything may be optional, and an enum's variants are text or maps.
        (Value::Nothing | Value::Some(_), _) | (_, Value::Nothing | Value::Some(_)) => Ok(same(left, right)),
        (Value::Text(_), Value::Map(_)) | (Value::Map(_), Value::Text(_)) => Ok(false),
        _ if left.kind() == right.kind() => Ok(same(left, right)),
        _ => Err(format!("cannot compare {} with {}", left.kind(), right.kind()).into()),
    }
}

fn same(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::List(left), Value::List(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(left, right)| same(left, right))
        }
        (Value::Map(left), Value::Map(right)) => {
            // Two equal hash maps list their entries in different orders. A key's `Debug` text stands in for a hash.
            let right: HashMap<_, _> = right.iter().map(|(key, value)| (format!("{key:?}"), value)).collect();
            let is_matched = |key, value| right.get(&format!("{key:?}")).is_some_and(|other| same(value, other));
            left.len() == right.len() && left.iter().all(|(key, value)| is_matched(key, value))
        }
        _ => order_numbers(left, right).map_or_else(|| left == right, |order| order == Some(Ordering::Equal)),
    }
}

/// Gives `None` for NaN.
pub(super) fn order(left: &Value, right: &Value) -> Outcome<Option<Ordering>> {
    if let (Value::Text(left), Value::Text(right)) = (left, right) {
        return Ok(Some(left.cmp(right)));
    }
    let unordered = || format!("cannot say which is greater of {} and {}", left.kind(), right.kind()).into();
    order_numbers(left, right).ok_or_else(unordered)
}

/// Gives `None` unless both are numbers.
fn order_numbers(left: &Value, right: &Value) -> Option<Option<Ordering>> {
    let float = |value: &Value| if let Value::Single(number) = *value { Some(widen(number)) } else { value.as_float() };
    Some(match (left, right) {
        (Value::Whole(left), Value::Whole(right)) => left.partial_cmp(right),
        (Value::Huge(left), Value::Huge(right)) => left.partial_cmp(right),
        (Value::Whole(_), Value::Huge(_)) => Some(Ordering::Less),
        (Value::Huge(_), Value::Whole(_)) => Some(Ordering::Greater),
        _ => float(left)?.partial_cmp(&float(right)?),
    })
}
