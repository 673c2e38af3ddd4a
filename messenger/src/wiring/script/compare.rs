//! Comparisons. To call `3 == "3"` false would hide a mistake behind a filter that never passes, so it fails.

use std::cmp::Ordering;
use std::collections::HashMap;

use super::Evaluated;
use super::arithmetic::{float, whole};
use crate::wiring::value::{UNREADABLE, Value};

/// Fails for two values that could never be equal.
pub(super) fn equal(left: &Value, right: &Value) -> Evaluated<bool> {
    match (left, right) {
        // Anything may be optional, and an enum's variants are text or maps.
        (Value::Nothing | Value::Some(_), _) | (_, Value::Nothing | Value::Some(_)) => same(left, right),
        (Value::Text(_), Value::Map(_)) | (Value::Map(_), Value::Text(_)) => Ok(false),
        _ if left.kind() == right.kind() => same(left, right),
        _ => Err(format!("cannot compare {} with {}", left.kind(), right.kind())),
    }
}

fn same(left: &Value, right: &Value) -> Evaluated<bool> {
    match (left, right) {
        (Value::Skipped, other) | (other, Value::Skipped) if *other != Value::Skipped => {
            Err(format!("a field {UNREADABLE}"))
        }
        (Value::List(left), Value::List(right)) if left.len() == right.len() => {
            left.iter().zip(right).try_fold(true, |all, (left, right)| Ok(all && same(left, right)?))
        }
        (Value::Map(left), Value::Map(right)) if left.len() == right.len() => {
            // Two equal hash maps list their entries in different orders. A key's `Debug` text stands in for a hash.
            let right: HashMap<_, _> = right.iter().map(|(key, value)| (format!("{key:?}"), value)).collect();
            left.iter().try_fold(true, |all, (key, value)| match right.get(&format!("{key:?}")) {
                Some(other) if all => same(value, other),
                _ => Ok(false),
            })
        }
        _ if left.as_float().and(right.as_float()).is_some() => Ok(order(left, right)? == Some(Ordering::Equal)),
        _ => Ok(left == right),
    }
}

/// Gives `None` for NaN.
pub(super) fn order(left: &Value, right: &Value) -> Evaluated<Option<Ordering>> {
    match (left, right) {
        (Value::Text(left), Value::Text(right)) => Ok(Some(left.cmp(right))),
        _ if left.as_float().and(right.as_float()).is_none() => {
            Err(format!("cannot say which is greater of {} and {}", left.kind(), right.kind()))
        }
        (_, Value::Float(_) | Value::Single(_)) => {
            let (near, right) = (float(left)?, float(right)?);
            // A large whole number is rounded on its way to a float, so a tie is settled in whole numbers.
            let rounded = right.unwrap_or_default();
            Ok(near.partial_cmp(&right).map(|order| match *left {
                Value::Whole(_) if order.is_eq() && rounded >= i128::MAX as f64 => Ordering::Less,
                Value::Whole(left) => order.then(left.cmp(&(rounded as i128))),
                Value::Huge(_) if order.is_eq() && rounded >= u128::MAX as f64 => Ordering::Less,
                Value::Huge(left) => order.then(left.cmp(&(rounded as u128))),
                _ => order,
            }))
        }
        (Value::Float(_) | Value::Single(_), _) => Ok(order(right, left)?.map(Ordering::reverse)),
        (Value::Huge(left), Value::Huge(right)) => Ok(Some(left.cmp(right))),
        (Value::Huge(_), _) => Ok(Some(Ordering::Greater)),
        (_, Value::Huge(_)) => Ok(Some(Ordering::Less)),
        _ => Ok(Some(whole(left)?.cmp(&whole(right)?))),
    }
}
