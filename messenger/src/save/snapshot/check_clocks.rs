//! Reading a snapshot's clocks against a messenger.

use std::collections::HashMap;

use super::clock_name::ClockName;
use super::format::SavedClock;
use super::paths::SnapshotPaths;
use super::plan::{ClockKey, PlannedClock};
use crate::kernel::{ClockSetting, ClockState, FASTEST, NORMAL_SPEED};
use crate::model::time::Nanos;
use crate::save::problems::{At, Problems, numbered};

const MAIN: ClockKey<'static> = ClockKey::Named("main");

/// The clocks that a snapshot defines.
#[derive(Default)]
pub(super) struct ClockCheck<'s> {
    planned: Vec<PlannedClock<'s>>,
    places: HashMap<ClockKey<'s>, usize>,
}

impl<'s> ClockCheck<'s> {
    pub(super) fn new(clocks: &'s [SavedClock], paths: &SnapshotPaths<'_>, found: &mut Problems) -> Self {
        let mut check = Self::default();
        let defined = |(entry, saved)| Some((entry, saved, check.define(entry, saved, paths, found)?));
        let defined: Vec<_> = numbered("clocks", clocks).filter_map(defined).collect();
        for &(entry, saved, place) in &defined {
            match saved.parent.as_deref() {
                Some(_) if check.planned[place].key == MAIN => found.invalid(entry, "the main clock cannot be nested"),
                parent => check.planned[place].parent = parent.and_then(|parent| check.find(parent, paths, found)),
            }
        }
        if let Some((entry, saved, _)) = check.first_in_cycle().map(|place| defined[place]) {
            found.invalid(entry, format!("the clock `{}` is nested in itself", saved.name));
        }
        if paths.object().is_none() && check.main_time().is_none() {
            found.invalid("clocks", "the clock `main` is needed, and is not defined");
        }
        check
    }

    /// The place in the plan of the clock with this name.
    pub(super) fn find(&self, name: &'s str, paths: &SnapshotPaths<'_>, found: &mut Problems) -> Option<usize> {
        let place = self.places.get(&key(name, paths, found)?).copied();
        if place.is_none() {
            found.invalid("clocks", format!("the clock `{name}` is needed, and is not defined"));
        }
        place
    }

    /// What a clock will read, if the snapshot sets it.
    pub(super) fn time(&self, place: usize) -> Option<Nanos> {
        self.planned[place].setting.map(|setting| setting.state.now)
    }

    pub(super) fn main_time(&self) -> Option<Nanos> {
        self.time(*self.places.get(&MAIN)?)
    }

    pub(super) fn into_plan(self) -> Vec<PlannedClock<'s>> {
        self.planned
    }

    fn define(
        &mut self,
        entry: At,
        saved: &'s SavedClock,
        paths: &SnapshotPaths<'_>,
        found: &mut Problems,
    ) -> Option<usize> {
        let SavedClock { name, remainder, speed_billionths: speed, .. } = saved;
        if *speed > FASTEST as u64 * NORMAL_SPEED {
            let reason = format!("the clock `{name}` has a speed of {speed} billionths, and the highest is {FASTEST}");
            found.invalid(entry, reason);
        }
        if *remainder >= NORMAL_SPEED {
            let reason =
                format!("the clock `{name}` has a remainder of {remainder}, which must be below {NORMAL_SPEED}");
            found.invalid(entry, reason);
        }
        let (key, kernel) = (key(name, paths, found)?, paths.kernel);
        if self.places.contains_key(&key) {
            found.invalid(entry, format!("the clock `{name}` is defined twice"));
            return None;
        }
        let is_transient = matches!(ClockName::parse(name), ClockName::Transient(_));
        let is_held = match key {
            ClockKey::Own(it) => !paths.is_transient(Some(it)) && (paths.object().is_none() || paths.is_inside(it)),
            ClockKey::Named(_) if is_transient || paths.object().is_some() => false,
            ClockKey::Named(name) => {
                kernel.clocks().named(name).is_none_or(|it| !kernel.clocks().is_transient(kernel.nodes(), it))
            }
        };
        self.places.insert(key, self.planned.len());
        self.planned.push(PlannedClock { key, is_transient, parent: None, setting: is_held.then(|| setting(saved)) });
        Some(self.planned.len() - 1)
    }

    /// Each clock is marked with the walk that first met it, so no walk repeats another.
    fn first_in_cycle(&self) -> Option<usize> {
        let mut met_by = vec![None; self.planned.len()];
        (0..self.planned.len()).find_map(|start| {
            let mut place = start;
            while met_by[place].is_none() {
                met_by[place] = Some(start);
                place = self.planned[place].parent?;
            }
            (met_by[place] == Some(start)).then_some(place)
        })
    }
}

fn key<'s>(name: &'s str, paths: &SnapshotPaths<'_>, found: &mut Problems) -> Option<ClockKey<'s>> {
    match ClockName::parse(name) {
        ClockName::Saved(name) | ClockName::Transient(name) => Some(ClockKey::Named(name)),
        ClockName::Own(path) => paths.find(path).map(ClockKey::Own).ok_or_else(|| found.missing(path)).ok(),
    }
}

fn setting(saved: &SavedClock) -> ClockSetting {
    let state = ClockState {
        now: Nanos(saved.now_ns),
        remainder: saved.remainder,
        speed: saved.speed_billionths,
        paused: saved.paused,
        pause_left: Nanos(saved.paused_for.nanos()),
        frozen: false,
    };
    ClockSetting { state, owed: Nanos(saved.owed_ns) }
}
