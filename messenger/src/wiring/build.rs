//! Making a message from a value, whichever of serde's attributes its type uses.
//!
//! With `flatten`, `tag` or `untagged`, serde stores a number before it knows the field's type, and converts few. So
//! the message is made, looked at, and made again where a number or a field came out wrong.

use std::cmp::Reverse;

use super::calls::Named;
use super::hidden::{Hidden, skipped};
use super::shape::Shape;
use super::value::{Misfit, Spelling, UNREADABLE, Value, ValuePlace};
use crate::model::message::AnyMessage;

type Built = Result<Box<dyn AnyMessage>, Misfit>;

pub(super) struct Builder<'a> {
    pub(super) send: Named,
    pub(super) spelt: Option<&'a dyn Spelling>,
    /// The message from which fields carry over, if it is of another type.
    pub(super) source: Option<Hidden<'a>>,
}

impl Builder<'_> {
    pub(super) fn build(&self, value: &mut Value) -> Built {
        let Some(source) = self.source else { return self.with_numbers_fitted(value) };
        // Neither type lists its fields, so only the result shows which the source should be asked for.
        let is_open = self.send.shape_at(&[]) == Shape::Unknown && source.is_open();
        loop {
            let built = self.with_numbers_fitted(value);
            if !is_open && with_skipped(value).is_empty() {
                return built;
            }
            let shown = match &built {
                Ok(message) => (self.send.calls.take_apart)(&**message)?,
                Err(Misfit { missing: Some(field), .. }) => Value::named(field, Value::Nothing),
                Err(_) => return built,
            };
            let lacking = shown.entries().iter().filter_map(|(key, _)| key.as_text());
            let mut lacking = lacking.filter(|name| is_open && value.field(name).is_none());
            if let Some((name, found)) = lacking.find_map(|it| Some((it, source.value_of(&ValuePlace::default(), it)?)))
            {
                value.set_field(name, found);
                if value.field(name).is_some() {
                    continue;
                }
            }
            return built.and_then(|message| check_defaults(value, &shown, source).map(|()| message));
        }
    }

    pub(super) fn with_numbers_fitted(&self, value: &mut Value) -> Built {
        let is_doubtful = |value: &Value| match *value {
            Value::Float(number) => number.is_finite() && (number as f32).is_infinite(),
            Value::Huge(_) | Value::Quotient(_) => true,
            _ => false,
        };
        let is_whole = |value: &Value| {
            matches!(value, Value::Float(_) | Value::Single(_))
                && value.as_float().is_some_and(|number| number.fract() == 0.0 && number.abs() < u64::MAX as f64)
        };
        let mut doubtful = ValuePlace::default().find_all(value, is_doubtful);
        let (message, mut fitted) = match self.without_repeats(value) {
            Ok(message) if doubtful.is_empty() => return Ok(message),
            Ok(message) => (message, value.clone()),
            Err(misfit) => {
                let mut fitted = value.clone();
                for place in ValuePlace::default().find_all(value, is_whole) {
                    replace(&place, &mut fitted, |number| number.as_float().map(|it| Value::Whole(it as i128)));
                    doubtful.push(place);
                }
                (self.without_repeats(&mut fitted).map_err(|_| misfit)?, fitted)
            }
        };
        let shown = (self.send.calls.take_apart)(&*message)?;
        let mut unseen = Vec::new();
        for place in doubtful {
            let Some(given) = place.get(value).filter(|it| is_doubtful(it) || is_whole(it)) else { continue };
            match place.counterpart(value, &shown) {
                Some(float @ (Value::Single(_) | Value::Float(_))) => {
                    let number = given.checked_float().map_err(Misfit::new)?.unwrap_or_default();
                    if matches!(float, Value::Single(_)) && (number as f32).is_infinite() {
                        return Err(Misfit::new(format_args!("{number:e} is too large for an `f32`")));
                    }
                    replace(&place, &mut fitted, |_| Some(Value::Float(number)));
                }
                None | Some(Value::Skipped) if matches!(given, Value::Quotient(_)) => unseen.push(place),
                _ => {}
            }
        }
        // Under an alias, or left out, a field shows its type only by taking a fraction or not.
        for place in unseen {
            let mut tried = fitted.clone();
            replace(&place, &mut tried, |number| number.checked_float().ok()?.map(Value::Float));
            let is_fraction = place.get(&tried).and_then(Value::as_float).is_some_and(|it| it.fract() != 0.0);
            if is_fraction && self.once(&tried).is_ok() {
                fitted = tried;
            }
        }
        self.once(&fitted)
    }

    /// Where a field would get a value under two names, the map's own wins, and then the one that is no alias.
    ///
    /// The loser is marked and not removed, so that places in `value` still hold.
    fn without_repeats(&self, value: &mut Value) -> Built {
        loop {
            let misfit = match self.once(value) {
                Err(misfit @ Misfit { repeated: Some(_), .. }) => misfit,
                built => return built,
            };
            let path = misfit.path();
            let spelt = path.iter().fold(self.spelt, |spelt, name| spelt?.field(name));
            let mut carried = Vec::new();
            if let (Some(map), Some(repeated)) = (maps_at(value, &path).first(), misfit.repeated) {
                gather_carried(map, &path, spelt, repeated, &mut carried);
            }
            carried.sort_by_key(|it| (Reverse(it.path.len()), Some(&*it.name) == misfit.repeated));
            let without = |field: &CarriedField| {
                let (mut tried, within) = (value.clone(), field.path.iter().map(String::as_str).collect::<Vec<_>>());
                maps_at(&mut tried, &within).into_iter().for_each(|map| map.set_field(&field.name, Value::Dropped));
                let is_no_better =
                    |it: Misfit| it.missing.is_some() || (it.repeated, it.path()) == (misfit.repeated, path.clone());
                (!self.once(&tried).is_err_and(is_no_better)).then_some(tried)
            };
            match carried.iter().find_map(without) {
                Some(tried) => *value = tried,
                None => return Err(misfit),
            }
        }
    }

    fn once(&self, value: &Value) -> Built {
        (self.send.calls.build)(value, self.spelt)
    }
}

