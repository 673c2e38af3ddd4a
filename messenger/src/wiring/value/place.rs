//! The way to a part of a value.

use super::Value;

/// Lists and maps longer than this are no tuples or structs, so they can lose items and keep their type.
const LONGEST_FIXED: usize = 64;

/// The position to take in each list or map, from the outside in. It holds only for the value where it was found.
#[derive(Clone, Default)]
pub(in crate::wiring) struct ValuePlace(Vec<usize>);

impl Value {
    fn part(&self, position: usize) -> Option<&Self> {
        match self.plain() {
            Self::List(items) => items.get(position),
            other => other.entries().get(position).map(|(_, value)| value),
        }
    }
}

impl ValuePlace {
    /// Where the fields of `path` lead in `root`.
    pub(in crate::wiring) fn of(path: &[&str], mut root: &Value) -> Option<Self> {
        let positions = path.iter().map(|&name| {
            let position = root.entries().iter().position(|(key, _)| key.as_text() == Some(name))?;
            root = root.part(position)?;
            Some(position)
        });
        positions.collect::<Option<_>>().map(Self)
    }

    pub(in crate::wiring) fn inner(&self, position: usize) -> Self {
        Self([&self.0[..], &[position]].concat())
    }

    pub(in crate::wiring) fn get<'v>(&self, root: &'v Value) -> Option<&'v Value> {
        self.0.iter().try_fold(root, |value, &position| value.part(position)).map(Value::plain)
    }

    pub(in crate::wiring) fn get_mut<'v>(&self, root: &'v mut Value) -> Option<&'v mut Value> {
        let found = self.0.iter().try_fold(root, |value, &position| match value.plain_mut() {
            Value::List(items) => items.get_mut(position),
            Value::Map(entries) => entries.get_mut(position).map(|(_, value)| value),
            _ => None,
        });
        found.map(Value::plain_mut)
    }

    /// The place in `other` that has the keys which lead here in `root`.
    pub(in crate::wiring) fn translated(&self, mut root: &Value, mut other: &Value) -> Option<Self> {
        let positions = self.0.iter().map(|&position| {
            let there = match root.entries().get(position) {
                Some((key, _)) => other.entries().iter().position(|(known, _)| known == key)?,
                None => position,
            };
            (root, other) = (root.part(position)?, other.part(there)?);
            Some(there)
        });
        positions.collect::<Option<_>>().map(Self)
    }

    /// What stands in `other` under the keys that lead here in `root`.
    pub(in crate::wiring) fn counterpart<'v>(&self, root: &Value, other: &'v Value) -> Option<&'v Value> {
        self.translated(root, other)?.get(other)
    }

    /// Every place at or inside this one whose value is `wanted`.
    pub(in crate::wiring) fn find_all(&self, root: &Value, wanted: impl Fn(&Value) -> bool) -> Vec<Self> {
        let mut found = Vec::new();
        if let Some(value) = self.get(root) {
            self.clone().search(value, &wanted, &mut found);
        }
        found
    }

    fn search(&mut self, value: &Value, wanted: &impl Fn(&Value) -> bool, found: &mut Vec<Self>) {
        found.extend(wanted(value.plain()).then(|| self.clone()));
        for (position, part) in (0..).map_while(|position| value.part(position)).enumerate() {
            self.0.push(position);
            self.search(part, wanted, found);
            self.0.pop();
        }
    }

    /// A copy of `root` whose long lists and maps are cut to one item, and this place in the copy.
    pub(in crate::wiring) fn in_sample(&self, root: &Value) -> (Value, Self) {
        let mut place = self.clone();
        (sample(root, &mut place.0), place)
    }
}

fn sample(value: &Value, way: &mut [usize]) -> Value {
    let mut parts = |length: usize| -> Vec<(usize, Value)> {
        let (mut unused, is_long) = (0, length > LONGEST_FIXED);
        let (taken, rest) = way.split_first_mut().unwrap_or((&mut unused, &mut []));
        let on_way = *taken;
        *taken = if is_long { 0 } else { on_way };
        let kept = if is_long { on_way..on_way + 1 } else { 0..length };
        kept.filter_map(|at| Some((at, sample(value.part(at)?, if at == on_way { rest } else { &mut [] })))).collect()
    };
    match value {
        Value::Some(inner) => Value::Some(Box::new(sample(inner, way))),
        Value::List(items) => Value::List(parts(items.len()).into_iter().map(|(_, item)| item).collect()),
        Value::Map(entries) => {
            Value::Map(parts(entries.len()).into_iter().map(|(at, part)| (entries[at].0.clone(), part)).collect())
        }
        other => other.clone(),
    }
}
