//! The timed rows: what each one runs, at what size, and the ratio that it aims for.

use crate::contestants::{BEVY_NAME, HAND_WRITTEN, OURS_WITH_FEWER};
use crate::workload::{Item, Mix, Phase, Size, Workload};

pub struct Row {
    pub name: String,
    pub about: &'static str,
    pub workload: Workload,
    pub size: Size,
    pub baseline: Baseline,
    /// The most that our time may be, as a multiple of the baseline's.
    pub target: Option<f64>,
}

/// What our time is divided by.
#[derive(Clone, Copy)]
pub enum Baseline {
    Contestant(&'static str),
    /// Our own time for as many operations, with the number of items divided by this.
    OursWithFewer(usize),
}

impl Baseline {
    pub fn name(self) -> &'static str {
        match self {
            Self::Contestant(name) => name,
            Self::OursWithFewer(_) => OURS_WITH_FEWER.name,
        }
    }
}

impl Row {
    fn new(name: &str, workload: Workload, items: usize, operations: usize) -> Self {
        Self {
            name: name.to_owned(),
            about: "",
            workload,
            size: Size { items, operations },
            baseline: Baseline::Contestant(HAND_WRITTEN.name),
            target: None,
        }
    }

    fn about(self, about: &'static str) -> Self {
        Self { about, ..self }
    }

    fn against(self, baseline: Baseline) -> Self {
        Self { baseline, ..self }
    }

    fn target(self, ratio: f64) -> Self {
        Self { target: Some(ratio), ..self }
    }
}

pub fn all() -> Vec<Row> {
    let mut rows = basics();
    rows.extend(games());
    #[cfg(feature = "serde")]
    rows.extend(saving());
    rows.extend(scaling());
    rows
}

fn basics() -> Vec<Row> {
    use Workload::*;
    vec![
        Row::new("broadcast-1", Broadcast(Mix::InTurn(1)), 1, 50_000).about("a broadcast to 1 listener").target(2.5),
        Row::new("broadcast-10", Broadcast(Mix::InTurn(10)), 10, 10_000)
            .about("a broadcast to 10 listeners of 10 types")
            .target(1.3),
        Row::new("broadcast-1000", Broadcast(Mix::InTurn(1)), 1_000, 300)
            .about("a broadcast to 1,000 listeners of one type")
            .target(0.35),
        Row::new("send-to", SendTo, 10_000, 100_000)
            .about("a message to one of 10,000 listeners, at random")
            .target(4.0),
        Row::new("queue-1", Queue { listeners: 1 }, 10_000, 100_000)
            .about("one of 10,000 messages of 8 types in turn, queued then drained to 1 listener")
            .target(1.3),
        Row::new("queue-4", Queue { listeners: 4 }, 10_000, 100_000)
            .about("the same, to 4 listeners of 4 types")
            .target(2.0),
        Row::new("replace", Replace, 10_000, 10_000)
            .about("removing a random one of 10,000 listeners and registering another")
            .against(Baseline::Contestant(BEVY_NAME))
            .target(0.25),
        Row::new("timer-fire", FireTimers, 1_000_000, 1_000_000)
            .about("one of 1,000,000 timers, all scheduled and then fired frame by frame")
            .target(1.0),
        Row::new("timer-cancel", CancelTimers, 1_000_000, 1_000_000)
            .about("cancelling one of 1,000,000 timers, in random order")
            .target(0.5),
        Row::new("timer-idle", IdleFrames, 1_000_000, 10_000)
            .about("a frame with 1,000,000 timers pending and none due, against 1,000")
            .against(Baseline::OursWithFewer(1_000))
            .target(1.5),
    ]
}

fn games() -> Vec<Row> {
    use Workload::*;
    vec![
        Row::new("mixed-in-turn", Broadcast(Mix::InTurn(5)), 10_000, 20)
            .about("a broadcast to 10,000 listeners of 5 types, registered in turn"),
        Row::new("mixed-shuffled", Broadcast(Mix::Shuffled(5)), 10_000, 20)
            .about("the same, registered in random order"),
        Row::new("objects", Objects, 1_000, 2_000)
            .about("respawning one of 1,000 objects of 4 parts; a frame is 100 and a broadcast"),
        Row::new("follow-up", Chain, 100, 20_000)
            .about("one link in a chain of 100 messages, each sent by the handler of the last"),
        Row::new("neighbour", Neighbours, 1_000, 100_000)
            .about("one of 1,000 handlers that each read another listener"),
        Row::new("wire", Wire, 1, 20_000).about("a message from a source, through a map and a filter, to a target"),
        Row::new("task", Task, 1, 20_000).about("a broadcast that wakes a task, which waits again"),
        Row::new("many-types", ManyTypes, 3, 20_000)
            .about("a broadcast of one of 200 types in turn, each with 3 listeners of 3 types"),
    ]
}

#[cfg(feature = "serde")]
fn saving() -> [Row; 2] {
    [
        Row::new("timer-save", Workload::SaveTimers, 100_000, 100_000)
            .about("saving one of 100,000 timers, its payload as RON text"),
        Row::new("timer-restore", Workload::RestoreTimers, 100_000, 100_000).about("restoring one of those timers"),
    ]
}

fn scaling() -> impl Iterator<Item = Row> {
    let items = [("listeners", Item::Listener), ("wires", Item::Wire), ("timers", Item::Timer), ("tasks", Item::Task)];
    let phases = [
        ("create", Phase::Create, "creating one of 100,000, against 10,000"),
        ("deliver", Phase::Deliver, "delivering through one of 100,000, against 10,000"),
        ("end", Phase::End, "ending one of 100,000 in random order, against 10,000"),
    ];
    items.into_iter().flat_map(move |(item_name, item)| {
        phases.map(|(phase_name, phase, about)| {
            let name = format!("scale-{item_name}-{phase_name}");
            Row::new(&name, Workload::LifeCycle(item, phase), 100_000, 100_000)
                .about(about)
                .against(Baseline::OursWithFewer(10))
                .target(2.0)
        })
    })
}