/// A field that the file has not spelt out.
struct CarriedField {
    path: Vec<String>,
    name: String,
}

/// Lists those that may be the `repeated` one, and says whether `value` holds that name at any depth.
///
/// A buffered repeat does not say how deep it lies, and to drop a field that holds it would lose all else in there.
fn gather_carried(
    value: &Value,
    path: &[&str],
    spelt: Option<&dyn Spelling>,
    repeated: &str,
    found: &mut Vec<CarriedField>,
) -> bool {
    if let Value::List(items) = value.plain() {
        return items.first().is_some_and(|item| gather_carried(item, path, spelt, repeated, found));
    }
    let mut holds_it = false;
    for (name, inner) in value.entries().iter().filter_map(|(key, inner)| Some((key.as_text()?, inner))) {
        let spelt = spelt.and_then(|spelt| spelt.field(name));
        let mut deeper = Vec::new();
        let is_inside = gather_carried(inner, &[path, &[name]].concat(), spelt, repeated, &mut deeper);
        if is_inside || spelt.is_some() {
            found.append(&mut deeper);
        }
        if spelt.is_none() && (!is_inside || name == repeated) {
            found.push(CarriedField { path: path.iter().map(|&it| it.to_owned()).collect(), name: name.to_owned() });
        }
        holds_it |= is_inside || name == repeated;
    }
    holds_it
}

fn with_skipped(value: &Value) -> Vec<ValuePlace> {
    ValuePlace::default().find_all(value, |map| skipped(map).next().is_some())
}

/// A default has stood in for each value that is still unknown. It must be one that the source leaves out.
fn check_defaults(value: &Value, shown: &Value, source: Hidden<'_>) -> Result<(), Misfit> {
    for place in with_skipped(value) {
        let Some(made) = place.counterpart(value, shown) else { continue };
        for name in place.get(value).into_iter().flat_map(skipped) {
            let default = made.field(name).filter(|it| **it != Value::Skipped);
            if default.is_some_and(|default| !source.leaves_out_at(&place, value, name, default)) {
                return Err(Misfit::new(format_args!("`{name}` {UNREADABLE}")));
            }
        }
    }
    Ok(())
}

fn replace(place: &ValuePlace, root: &mut Value, with: impl FnOnce(&Value) -> Option<Value>) {
    let Some(value) = place.get_mut(root) else { return };
    if let Some(other) = with(value) {
        *value = other;
    }
}

/// The maps to which the fields of `path` lead, through every item of any list on the way.
fn maps_at<'v>(value: &'v mut Value, path: &[&str]) -> Vec<&'v mut Value> {
    match (value.plain_mut(), path) {
        (Value::List(items), _) => items.iter_mut().flat_map(|item| maps_at(item, path)).collect(),
        (Value::Map(entries), [name, rest @ ..]) => {
            let named = entries.iter_mut().filter(|(key, _)| key.as_text() == Some(name));
            named.flat_map(|(_, inner)| maps_at(inner, rest)).collect()
        }
        (map @ Value::Map(_), []) => vec![map],
        _ => Vec::new(),
    }
}
