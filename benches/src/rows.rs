//! The timed rows: what each one runs, at what size, and what it aims for.

use std::slice;

use crate::contestants::names::{BEVY, BEVY_QUERY, DELAY_QUEUE, EVENIO, EVENIO_QUERY, HAND_WRITTEN, SIGNALS, STAKKER};
#[cfg(feature = "serde")]
use crate::workload::Follower;
use crate::workload::{Asker, Bystanders, Disturbance, Item, Mix, Phase, Size, Workload};

pub struct Row {
    pub name: String,
    pub about: &'static str,
    pub workload: Workload,
    pub size: Size,
    pub baseline: Baseline,
    /// The most that our time may be, as a multiple of the baseline's.
    time_ratio: Option<f64>,
    /// The same for instructions.
    instruction_ratio: Option<f64>,
    instructions: Option<f64>,
}

/// What our figure is divided by.
#[derive(Clone, Copy)]
pub enum Baseline {
    BestOf(&'static [&'static str]),
    /// Our own figure for as many operations, with the number of items divided by this.
    OursWithFewer(usize),
    /// Our own figure, under this name, for a workload with the same checksum.
    OursAnotherWay(&'static str, Workload),
    /// The same for a workload with a checksum of its own.
    OursAtOtherWork(&'static str, Workload),
}

impl Baseline {
    pub fn names(&self) -> &[&'static str] {
        match self {
            Self::BestOf(names) => names,
            Self::OursWithFewer(_) => &["with fewer"],
            Self::OursAnotherWay(name, _) | Self::OursAtOtherWork(name, _) => slice::from_ref(name),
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
            baseline: Baseline::BestOf(&[HAND_WRITTEN]),
            time_ratio: None,
            instruction_ratio: None,
            instructions: None,
        }
    }

    /// The most that the ratio may be, and the most that our own figure may be.
    pub fn targets(&self, of_instructions: bool) -> (Option<f64>, Option<f64>) {
        if of_instructions { (self.instruction_ratio, self.instructions) } else { (self.time_ratio, None) }
    }

    fn about(self, about: &'static str) -> Self {
        Self { about, ..self }
    }

    fn against(self, baseline: Baseline) -> Self {
        Self { baseline, ..self }
    }

    fn target(self, ratio: f64) -> Self {
        Self { time_ratio: Some(ratio), ..self }
    }

    fn beats(self, peers: &'static [&'static str], ratio: f64) -> Self {
        self.against(Baseline::BestOf(peers)).target(ratio)
    }

    fn instruction_ratio(self, ratio: f64) -> Self {
        Self { instruction_ratio: Some(ratio), ..self }
    }

    fn instructions(self, most: u32) -> Self {
        Self { instructions: Some(most.into()), ..self }
    }

    fn in_a_debug_build(self) -> Self {
        let targets = [("broadcast-1", 3.0), ("broadcast-1000", 2.0), ("queue-1", 6.0)];
        let instruction_ratio = targets.into_iter().find(|&(name, _)| name == self.name).map(|(_, ratio)| ratio);
        let baseline = if instruction_ratio.is_some() { Baseline::BestOf(&[HAND_WRITTEN]) } else { self.baseline };
        Self { baseline, time_ratio: None, instruction_ratio, instructions: None, ..self }
    }
}

pub fn all() -> Vec<Row> {
    let mut rows = basics();
    rows.extend(timers());
    rows.extend(games());
    #[cfg(feature = "serde")]
    rows.extend(saving());
    rows.extend(disturbances());
    rows.extend(bystanders());
    rows.extend(scaling());
    if cfg!(debug_assertions) { rows.into_iter().map(Row::in_a_debug_build).collect() } else { rows }
}

fn basics() -> Vec<Row> {
    use Workload::*;
    vec![
        Row::new("broadcast-1", Broadcast(Mix::InTurn(1)), 1, 50_000)
            .about("a broadcast to 1 listener")
            .beats(&[SIGNALS], 0.4)
            .instructions(55),
        Row::new("broadcast-10", Broadcast(Mix::InTurn(10)), 10, 10_000)
            .about("a broadcast to 10 listeners of 10 types")
            .target(1.2),
        Row::new("broadcast-1000", Broadcast(Mix::InTurn(1)), 1_000, 300)
            .about("a broadcast to 1,000 listeners of one type")
            .beats(&[BEVY_QUERY], 1.3),
        Row::new("send-to", SendTo, 10_000, 100_000)
            .about("a message to one of 10,000 listeners, at random")
            .beats(&[EVENIO], 0.3),
        Row::new("queue-1", Queue { listeners: 1 }, 10_000, 100_000)
            .about("one of 10,000 messages of 8 types in turn, queued then drained to 1 listener")
            .beats(&[STAKKER, EVENIO], 0.8)
            .instructions(110),
        Row::new("queue-4", Queue { listeners: 4 }, 10_000, 100_000)
            .about("the same, to 4 listeners of 4 types")
            .beats(&[EVENIO], 0.4),
        Row::new("replace", Replace, 10_000, 10_000)
            .about("removing a random one of 10,000 listeners and registering another")
            .beats(&[EVENIO_QUERY], 0.8)
            .instructions(800),
    ]
}

