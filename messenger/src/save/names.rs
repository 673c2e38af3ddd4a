//! Finding a saved listener type, task or wire by its stable name.

use std::collections::BTreeMap;

use super::declared::StableName;
use super::error::SaveError;

pub(crate) trait Named: 'static {
    fn naming(&self) -> &StableName;
}

/// All the program's things of one sort.
pub(crate) struct Names<T: 'static> {
    /// Sorted by name, so that link order never shows.
    all: Vec<&'static T>,
    /// Present and earlier names alike, each with all that claim it.
    by_name: BTreeMap<&'static str, Vec<&'static T>>,
}

impl<T: Named> Names<T> {
    pub(crate) fn new(all: impl IntoIterator<Item = &'static T>) -> Self {
        let (mut all, mut by_name): (Vec<_>, BTreeMap<_, Vec<&T>>) = (all.into_iter().collect(), BTreeMap::new());
        all.sort_by_key(|it| (it.naming().name, it.naming().file, it.naming().line));
        for &thing in &all {
            for &name in thing.naming().aliases.iter().chain([&thing.naming().name]) {
                let claimants = by_name.entry(name).or_default();
                if claimants.last().is_none_or(|&last| !std::ptr::eq(last, thing)) {
                    claimants.push(thing);
                }
            }
        }
        Self { all, by_name }
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &'static T> {
        self.all.iter().copied()
    }

    /// Gives those that claim the name, unless just one does.
    pub(crate) fn find(&self, name: &str) -> Result<&'static T, Vec<String>> {
        match self.by_name.get(name).map_or(&[][..], Vec::as_slice) {
            &[only] => Ok(only),
            others => Err(others.iter().map(|it| declared_at(it.naming())).collect()),
        }
    }

    /// The name to save a thing by, which a load must be able to tell from all others.
    pub(crate) fn name_of(&self, thing: &T) -> Result<&'static str, SaveError> {
        let name = thing.naming().name;
        self.find(name).map(|_| name).map_err(|types| SaveError::SameName { name, types })
    }
}

pub(crate) fn declared_at(naming: &StableName) -> String {
    format!("`{}` ({}:{})", naming.rust_name, naming.file, naming.line)
}
