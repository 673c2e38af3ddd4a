//! A game as a `Vec` for each type of unit, and a `BTreeMap` of timers.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::hint::black_box;

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::workload::game::{
    self, Call, Churn, FORKED_TIMER_ONE_IN, Game, KINDS, REPLACED_ONE_IN, Rollback, Stats, TIMER_ONE_IN, UNDONE,
};
use crate::workload::timing::FRAME;
use crate::workload::{Round, Size, with_kind};

pub fn enter(size: Size, call: Call) -> Round {
    match call {
        Call::Rollback(churn) => game::rollback::<Ring>(size, churn),
        Call::Tape => game::tape::<World>(size),
        Call::Fork | Call::FirstFork => fork(size, call),
        _ => game::round::<World>(size, call),
    }
}

#[derive(Clone, Default, Hash, Serialize, Deserialize)]
struct World {
    units: [Vec<Stats>; KINDS],
    now: u64,
    /// Each timer's period, by its deadline and its unit.
    #[serde(with = "as_pairs")]
    timers: BTreeMap<(u64, usize), u64>,
}

/// JSON's keys are text.
mod as_pairs {
    use serde::{Deserialize, Deserializer, Serializer};

    type Timers = std::collections::BTreeMap<(u64, usize), u64>;

    pub fn serialize<S: Serializer>(timers: &Timers, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(timers)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Timers, D::Error> {
        Vec::deserialize(deserializer).map(Timers::from_iter)
    }
}

fn timers(units: usize, one_in: usize) -> impl Iterator<Item = ((u64, usize), u64)> {
    (0..units).step_by(one_in).map(|unit| {
        let period = game::period(unit).as_nanos() as u64;
        ((period, unit), period)
    })
}

impl World {
    fn copy_from(&mut self, other: &Self) {
        self.units.iter_mut().zip(&other.units).for_each(|(own, others)| own.clone_from(others));
        self.now = other.now;
        self.timers.clone_from(&other.timers);
    }
}

impl Game for World {
    type Checkpoint = Self;

    fn new(units: usize) -> Self {
        let timers = timers(units, TIMER_ONE_IN).collect();
        Self { units: [(); KINDS].map(|()| vec![Stats::default(); units / KINDS]), now: 0, timers }
    }

    fn step(&mut self) {
        for (kind, units) in self.units.iter_mut().enumerate() {
            units.iter_mut().for_each(|unit| unit.tick(kind));
        }
        self.now += FRAME.as_nanos() as u64;
        while let Some(first) = self.timers.first_entry().filter(|first| first.key().0 <= self.now) {
            let ((deadline, unit), period) = first.remove_entry();
            self.units[unit % KINDS][unit / KINDS].heal();
            self.timers.insert((deadline + period, unit), period);
        }
    }

    fn replace_some(&mut self) {
        let units = &mut self.units[KINDS - 1];
        for at in (0..units.len()).step_by(REPLACED_ONE_IN) {
            let stats = units.swap_remove(at);
            units.push(stats);
        }
    }

    fn checked_step(&mut self) {
        self.step();
        black_box(FxBuildHasher.hash_one(&*self));
    }

    fn total(&self) -> u64 {
        self.units.iter().flatten().map(Stats::total).sum()
    }

    fn checkpoint(&self, former: Option<Self>) -> Self {
        let mut copy = former.unwrap_or_default();
        copy.copy_from(self);
        copy
    }

    fn rewind(&mut self, checkpoint: &Self) {
        self.copy_from(checkpoint);
    }

    fn save(&self) -> String {
        serde_json::to_string(self).expect("it is all numbers")
    }

    fn load(&mut self, json: &str) {
        *self = serde_json::from_str(json).expect("`save` wrote it");
    }
}

struct Ring {
    world: World,
    frame: u64,
    kept: [World; UNDONE as usize + 1],
}

impl Rollback for Ring {
    fn new(units: usize) -> Self {
        Self { world: World::new(units), frame: 0, kept: Default::default() }
    }

    fn step_and_save(&mut self, churn: Churn) -> u64 {
        self.world.play(churn);
        self.frame += 1;
        self.kept[(self.frame % (UNDONE + 1)) as usize].copy_from(&self.world);
        FxBuildHasher.hash_one(&self.world)
    }

    fn undo(&mut self, frames: u64) {
        self.frame -= frames;
        self.world.copy_from(&self.kept[(self.frame % (UNDONE + 1)) as usize]);
    }

    fn total(&self) -> u64 {
        self.world.total()
    }
}

trait Piece {
    fn duplicate(&self) -> Box<dyn Piece>;
    fn total(&self) -> u64;
}

#[derive(Clone, Default)]
struct Unit<const KIND: usize>(Stats);

impl<const KIND: usize> Piece for Unit<KIND> {
    fn duplicate(&self) -> Box<dyn Piece> {
        Box::new(self.clone())
    }

    fn total(&self) -> u64 {
        self.0.total()
    }
}

fn fork(size: Size, call: Call) -> Round {
    let piece =
        |index| -> Box<dyn Piece> { with_kind!(KIND = index % KINDS, below 5 => Box::new(Unit::<KIND>::default())) };
    let board: (Vec<_>, Vec<_>) =
        ((0..size.items).map(piece).collect(), timers(size.items, FORKED_TIMER_ONE_IN).collect());
    game::fork(
        size,
        call,
        board,
        |(pieces, timers)| (pieces.iter().map(|piece| piece.duplicate()).collect(), timers.clone()),
        |(pieces, timers)| pieces.iter().map(|piece| piece.total()).sum::<u64>() + timers.len() as u64,
    )
}