fn timers() -> Vec<Row> {
    use Workload::*;
    vec![
        Row::new("timer-fire", FireTimers, 1_000_000, 1_000_000)
            .about("one of 1,000,000 timers, all scheduled and then fired frame by frame")
            .beats(&[DELAY_QUEUE], 0.7),
        Row::new("timer-fire-10k", FireTimers, 10_000, 10_000).about("the same with 10,000").beats(&[DELAY_QUEUE], 0.7),
        Row::new("timer-cancel", CancelTimers, 1_000_000, 1_000_000)
            .about("cancelling one of 1,000,000 timers, in random order")
            .beats(&[DELAY_QUEUE], 0.7),
        Row::new("timer-cancel-10k", CancelTimers, 10_000, 10_000)
            .about("the same with 10,000")
            .beats(&[DELAY_QUEUE], 0.7),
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
        Row::new("mixed-by-type", Broadcast(Mix::ByType(5)), 10_000, 20)
            .about("the same, for a `by_type` message")
            .beats(&[BEVY_QUERY], 1.5),
        Row::new("objects", Objects, 1_000, 2_000)
            .about("respawning one of 1,000 objects of 4 parts; a frame is 100 and a broadcast")
            .beats(&[EVENIO_QUERY], 1.0),
        Row::new("follow-up", Chain, 100, 20_000)
            .about("one link in a chain of 100 messages, each sent by the handler of the last")
            .beats(&[STAKKER, EVENIO], 1.0)
            .instructions(130),
        Row::new("ask", Ask(Asker::Handler), 3, 20_000)
            .about("`cx.ask` with 3 modifiers, against the same `ask` from the game loop")
            .against(Baseline::OursAnotherWay("from the loop", Ask(Asker::GameLoop)))
            .target(2.0),
        Row::new("neighbour", Neighbours, 1_000, 100_000)
            .about("one of 1,000 handlers that each read another listener"),
        Row::new("wire", Wire, 1, 20_000)
            .about("a message from a source, through a map and a filter, to a target")
            .beats(&[BEVY], 0.8)
            .instructions(350),
        Row::new("task", Task, 1, 20_000)
            .about("a broadcast that wakes a task, which waits again")
            .against(Baseline::OursAtOtherWork("our wire", Wire))
            .target(2.0)
            .instructions(600),
        Row::new("many-types", ManyTypes, 3, 20_000)
            .about("a broadcast of one of 200 types in turn, each with 3 listeners of 3 types"),
    ]
}

#[cfg(feature = "serde")]
fn saving() -> Vec<Row> {
    use crate::workload::game::Call::*;
    use crate::workload::game::Churn;
    let game = |name, call, units, operations| Row::new(name, Workload::Game(call), units, operations);
    vec![
        game("checkpoint-1k", Checkpoint(Churn::None), 1_000, 20)
            .about("a checkpoint of 1,000 listeners of 5 types, a tenth with a timer and a hundredth with a task")
            .target(5.0),
        game("checkpoint-10k", Checkpoint(Churn::None), 10_000, 10).about("the same with 10,000").target(5.0),
        game("rewind-1k", Rewind(Churn::None), 1_000, 20).about("rewinding that game of 1,000 by a frame").target(5.0),
        game("rewind-10k", Rewind(Churn::None), 10_000, 10).about("the same with 10,000").target(5.0),
        game("rollback", Rollback(Churn::None), 10_000, 1)
            .about("a bad frame of that game of 10,000: 1 load, 8 steps, and 8 saves with checksums")
            .target(3.0),
        game("checkpoint-churn", Checkpoint(Churn::EachFrame), 10_000, 10)
            .about("`checkpoint-10k`, when each frame replaces 10 listeners"),
        game("rewind-churn", Rewind(Churn::EachFrame), 10_000, 10).about("`rewind-10k`, likewise"),
        game("rollback-churn", Rollback(Churn::EachFrame), 10_000, 1).about("`rollback`, likewise"),
        game("tape", Tape, 10_000, 10).about("a frame of that game on a tape, against the frame with a hash by hand"),
        game("fork", Fork, 20, 100).about("forking 20 listeners with 5 timers, and dropping the fork").target(5.0),
        game("fork-first", FirstFork, 20, 100).about("the same, where no dropped fork has left its memory"),
        game("game-save", Save(Churn::None), 10_000, 1).about("saving that game of 10,000 as JSON text").target(3.0),
        game("game-save-churn", Save(Churn::EachFrame), 10_000, 1)
            .about("the same, when 10 listeners have been replaced since the last save"),
        game("game-load", Load, 10_000, 1).about("loading that text into the game that it came from").target(3.0),
        game("game-load-first", FirstLoad, 10_000, 1).about("loading it into an empty messenger"),
        Row::new("timer-save", Workload::SaveTimers, 100_000, 100_000)
            .about("saving one of 100,000 timers, its payload as RON text"),
        Row::new("timer-restore", Workload::RestoreTimers, 100_000, 100_000).about("restoring one of those timers"),
    ]
}

