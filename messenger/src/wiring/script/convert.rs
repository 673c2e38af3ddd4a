//! Between a [`Value`] and what Rhai computes with.

use rhai::{Array, Dynamic, EvalAltResult, Map};

use crate::wiring::value::Value;

pub(super) type Outcome<T> = Result<T, Box<EvalAltResult>>;

/// What Rhai cannot hold, and an expression can only pass on or compare: a listener id, a whole number past 64 bits
/// with a sign, a map whose keys are not text, or `Some(None)`.
#[derive(Clone)]
pub(super) struct Opaque(Value);

pub(super) fn to_dynamic(value: &Value) -> Dynamic {
    let opaque = || Dynamic::from(Opaque(value.clone()));
    match *value {
        Value::Nothing | Value::Skipped => Dynamic::UNIT,
        Value::Some(ref inner) => Some(to_dynamic(inner)).filter(|inner| !inner.is_unit()).unwrap_or_else(opaque),
        Value::Bool(value) => value.into(),
        Value::Whole(number) => number.try_into().map_or_else(|_| opaque(), Dynamic::from_int),
        Value::Single(number) => widen(number).into(),
        Value::Float(number) => number.into(),
        Value::Text(ref text) => text.into(),
        Value::List(ref items) => Dynamic::from_array(items.iter().map(to_dynamic).collect()),
        Value::Map(ref entries) => to_map(entries.iter()).unwrap_or_else(opaque),
        Value::Huge(_) | Value::Id(_) => opaque(),
    }
}

/// Gives `None` unless every key is text.
pub(super) fn to_map<'a>(entries: impl Iterator<Item = &'a (Value, Value)>) -> Option<Dynamic> {
    let entries = entries.map(|(key, value)| Some((key.as_text()?.into(), to_dynamic(value))));
    entries.collect::<Option<Map>>().map(Dynamic::from_map)
}

/// Goes by the digits, so that a field that holds `0.1_f32` equals `0.1`, as it does in Rust.
pub(super) fn widen(number: f32) -> f64 {
    number.to_string().parse().ok().filter(|&wide: &f64| wide as f32 == number).unwrap_or(number.into())
}

pub(super) fn from_dynamic(value: Dynamic) -> Outcome<Value> {
    let value = value.flatten();
    let scalar = (value.as_unit().map(|()| Value::Nothing))
        .or_else(|_| value.as_bool().map(Value::Bool))
        .or_else(|_| value.as_int().map(|number| Value::Whole(number.into())))
        .or_else(|_| value.as_float().map(Value::Float))
        .or_else(|_| value.as_char().map(|character| Value::Text(character.into())));
    if let Ok(scalar) = scalar {
        Ok(scalar)
    } else if value.is_string() {
        Ok(Value::Text(value.into_string()?))
    } else if value.is_array() {
        value.cast::<Array>().into_iter().map(from_dynamic).collect::<Outcome<_>>().map(Value::List)
    } else if value.is_map() {
        let entries = value.cast::<Map>().into_iter().map(|(key, value)| Ok((Value::text(&key), from_dynamic(value)?)));
        entries.collect::<Outcome<_>>().map(Value::Map)
    } else {
        value.try_cast().map(|Opaque(value)| value).ok_or_else(|| "a range can be used only after `in`".into())
    }
}
