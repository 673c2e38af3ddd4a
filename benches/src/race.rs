//! Runs a row's contestants in turn, round after round, and keeps each one's best time.
//!
//! Taking turns exposes all of them to the same noise. Noise only ever adds time, so the minimum
//! is the steadiest figure.

use std::time::{Duration, Instant};

use crate::callgrind::Counter;
use crate::contestants::{self, Contestant, OURS};
use crate::options::Options;
use crate::rows::{Baseline, Row};
use crate::stopwatch::Stopwatch;
use crate::workload::{Round, Size};

const MIN_ROUNDS: usize = 7;
/// A count is steady once one round has warmed up.
const COUNTED_ROUNDS: usize = 2;
const TIME_PER_CONTESTANT: Duration = Duration::from_millis(500);

/// A peer sits out once it has run this long, or it would leave the others only a few rounds.
const PEER_TIME_LIMIT: Duration = Duration::from_secs(5);

/// What one operation cost a contestant, at best.
pub struct Cost {
    pub contestant: &'static str,
    /// Nanoseconds, or instructions if those are counted.
    pub figure: f64,
    pub allocations: f64,
}

struct Entry {
    round: Round,
    best: Cost,
    spent: Duration,
    /// Whether the figure that was asked for depends on it.
    essential: bool,
    /// Whether it does the row's work, and so must give the row's checksum.
    is_alike: bool,
}

pub struct Race<'a> {
    row: &'a Row,
    size: Size,
    fixed_rounds: Option<usize>,
    entries: Vec<Entry>,
}

impl<'a> Race<'a> {
    /// Sets up every contestant that is wanted and can do the row's work.
    pub fn new(row: &'a Row, options: &Options) -> Result<Self, String> {
        let size = if options.quick { row.size.shrunk() } else { row.size };
        let fixed_rounds =
            options.rounds.or(options.quick.then_some(1)).or(options.instructions.then_some(COUNTED_ROUNDS));
        let mut field: Vec<_> = contestants::all().map(|each| (each, row.workload, size)).collect();
        let ours = |name| Contestant { name, ..OURS };
        match row.baseline {
            Baseline::BestOf(_) => {}
            Baseline::OursWithFewer(divisor) => {
                field.truncate(1);
                field.push((ours(row.baseline.names()[0]), row.workload, Size { items: size.items / divisor, ..size }));
            }
            Baseline::OursAnotherWay(name, workload) | Baseline::OursAtOtherWork(name, workload) => {
                field.push((ours(name), workload, size));
            }
        }
        let is_judged = |name| name == OURS.name || row.baseline.names().contains(&name);
        match &options.only {
            Some(only) => field.retain(|(contestant, ..)| contestant.name == only),
            None => field.retain(|(contestant, ..)| !options.instructions || is_judged(contestant.name)),
        }
        let entries: Vec<_> = field
            .into_iter()
            .filter_map(|(Contestant { name, enter }, workload, size)| {
                let is_alike = !matches!(row.baseline, Baseline::OursAtOtherWork(other, _) if other == name);
                Some(Entry::new(name, enter(workload, size)?, is_judged(name) || options.only.is_some(), is_alike))
            })
            .collect();
        if entries.is_empty() {
            return Err(format!("no such contestant takes part in `{}`", row.name));
        }
        Ok(Self { row, size, fixed_rounds, entries })
    }

    /// Fails as soon as a round's checksums differ.
    pub fn run(mut self, mut counter: Option<&mut Counter>) -> Result<Vec<Cost>, String> {
        for done in 1.. {
            self.run_round(counter.as_deref_mut())?;
            let finished = match self.fixed_rounds {
                Some(rounds) => done == rounds,
                None => done >= MIN_ROUNDS && self.time_is_up(),
            };
            if finished {
                break;
            }
        }
        Ok(self.entries.into_iter().map(|entry| entry.best).collect())
    }

    fn time_is_up(&self) -> bool {
        let running = || self.entries.iter().filter(|entry| entry.is_running());
        let spent: Duration = running().map(|entry| entry.spent).sum();
        spent >= TIME_PER_CONTESTANT * running().count() as u32
    }

    fn run_round(&mut self, mut counter: Option<&mut Counter>) -> Result<(), String> {
        let mut checksums = Vec::new();
        for entry in self.entries.iter_mut().filter(|entry| entry.is_running()) {
            let (checksum, watch) = entry.run();
            let amount = match &mut counter {
                Some(counter) => counter.take(&format!("{}.{}", self.row.name, entry.best.contestant))? as f64,
                None => watch.elapsed.as_nanos() as f64,
            };
            let operations = self.size.operations as f64;
            entry.best.figure = entry.best.figure.min(amount / operations);
            entry.best.allocations = entry.best.allocations.min(watch.allocations as f64 / operations);
            checksums.extend(entry.is_alike.then_some((entry.best.contestant, checksum)));
        }
        // Zero is what a contestant that did nothing would agree on.
        if checksums.iter().any(|&(_, checksum)| checksum == 0 || checksum != checksums[0].1) {
            return Err(format!("wrong checksums in `{}`: {checksums:?}", self.row.name));
        }
        Ok(())
    }
}

impl Entry {
    fn new(contestant: &'static str, round: Round, essential: bool, is_alike: bool) -> Self {
        let best = Cost { contestant, figure: f64::INFINITY, allocations: f64::INFINITY };
        Self { round, best, spent: Duration::ZERO, essential, is_alike }
    }

    fn is_running(&self) -> bool {
        self.essential || self.spent < PEER_TIME_LIMIT
    }

    /// Runs one round, and gives its checksum and what it cost.
    fn run(&mut self) -> (u64, Stopwatch) {
        let mut watch = Stopwatch::default();
        let start = Instant::now();
        let checksum = (self.round)(&mut watch);
        self.spent += start.elapsed();
        (checksum, watch)
    }
}
