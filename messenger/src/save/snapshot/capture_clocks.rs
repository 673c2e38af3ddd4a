//! Writing clocks as records: those that the snapshot holds, and those that it only needs.

use rustc_hash::FxHashMap;

use super::clock_name::ClockName;
use super::format::{SavedClock, Span};
use super::paths::SnapshotPaths;
use super::payloads::path_of;
use crate::kernel::{ClockKind, ClockState, NORMAL_SPEED};
use crate::model::index::{ClockSlot, TimerSlot};
use crate::model::time::Nanos;
use crate::save::error::SaveError;

#[derive(Default)]
pub(super) struct ClockCapture {
    names: FxHashMap<ClockSlot, String>,
    /// Those that have been named, and have no record yet.
    needed: Vec<ClockSlot>,
}

impl ClockCapture {
    pub(super) fn of_timer(&mut self, paths: &SnapshotPaths<'_>, timer: TimerSlot) -> Result<String, SaveError> {
        let timers = paths.kernel.timers();
        // An object's surroundings lend it their clock wherever it is restored.
        let is_fit = |&it: &ClockSlot| match timers.has_default_clock(timer) {
            true => paths.holds_clock(it) || !is_own(paths, it),
            false => is_lasting(paths, it),
        };
        let clock = paths.kernel.clocks().lineage(timers.terms(timer).clock).find(is_fit);
        self.name(paths, clock.unwrap_or(ClockSlot::MAIN))
    }

    pub(super) fn into_records(mut self, paths: &SnapshotPaths<'_>) -> Result<Vec<SavedClock>, SaveError> {
        let (clocks, mut records) = (paths.kernel.clocks(), FxHashMap::default());
        for clock in paths.held_clocks() {
            self.name(paths, clock)?;
        }
        while let Some(clock) = self.needed.pop() {
            records.insert(clock, self.record(paths, clock)?);
        }
        let mut order: Vec<_> = records.keys().copied().collect();
        match paths.object() {
            Some(_) => order.sort_unstable_by_key(|&clock| clocks.id(clock)),
            None => order = clocks.in_order(),
        }
        Ok(order.into_iter().filter_map(|clock| records.remove(&clock)).collect())
    }

    fn name(&mut self, paths: &SnapshotPaths<'_>, clock: ClockSlot) -> Result<String, SaveError> {
        if let Some(name) = self.names.get(&clock) {
            return Ok(name.clone());
        }
        let name = match paths.kernel.clocks().kind(clock) {
            ClockKind::Main => "main".to_owned(),
            ClockKind::Named { name, is_transient: false } => ClockName::Saved(name).to_string(),
            ClockKind::Named { name, is_transient: true } => ClockName::Transient(name).to_string(),
            &ClockKind::Own(it) => ClockName::Own(&path_of(paths, it, "own clock", "its listener")?).to_string(),
        };
        self.needed.push(clock);
        self.names.insert(clock, name.clone());
        Ok(name)
    }

    /// A clock that is only needed is written as it would be made if it were missing.
    fn record(&mut self, paths: &SnapshotPaths<'_>, clock: ClockSlot) -> Result<SavedClock, SaveError> {
        let (kernel, is_held) = (paths.kernel, paths.holds_clock(clock));
        let mut above = kernel.clocks().lineage(clock).skip(1);
        let parent = match *kernel.clocks().kind(clock) {
            ClockKind::Own(_) if !is_held => None,
            ClockKind::Own(it) if paths.object().is_some() && kernel.nodes().assigned_clock(it).is_none() => None,
            _ if is_held => above.find(|&it| is_lasting(paths, it)),
            _ => above.find(|&it| !is_own(paths, it)),
        };
        let (mut state, (offered, mut owed)) = match is_held {
            true => (kernel.clocks().get(Some(clock)).state(), kernel.clocks().arrears(clock)),
            false => (ClockState::NEW, (0, Nanos::ZERO)),
        };
        // A panic can end an `advance` before a clock's turn. It would have taken on this time then.
        if !state.paused {
            let (scaled, whole) = (offered.saturating_add(state.remainder.into()), u128::from(NORMAL_SPEED));
            (owed, state.remainder) = (owed + Nanos::saturating(scaled / whole), (scaled % whole) as u64);
        }
        Ok(SavedClock {
            name: self.name(paths, clock)?,
            parent: parent.map(|parent| self.name(paths, parent)).transpose()?.into(),
            now_ns: state.now.0,
            remainder: state.remainder,
            speed_billionths: state.speed,
            paused: state.paused,
            paused_for: Span::of(state.pause_left.0),
            owed_ns: owed.0,
        })
    }
}

fn is_own(paths: &SnapshotPaths<'_>, clock: ClockSlot) -> bool {
    matches!(paths.kernel.clocks().kind(clock), ClockKind::Own(_))
}

/// Whether a load could find it. If not, what is on it passes to its parent, as when a clock is removed.
fn is_lasting(paths: &SnapshotPaths<'_>, clock: ClockSlot) -> bool {
    !matches!(*paths.kernel.clocks().kind(clock), ClockKind::Own(it) if paths.is_gone(it) || paths.is_transient(Some(it)))
}