/// A small change before each broadcast to a crowd must cost little beside the broadcast.
fn disturbances() -> impl Iterator<Item = Row> {
    use Disturbance::*;
    let rows = [
        ("cliff-enable", Switch, "a broadcast to 10,000, after one is disabled and enabled"),
        ("cliff-listen", Relisten, "the same, after one unlistens and listens"),
        ("cliff-priority", Priority, "the same, after one's priority is set"),
        ("cliff-newcomer", Newcomer, "the same, after one of a higher priority is registered"),
        ("cliff-wire", SenderWire, "the same, from a sender that has one `.from` wire"),
        ("cliff-nested", NewcomerThenNested, "`cliff-newcomer`, where a handler resolves the broadcast"),
        ("cliff-nested-newcomer", NewcomerWithin, "the same, where that handler has also registered the newcomer"),
        (
            "cliff-nested-priority",
            PriorityWithin,
            "`cliff-priority`, where one handler sets it and resolves the broadcast",
        ),
        ("cliff-nested-member", MemberResolves, "a broadcast to 10,000 that one of them resolves"),
        ("cliff-probe", Probe, "a broadcast to 10,000, while a probe collects another message"),
        ("cliff-catch-panics", CatchPanics, "a broadcast to 10,000 with `catch_panics`"),
    ];
    let rows = rows.map(|(name, change, about)| (name, Workload::Disturbed(change), about)).into_iter();
    let rows = rows.chain([("cliff-sticky", Workload::Sticky, "a sticky broadcast to 10,000")]);
    #[cfg(feature = "serde")]
    let rows = rows.chain([
        (
            "cliff-timeline",
            Workload::Followed(Follower::Timeline),
            "the same on a timeline, to a transient listener too",
        ),
        ("cliff-tape", Workload::Followed(Follower::Tape), "the same while a tape records"),
    ]);
    let plain = Baseline::OursAnotherWay("plain", Workload::Disturbed(Nothing));
    rows.map(move |(name, workload, about)| {
        Row::new(name, workload, 10_000, 200).about(about).against(plain).instruction_ratio(1.5)
    })
}

/// A call must cost no more for a crowd that has nothing to do with it.
fn bystanders() -> impl Iterator<Item = Row> {
    use Bystanders::*;
    let rows = [
        ("cliff-parts", Parts, 2_000, "`send_to` an owner of 10,000 parts with no handler, against 1,000"),
        ("cliff-tasks", Tasks, 2_000, "`send_to` an owner of 10,000 tasks that wait for something else"),
        ("cliff-part", OtherParts, 2_000, "`part::<L>` among 10,000 parts of another type"),
        ("cliff-moved-part", PartsAndMove, 2_000, "`cliff-parts`, after one part has been given to another"),
        ("cliff-still-enabled", EnabledParts, 2_000, "enabling an owner of 10,000 parts that is enabled already"),
        ("cliff-owner-key", PartsWithTimers, 2_000, "`cliff-timer-key`, among the timers of an owner's 10,000 parts"),
        ("cliff-other-wires", Wires, 2_000, "a broadcast whose sender has 10,000 wires for another message"),
        ("cliff-timer-key", Timers, 2_000, "scheduling a timer and cancelling it by key, among 10,000 others"),
        ("cliff-timer-kind", OtherTimers, 2_000, "the same by its type, among 10,000 of another"),
        ("cliff-clocks", Clocks, 2_000, "an idle frame with 10,000 clocks, each with a timer"),
        ("cliff-paused-tasks", PausedTasks, 200, "a frame with 10,000 tasks that wait for one on a paused clock"),
        #[cfg(feature = "wiring")]
        ("cliff-wiring", Keys, 5, "a wiring file that is refused for an unknown path, among 10,000 keyed objects"),
    ];
    rows.into_iter().map(|(name, crowd, operations, about)| {
        let row = Row::new(name, Workload::Beside(crowd), 10_000, operations).about(about);
        row.against(Baseline::OursWithFewer(10)).target(1.5).instruction_ratio(1.5)
    })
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
                .instruction_ratio(1.2)
        })
    })
}
