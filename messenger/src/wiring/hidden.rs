//! The fields that serde does not show: those that `skip_serializing_if` leaves out, and those named by an alias.
//!
//! Serde tells nothing about either, so the type is asked. A skipped field holds the one value that the type, given
//! it, leaves out again. An alias is a name that the type calls a repeat of another.

use super::calls::Named;
use super::shape::Shape;
use super::value::{Misfit, Value, ValuePlace};

/// A message that has been taken apart.
#[derive(Clone, Copy)]
pub(super) struct Hidden<'a> {
    named: Named,
    root: &'a Value,
}

impl<'a> Hidden<'a> {
    pub(super) fn new(named: Named, root: &'a Value) -> Self {
        Self { named, root }
    }

    /// The message with what is hidden along or inside the `paths` filled in, or `None` if nothing is.
    pub(super) fn reveal<'p>(self, paths: impl IntoIterator<Item = Vec<&'p str>>) -> Option<Value> {
        let mut revealed = None;
        for (place, name) in paths.into_iter().flat_map(|path| self.gaps(&path)) {
            let Some(value) = self.value_of(&place, &name) else { continue };
            if let Some(map) = place.get_mut(revealed.get_or_insert_with(|| self.root.clone())) {
                map.set_field(&name, value);
            }
        }
        revealed
    }

    /// Each is the place of a map, and a field that has no value there.
    fn gaps(self, path: &[&str]) -> Vec<(ValuePlace, String)> {
        let (mut place, mut value) = (ValuePlace::default(), self.root);
        for &name in path {
            match value.entries().iter().enumerate().find(|(_, (key, _))| key.as_text() == Some(name)) {
                Some((position, (_, inner))) if *inner != Value::Skipped => {
                    (place, value) = (place.inner(position), inner)
                }
                _ if matches!(value.plain(), Value::Map(_)) => return vec![(place, name.to_owned())],
                _ => return Vec::new(),
            }
        }
        let maps = place.find_all(self.root, |value| skipped(value).next().is_some());
        let gaps_in = |map: ValuePlace| {
            map.get(self.root).into_iter().flat_map(skipped).map(move |name| (map.clone(), name.to_owned()))
        };
        maps.into_iter().flat_map(gaps_in).collect()
    }

    /// The value of a field that the map at `place` does not show, if it can be worked out.
    pub(super) fn value_of(self, place: &ValuePlace, name: &str) -> Option<Value> {
        let trial = Trial::new(self, place, name);
        let mut variants: &[&str] = &[];
        match trial.leaves_out(&Value::text("?")) {
            // Any text will do only for a field that the type lacks.
            Ok(true) => return None,
            Err(Misfit { repeated: Some(field), .. }) if field != name => {
                let shown = place.get(self.root)?.field(field);
                return shown.filter(|value| **value != Value::Skipped).cloned();
            }
            Err(misfit) => variants = misfit.variants,
            Ok(false) => {}
        }
        let is_left_out = |value: &Value| trial.leaves_out(value).unwrap_or(false);
        // A struct can be made from a list too, so it is tried first.
        let empty = [Value::Nothing, Value::text("")].into_iter().find(is_left_out).or_else(|| trial.zeroed_struct());
        if let Some(value) = empty.or_else(|| Some(Value::List(Vec::new())).filter(is_left_out)) {
            return Some(value);
        }
        let is_float = trial.leaves_out(&Value::Float(0.5)).is_ok();
        let number = |number: i16| if is_float { Value::Float(number.into()) } else { Value::Whole(number.into()) };
        let likely = ([true, false].map(Value::Bool).into_iter())
            .chain(variants.iter().map(|variant| Value::text(variant)))
            .chain((-1..=10).chain([50, 100, 255, 1000]).map(number))
            .chain([Value::Float(0.5)])
            .chain((2..=4).map(|length| Value::List(vec![Value::Whole(0); length])));
        // A test that leaves out several values has lost which it was.
        let mut found = likely.filter(is_left_out);
        found.next().filter(|_| found.next().is_none())
    }

    /// Whether the message would leave `value` out of the field `name`, in the map that `copy` has at `place`.
    pub(super) fn leaves_out_at(self, place: &ValuePlace, copy: &Value, name: &str, value: &Value) -> bool {
        let place = place.translated(copy, self.root);
        place.is_some_and(|place| Trial::new(self, &place, name).leaves_out(value).unwrap_or(false))
    }

    /// Whether a struct lies at `path`, and not a map, or a variant whose tag is among the `changed` fields.
    pub(super) fn is_struct(self, path: &[&str], changed: &[&str]) -> bool {
        let Some(place) = ValuePlace::of(path, self.root) else { return false };
        let (sample, place) = place.in_sample(self.root);
        let misfit_of = |replacement| {
            let mut tried = sample.clone();
            *place.get_mut(&mut tried)? = replacement;
            self.named.round_trip(&tried).err()
        };
        // A struct refuses a repeat at once. An enum reads its tag before anything else.
        let entries = place.get(&sample).map_or(&[][..], Value::entries).iter().cloned();
        let (changed, kept): (Vec<_>, Vec<_>) =
            entries.partition(|(key, _)| key.as_text().is_some_and(|name| changed.contains(&name)));
        let changed = changed.into_iter().map(|(key, _)| (key, Value::text("?")));
        misfit_of(Value::Map(kept.iter().chain(&kept).cloned().chain(changed).collect())).is_some_and(|misfit| {
            // So does a struct with the fields that it does not flatten, but only an enum takes its tag in a list.
            let takes_tag = || misfit_of(Value::List(vec![Value::text("?")])).is_some_and(|it| !it.variants.is_empty());
            misfit.repeated.is_some() || !misfit.variants.is_empty() && !takes_tag()
        })
    }

    /// Whether the message is a map that does not say which fields it has left out, as with `flatten`.
    pub(super) fn is_open(self) -> bool {
        matches!(self.root, Value::Map(_)) && self.named.shape_at(&[]) == Shape::Unknown
    }
}

pub(super) fn skipped(map: &Value) -> impl Iterator<Item = &str> {
    map.entries().iter().filter(|(_, value)| *value == Value::Skipped).filter_map(|(key, _)| key.as_text())
}

/// Tries values in one field of a small copy of a message.
struct Trial<'a> {
    named: Named,
    sample: Value,
    place: ValuePlace,
    name: &'a str,
}

impl<'a> Trial<'a> {
    fn new(message: Hidden<'_>, place: &ValuePlace, name: &'a str) -> Self {
        let (sample, place) = place.in_sample(message.root);
        Self { named: message.named, sample, place, name }
    }

    fn leaves_out(&self, value: &Value) -> Result<bool, Misfit> {
        let mut tried = self.sample.clone();
        self.place.get_mut(&mut tried).into_iter().for_each(|map| map.set_field(self.name, value.clone()));
        let after = self.named.round_trip(&tried)?;
        let shown = |map: &Value| map.entries().len() - skipped(map).count();
        let before = self.place.get(&self.sample).map(shown);
        Ok(self.place.counterpart(&self.sample, &after).is_some_and(|map| Some(shown(map)) <= before))
    }

    /// An empty map, or a struct of zeros, if that is what is left out.
    fn zeroed_struct(&self) -> Option<Value> {
        let mut value = Value::Map(Vec::new());
        loop {
            match self.leaves_out(&value) {
                Err(Misfit { missing: Some(field), .. }) if value.field(field).is_none() => {
                    value.set_field(field, Value::Whole(0));
                }
                outcome => return outcome.ok()?.then_some(value),
            }
        }
    }
}
