//! Tasks and wires, which are saved as a name and arguments.

use std::future;

use messenger::prelude::*;

use crate::fight::{Camp, FRAME, Hit};
use crate::log::{assert_log, collect_faults, note};
use crate::panics::assert_mentions;

#[wire(save)]
fn tell(name: String, once: bool) -> SavedWire {
    let wire = SavedWire::on::<Hit>();
    if once { wire.once() } else { wire }.run(move |_, _| note(name.clone()))
}

#[task(save)]
async fn count(task: SavedTask, mut round: u32) {
    note("the body runs");
    loop {
        task.run(move |_| note(format!("round {round}"))).await;
        task.sleep(FRAME).await;
        round += 1;
    }
}

#[task(save)]
async fn fade(task: SavedTask, camp: Id<Camp>) {
    task.run(|_| note("a step")).await;
    note("the body runs");
    task.tween(camp, FRAME * 100, |camp, t| camp.glow = t).await;
}

#[task(save)]
async fn toil(task: SavedTask, steps: u32) {
    for _ in 0..steps {
        task.run(|_| ()).await;
    }
    task.sleep(FRAME).await;
    note("done");
}

#[task(save)]
async fn download(_task: SavedTask) {
    future::pending::<()>().await;
}

fn reloaded(messenger: &Messenger) -> Messenger {
    let mut loaded = Messenger::new();
    loaded.load_game(&messenger.save_game().unwrap()).unwrap();
    loaded
}

fn record_length(messenger: &Messenger) -> usize {
    let file = serde_json::to_value(messenger.save_game().unwrap()).unwrap();
    file["state"]["tasks"][0]["record"].as_array().unwrap().len()
}

#[test]
fn a_wire_gets_back_its_place_and_its_switch_and_a_spent_once_stays_spent() {
    let mut messenger = Messenger::new();
    let [_, _, off, first] =
        ["once", "second", "off", "first"].map(|it| messenger.connect(tell(it.into(), it == "once")));
    messenger.set_enabled(off, false);
    messenger.set_priority(first, 1);
    let before = messenger.checkpoint().unwrap();
    messenger.broadcast(Hit(1));
    assert_log(["first", "once", "second"]);
    reloaded(&messenger).broadcast(Hit(1));
    assert_log(["first", "second"]);
    messenger.rewind(&before).unwrap();
    messenger.broadcast(Hit(1));
    assert_log(["first", "once", "second"]);
}

#[test]
fn each_round_of_a_loop_starts_a_fresh_record() {
    let mut messenger = Messenger::new();
    messenger.run(|cx| cx.start(count(0)));
    let length = record_length(&messenger);
    messenger.advance(FRAME * 2);
    assert_log(["the body runs", "round 0", "round 1", "round 2"]);
    assert_eq!(record_length(&messenger), length);
    reloaded(&messenger).advance(FRAME);
    assert_log(["round 3"]);
}

#[test]
fn a_rebuilt_task_repeats_no_step_and_a_rewind_rebuilds_only_one_that_has_stepped() {
    let mut messenger = Messenger::new();
    let camp = messenger.register(Camp::default(), ());
    messenger.run(|cx| cx.start(fade(camp)));
    assert_log(["a step", "the body runs"]);
    let (checkpoint, length) = (messenger.checkpoint().unwrap(), record_length(&messenger));
    messenger.rewind(&checkpoint).unwrap();
    assert_log([]);
    (0..50).for_each(|_| messenger.advance(FRAME));
    assert_eq!(record_length(&messenger), length, "a tween's frames leave no mark");
    messenger.advance(FRAME * 50);
    messenger.rewind(&checkpoint).unwrap();
    assert_log(["the body runs"]);
    messenger.advance(FRAME * 25);
    assert_eq!(messenger[camp].glow, 0.25);
}

#[test]
fn a_record_of_more_than_65_536_entries_is_a_fault() {
    let mut messenger = Messenger::new();
    let faults = collect_faults(&mut messenger);
    messenger.run(|cx| cx.start(toil(65_535)));
    messenger.fork().unwrap();
    assert!(faults.borrow().is_empty());
    messenger.run(|cx| cx.start(toil(65_536)));
    assert_mentions(&faults.take()[0].to_string(), ["`toil`", "65,536", "`loop`"]);
    assert_mentions(&messenger.save_game().unwrap_err().to_string(), ["`toil`", "65,536"]);
    messenger.advance(FRAME);
    assert_log(["done", "done"]);
}

#[test]
fn waiting_on_an_outside_future_is_a_fault() {
    let mut messenger = Messenger::new();
    let faults = collect_faults(&mut messenger);
    let task = messenger.run(|cx| cx.start(download()));
    assert_mentions(&faults.take()[0].to_string(), ["`download`", "spawn_transient"]);
    assert_mentions(&messenger.checkpoint().unwrap_err().to_string(), ["`download`", "spawn_transient"]);
    messenger.abort(task);
    messenger.checkpoint().unwrap();
}
