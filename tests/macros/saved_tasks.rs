//! A `#[task(save)]` function runs as it is written, and goes on in the same way after a load.

use std::backtrace::Backtrace;
use std::cell::RefCell;
use std::time::Duration;

use messenger::prelude::*;
use serde::{Deserialize, Serialize};

const SECOND: Duration = Duration::from_secs(1);

#[listener(save)]
#[derive(Clone, Default, Serialize, Deserialize)]
struct Log(Vec<u32>);

async fn note(task: &SavedTask, log: Id<Log>, number: u32) {
    task.with(log, move |log, _| log.0.push(number)).await;
}

fn start(call: fn(Id<Log>) -> messenger::TaskCall) -> Messenger {
    let mut messenger = Messenger::new();
    let log = messenger.register(Log::default(), ());
    messenger.set_key(log, "log").unwrap();
    messenger.run(|cx| cx.start(call(log)));
    messenger.process();
    messenger
}

fn log_of(messenger: &Messenger) -> Id<Log> {
    messenger.find("log").unwrap().typed().unwrap()
}

/// What the task notes in four seconds. It must be the same if the game is saved and loaded after each.
fn notes(call: fn(Id<Log>) -> messenger::TaskCall) -> Vec<u32> {
    let [unbroken, loaded] = [false, true].map(|reloads| {
        let mut messenger = start(call);
        for _ in 0..4 {
            messenger.advance(SECOND);
            if reloads {
                let saved = messenger.save_game().unwrap();
                messenger.load_game(&saved).unwrap();
            }
        }
        messenger[log_of(&messenger)].0.clone()
    });
    assert_eq!(unbroken, loaded);
    unbroken
}

#[task(save, name = "counting")]
async fn count(task: SavedTask, log: Id<Log>, #[serde(rename = "next_number")] mut number: u32) {
    number += step();
    note(&task, log, 0).await;
    fn step() -> u32 {
        10
    }
    'rounds: loop {
        task.sleep(SECOND).await;
        number += step();
        if number == 30 {
            continue 'rounds;
        }
        note(&task, log, number).await;
    }
}

#[test]
fn what_is_above_the_loop_happens_once_and_its_items_stay_in_scope() {
    assert_eq!(notes(|log| count(log, 0)), [0, 20, 40, 50]);
}

#[test]
fn a_save_holds_the_stable_name_and_the_latest_arguments_and_does_not_grow() {
    let mut messenger = start(|log| count(log, 0));
    let [early, late] = [10, 1000].map(|seconds| {
        (0..seconds).for_each(|_| messenger.advance(SECOND));
        messenger.with(log_of(&messenger), |log, _| log.0.clear());
        serde_json::to_string(&messenger.save_game().unwrap()).unwrap()
    });
    assert!(late.contains("\"counting\"") && late.contains("next_number") && late.contains("10110"), "{late}");
    assert!(late.len() < early.len() + 100, "{early}\n{late}");
}

#[test]
fn a_let_may_stand_above_a_loop_that_ends() {
    #[task(save)]
    async fn count_down(task: SavedTask, log: Id<Log>) {
        let mut left = 3;
        loop {
            task.sleep(SECOND).await;
            note(&task, log, left).await;
            left -= 1;
            if left == 0 {
                break;
            }
        }
    }

    assert_eq!(notes(count_down), [3, 2, 1]);
}

#[test]
fn a_task_may_start_itself() {
    #[task(save)]
    async fn relay(task: SavedTask, log: Id<Log>, leg: u32) {
        task.sleep(SECOND).await;
        note(&task, log, leg).await;
        task.with(log, move |_, cx| cx.start(relay(log, leg + 1))).await;
    }

    assert_eq!(notes(|log| relay(log, 1)), [1, 2, 3, 4]);
}

#[test]
fn a_backtrace_shows_the_functions_name() {
    thread_local!(static TRACE: RefCell<String> = RefCell::default());

    #[task(save)]
    async fn look_around(_task: SavedTask, _log: Id<Log>) {
        TRACE.set(Backtrace::force_capture().to_string());
    }

    start(look_around);
    let trace = TRACE.take();
    let frame = trace.lines().find(|line| line.contains("saved_tasks::")).unwrap();
    assert!(frame.contains("::look_around::"), "{trace}");
}
