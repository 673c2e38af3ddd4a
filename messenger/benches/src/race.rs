//! Runs a row's contestants in turn, round after round, and keeps each one's best time.
//!
//! Taking turns exposes all of them to the same noise. Noise only ever adds time, so the minimum
//! is the steadiest figure.

use std::time::{Duration, Instant};

use crate::contestants::{self, OURS};
use crate::options::Options;
use crate::rows::{Baseline, Row};
use crate::stopwatch::Stopwatch;
use crate::workload::{Round, Size};

const MIN_ROUNDS: usize = 7;
const TIME_PER_CONTESTANT: Duration = Duration::from_millis(500);

/// A peer sits out once it has run this long, or it would leave the others only a few rounds.
const PEER_TIME_LIMIT: Duration = Duration::from_secs(5);

/// What one operation cost a contestant, at best.
pub struct Cost {
    pub contestant: &'static str,
    pub nanoseconds: f64,
    pub allocations: f64,
}

struct Entry {
    round: Round,
    best: Cost,
    spent: Duration,
    /// Whether the figure that was asked for depends on it.
    essential: bool,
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
        let (size, fixed_rounds) =
            if options.quick { (row.size.shrunk(), options.rounds.or(Some(1))) } else { (row.size, options.rounds) };
        let mut field: Vec<_> = match row.baseline {
            Baseline::Contestant(_) => contestants::all().map(|each| (each, size)).collect(),
            Baseline::OursWithFewer(divisor) => {
                let items = size.items / divisor;
                vec![(OURS, size), (contestants::OURS_WITH_FEWER, Size { items, ..size })]
            }
        };
        if let Some(only) = &options.only {
            field.retain(|(contestant, _)| contestant.name == only);
        }
        let entries: Vec<_> = field
            .into_iter()
            .filter_map(|(contestant, size)| {
                let round = (contestant.enter)(row.workload, size)?;
                let judged = [OURS.name, row.baseline.name()].contains(&contestant.name);
                Some(Entry::new(contestant.name, round, judged || options.only.is_some()))
            })
            .collect();
        if entries.is_empty() {
            return Err(format!("no such contestant takes part in `{}`", row.name));
        }
        Ok(Self { row, size, fixed_rounds, entries })
    }

    /// Fails as soon as a round's checksums differ.
    pub fn run(mut self) -> Result<Vec<Cost>, String> {
        for done in 1.. {
            self.run_round()?;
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

    fn run_round(&mut self) -> Result<(), String> {
        let checksums: Vec<_> = self
            .entries
            .iter_mut()
            .filter(|entry| entry.is_running())
            .map(|entry| (entry.best.contestant, entry.run(self.size.operations)))
            .collect();
        let (_, expected) = checksums[0];
        // Zero is what a contestant that did nothing would agree on.
        if expected == 0 || checksums.iter().any(|&(_, checksum)| checksum != expected) {
            return Err(format!("wrong checksums in `{}`: {checksums:?}", self.row.name));
        }
        Ok(())
    }
}

impl Entry {
    fn new(contestant: &'static str, round: Round, essential: bool) -> Self {
        let best = Cost { contestant, nanoseconds: f64::INFINITY, allocations: f64::INFINITY };
        Self { round, best, spent: Duration::ZERO, essential }
    }

    fn is_running(&self) -> bool {
        self.essential || self.spent < PEER_TIME_LIMIT
    }

    /// Runs one round and returns its checksum.
    fn run(&mut self, operations: usize) -> u64 {
        let mut watch = Stopwatch::default();
        let start = Instant::now();
        let checksum = (self.round)(&mut watch);
        self.spent += start.elapsed();
        let nanoseconds = watch.elapsed.as_nanos() as f64 / operations as f64;
        let allocations = watch.allocations as f64 / operations as f64;
        self.best.nanoseconds = self.best.nanoseconds.min(nanoseconds);
        self.best.allocations = self.best.allocations.min(allocations);
        checksum
    }
}
