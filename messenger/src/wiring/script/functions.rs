//! The functions that an expression may call. All are pure, and the list is part of the file format.

use std::cell::Cell;
use std::cmp::Ordering;
use std::ops::{Bound, Range, RangeBounds, RangeInclusive};
use std::rc::Rc;

use rhai::{Array, Dynamic, Engine, Map};

use super::compare::{equal, order};
use super::convert::{Opaque, Outcome, from_dynamic};
use crate::wiring::value::Value;

pub(super) const FUNCTIONS: [&str; 18] = [
    "abs",
    "ceil",
    "clamp",
    "contains",
    "ends_with",
    "floor",
    "is_empty",
    "len",
    "max",
    "min",
    "round",
    "sqrt",
    "starts_with",
    "to_float",
    "to_int",
    "to_lower",
    "to_string",
    "to_upper",
];

/// Rhai swallows an error from `to_string` inside `${..}`, so that function leaves its failure here too.
pub(super) type Unprintable = Rc<Cell<Option<String>>>;

pub(super) fn register(engine: &mut Engine, unprintable: Unprintable) {
    engine.register_type_with_name::<Opaque>("listener id or other opaque value");
    register_unary_operators(engine);
    register_numbers(engine);
    register_text(engine, unprintable);
    register_collections(engine);
}

/// An empty engine has the binary operators, but not these.
fn register_unary_operators(engine: &mut Engine) {
    engine
        .register_fn("!", |value: bool| !value)
        .register_fn("+", |number: i64| number)
        .register_fn("+", |number: f64| number)
        .register_fn("-", |number: i64| in_range(number.checked_neg()))
        .register_fn("-", |number: f64| -number);
}

fn register_numbers(engine: &mut Engine) {
    for (name, rounding) in ["floor", "ceil", "round"].into_iter().zip([f64::floor, f64::ceil, f64::round]) {
        engine.register_fn(name, rounding).register_fn(name, |number: i64| number);
    }
    engine
        .register_fn("abs", |number: i64| in_range(number.checked_abs()))
        .register_fn("abs", f64::abs)
        .register_fn("sqrt", |number: i64| (number as f64).sqrt())
        .register_fn("sqrt", f64::sqrt)
        .register_fn("to_float", |number: Dynamic| -> Outcome<f64> {
            let number = from_dynamic(number)?;
            number.as_float().ok_or_else(|| format!("`to_float` needs a number, not {}", number.kind()).into())
        })
        .register_fn("to_int", |number: i64| number)
        .register_fn("to_int", |number: f64| {
            in_range((i64::MIN as f64..i64::MAX as f64).contains(&number).then_some(number as i64))
        })
        .register_fn("min", |left: Dynamic, right: Dynamic| pick(left, right, Ordering::Less))
        .register_fn("max", |left: Dynamic, right: Dynamic| pick(left, right, Ordering::Greater))
        .register_fn("clamp", |value: Dynamic, low: Dynamic, high: Dynamic| -> Outcome<Dynamic> {
            if order(&from_dynamic(low.clone())?, &from_dynamic(high.clone())?)?.is_none_or(Ordering::is_gt) {
                return Err("`clamp` takes a value, then its lowest, then its highest".into());
            }
            pick(pick(value, low, Ordering::Greater)?, high, Ordering::Less)
        });
}

fn register_text(engine: &mut Engine, unprintable: Unprintable) {
    engine
        .register_fn("starts_with", |whole, start| -> Outcome<bool> { Ok(text(whole)?.starts_with(&text(start)?)) })
        .register_fn("ends_with", |whole, end| -> Outcome<bool> { Ok(text(whole)?.ends_with(&text(end)?)) })
        .register_fn("to_lower", |value| text(value).map(|text| text.to_lowercase()))
        .register_fn("to_upper", |value| text(value).map(|text| text.to_uppercase()))
        .register_fn("to_string", move |value: Dynamic| -> Outcome<String> {
            Ok(print(value).inspect_err(|failure| unprintable.set(Some(failure.clone())))?)
        });
}

/// A character is text too.
fn text(value: Dynamic) -> Outcome<String> {
    match from_dynamic(value)? {
        Value::Text(text) => Ok(text),
        other => Err(format!("the function needs text, not {}", other.kind()).into()),
    }
}

fn print(value: Dynamic) -> Result<String, String> {
    match from_dynamic(value).map_err(|_| "a range cannot become text")? {
        Value::Text(text) => Ok(text),
        Value::Bool(value) => Ok(value.to_string()),
        Value::Whole(number) => Ok(number.to_string()),
        Value::Huge(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(number.to_string()),
        other => Err(format!("{} cannot become text", other.kind())),
    }
}

/// `item in collection` calls `contains` too.
fn register_collections(engine: &mut Engine) {
    engine
        .register_fn("len", |text: &str| text.chars().count() as i64)
        .register_fn("len", |list: Array| list.len() as i64)
        .register_fn("len", |map: Map| map.len() as i64)
        .register_fn("is_empty", |text: &str| text.is_empty())
        .register_fn("is_empty", |list: Array| list.is_empty())
        .register_fn("is_empty", |map: Map| map.is_empty())
        .register_fn("contains", |text: &str, part: &str| text.contains(part))
        .register_fn("contains", |text: &str, part: char| text.contains(part))
        .register_fn("contains", |map: Map, key: &str| map.contains_key(key))
        .register_fn("contains", |map: Map, key: char| map.contains_key(&*key.to_string()))
        .register_fn("contains", within::<Range<i64>>)
        .register_fn("contains", within::<RangeInclusive<i64>>)
        .register_fn("contains", |list: Array, wanted: Dynamic| -> Outcome<bool> {
            let wanted = from_dynamic(wanted)?;
            list.into_iter().try_fold(false, |found, item| Ok(found || equal(&wanted, &from_dynamic(item)?)?))
        });
}

fn in_range(number: Option<i64>) -> Outcome<i64> {
    number.ok_or_else(|| "the result does not fit a whole number".into())
}

/// Gives `right` if it lies on that `side` of `left`. Beside a float a whole number becomes one, so that a division
/// of the result does not depend on which was picked.
fn pick(left: Dynamic, right: Dynamic, side: Ordering) -> Outcome<Dynamic> {
    let has_float = left.is_float() || right.is_float();
    let is_right = order(&from_dynamic(right.clone())?, &from_dynamic(left.clone())?)? == Some(side);
    let picked = if is_right { right } else { left };
    Ok(picked.as_int().ok().filter(|_| has_float).map_or(picked, |number| Dynamic::from_float(number as f64)))
}

fn within<R: RangeBounds<i64>>(range: R, number: Dynamic) -> Outcome<bool> {
    let number = from_dynamic(number)?;
    let is_inside = |bound, side| -> Outcome<bool> {
        let against = |&end: &i64| order(&number, &Value::Whole(end.into()));
        Ok(match bound {
            Bound::Included(end) => against(end)?.is_some_and(|order| order == side || order.is_eq()),
            Bound::Excluded(end) => against(end)? == Some(side),
            Bound::Unbounded => true,
        })
    };
    Ok(is_inside(range.start_bound(), Ordering::Greater)? && is_inside(range.end_bound(), Ordering::Less)?)
}
