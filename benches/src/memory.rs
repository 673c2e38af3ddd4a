//! Weighs what the messenger keeps for each item, when first filled and under churn.
//!
//! The bytes are those asked of the allocator, so spare capacity counts and its own headers do not.

use messenger::Messenger;

use crate::allocator::live_bytes;
use crate::contestants::ours::population::{Listeners, Population, QueuedMessages, Timers};
use crate::workload::random;

/// How many times the whole population is replaced in each of the two spells of churn.
const TURNOVERS: usize = 10;
const FRAMES_PER_TURNOVER: usize = 10;

/// Tidying up is amortised, so two spells of steady churn need not peak at quite the same size.
const GROWTH_TOLERANCE: f64 = 1.01;

#[derive(Clone, Copy)]
pub struct Row {
    pub name: &'static str,
    pub about: &'static str,
    pub target: f64,
    pub weigh: fn(usize) -> Weights,
}

pub const ROWS: &[Row] = &[
    Row {
        name: "bytes-listener",
        about: "the memory of a listener with one handler",
        target: 80.0,
        weigh: weigh::<Listeners>,
    },
    Row {
        name: "bytes-message",
        about: "the memory of a queued message",
        target: 28.0,
        weigh: weigh::<QueuedMessages>,
    },
    Row {
        name: "bytes-timer",
        about: "the memory of a timer with a target of its own",
        target: 128.0,
        weigh: weigh::<Timers>,
    },
];

pub fn counts(quick: bool) -> &'static [usize] {
    if quick { &[1_000] } else { &[10_000, 100_000] }
}

/// Bytes per item, beyond the user's own value.
pub struct Weights {
    pub filled: f64,
    pub early_churn: f64,
    pub late_churn: f64,
}

impl Weights {
    pub fn most(&self) -> f64 {
        self.filled.max(self.early_churn).max(self.late_churn)
    }

    pub fn grows(&self) -> bool {
        self.late_churn > self.early_churn * GROWTH_TOLERANCE
    }
}

fn weigh<P: Population>(count: usize) -> Weights {
    let mut messenger = Messenger::new();
    let population = P::prepare(&mut messenger, count);
    let mut handles = Vec::with_capacity(count);
    let empty = live_bytes();
    let per_item = || (live_bytes() - empty) as f64 / count as f64 - P::VALUE_BYTES as f64;

    handles.extend((0..count).map(|index| population.create(&mut messenger, index)));
    P::pass_frame(&mut messenger);
    let filled = per_item();

    let mut random = random();
    let mut churn = || {
        let mut most = 0.0_f64;
        for _ in 0..TURNOVERS * FRAMES_PER_TURNOVER {
            for _ in 0..count / FRAMES_PER_TURNOVER {
                let index = random.usize(..count);
                assert!(P::end(&mut messenger, handles[index]), "an item ended early");
                handles[index] = population.create(&mut messenger, index);
            }
            P::pass_frame(&mut messenger);
            most = most.max(per_item());
        }
        most
    };
    Weights { filled, early_churn: churn(), late_churn: churn() }
}
