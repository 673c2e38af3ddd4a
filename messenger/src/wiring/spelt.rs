//! Finding a field that a file has spelt out and the message has ignored.
//!
//! With `flatten`, `tag` or `untagged`, serde drops a field that it does not know without telling the reader. So the
//! message is compared with what it was made from. A field that is not shown as it was given has been ignored if it makes
//! no difference whether it is left out or given twice.

use rustc_hash::FxHashMap;

use super::build::Builder;
use super::value::{Spelling, Value, ValuePlace};

/// The path of the first such field. `shown` is what `builder` made of `given`.
pub(super) fn first_ignored(builder: &Builder<'_>, given: &Value, shown: &Value) -> Option<String> {
    Search { builder, root: given }.within(&ValuePlace::default(), given, Some(shown), builder.spelt?)
}

struct Search<'a> {
    builder: &'a Builder<'a>,
    root: &'a Value,
}

impl Search<'_> {
    fn within(&self, place: &ValuePlace, given: &Value, shown: Option<&Value>, spelt: &dyn Spelling) -> Option<String> {
        if let Value::List(items) = given.plain() {
            let shown = if let Some(Value::List(shown)) = shown.map(Value::plain) { &shown[..] } else { &[] };
            let mut items = items.iter().enumerate();
            return items.find_map(|(at, item)| self.within(&place.inner(at), item, shown.get(at), spelt));
        }
        let shown = shown.map_or(&[][..], Value::entries).iter();
        let shown: FxHashMap<_, _> = shown.filter_map(|(key, value)| Some((key.as_text()?, value))).collect();
        given.entries().iter().enumerate().find_map(|(at, (key, value))| {
            let name = key.as_text().filter(|_| !matches!(value, Value::Skipped | Value::Dropped))?;
            let (spelt, shown) = (spelt.field(name)?, shown.get(name).copied());
            if !shown.is_some_and(|shown| is_shown_as(value, shown)) && self.is_ignored(place, name, value) {
                return Some(name.to_owned());
            }
            self.within(&place.inner(at), value, shown, spelt).map(|inner| format!("{name}.{inner}"))
        })
    }

    /// A struct refuses a field that it has already had, and a map shows the loss of an entry.
    fn is_ignored(&self, place: &ValuePlace, name: &str, value: &Value) -> bool {
        let (sample, place) = place.in_sample(self.root);
        let outcome = |times| {
            let mut tried = sample.clone();
            let Value::Map(entries) = place.get_mut(&mut tried)? else { return None };
            entries.retain(|(key, _)| key.as_text() != Some(name));
            entries.extend(vec![(Value::text(name), value.clone()); times]);
            let message = self.builder.with_numbers_fitted(&mut tried).ok()?;
            (self.builder.send.calls.take_apart)(&*message).ok().as_ref().map(unordered)
        };
        outcome(2).is_some_and(|twice| outcome(0) == outcome(1) && outcome(1) == Some(twice))
    }
}

/// The fields of a map are compared in their own turn.
fn is_shown_as(given: &Value, shown: &Value) -> bool {
    match (given.plain(), shown.plain()) {
        (Value::Map(_), Value::Map(_)) => true,
        (given, Value::Single(shown)) => given.as_float().is_some_and(|given| given as f32 == *shown),
        (given, Value::Float(shown)) => given.as_float() == Some(*shown),
        (given, shown) => given == shown,
    }
}

/// Text that is equal for equal values, though they hold NaN or a hash table.
fn unordered(value: &Value) -> String {
    let mut parts: Vec<_> = match value.plain() {
        Value::List(items) => items.iter().map(unordered).collect(),
        Value::Map(entries) => entries.iter().map(|(key, value)| unordered(key) + ":" + &unordered(value)).collect(),
        other => return format!("{other:?}"),
    };
    parts.sort_unstable();
    format!("[{}]", parts.join(","))
}
