//! Waiting for another task, and tasks that share a name.

use crate::common::*;

fn join(messenger: &mut Messenger, other: TaskId) {
    messenger.run(|cx| cx.spawn(async move |task| note(format!("joined {}", task.join(other).await))));
}

fn sleeper(messenger: &mut Messenger, listener: Id<Probe>) -> TaskId {
    messenger.with(listener, |_, cx| cx.spawn(async |task| task.sleep(ms(5)).await)).unwrap()
}

#[test]
fn join_gives_true_to_everyone_when_the_task_finishes() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let other = sleeper(&mut messenger, a);
    (0..2).for_each(|_| join(&mut messenger, other));
    messenger.schedule(Ping(1), Timer::after(ms(5)));
    messenger.advance(ms(4));
    assert_log([]);
    messenger.advance(ms(1));
    assert_log(["joined true", "joined true", "a: Ping(1)"]);
}

#[test]
fn join_gives_false_when_the_task_is_cut_short_whether_before_or_after_the_call() {
    type Cut = fn(&mut Messenger, Id<Probe>, TaskId) -> bool;
    let cuts: [Cut; 2] =
        [|messenger, _, task| messenger.abort(task), |messenger, listener, _| messenger.remove(listener)];
    for cut in cuts {
        let (mut messenger, [a]) = with_probes(["a"]);
        let other = sleeper(&mut messenger, a);
        join(&mut messenger, other);
        assert!(cut(&mut messenger, a, other));
        assert_eq!(messenger.next_due(), Some(ms(0)));
        messenger.process();
        join(&mut messenger, other);
        assert_log(["joined false", "joined false"]);
    }
}

#[test]
fn join_gives_false_for_a_task_that_panics() {
    let mut messenger = Messenger::new();
    let other = messenger.run(|cx| cx.spawn(async |task| assert_eq!(task.next::<Ping>().await, Ping(0))));
    join(&mut messenger, other);
    panic_text(|| messenger.broadcast(Ping(1)));
    messenger.process();
    assert_log(["joined false"]);
}

#[test]
fn join_listens_from_the_call() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let other = sleeper(&mut messenger, a);
    messenger.run(|cx| {
        cx.spawn(async move |task| {
            let joined = task.join(other);
            task.run(|cx| cx.abort(other)).await;
            task.next_frame().await;
            note(format!("joined {}", joined.await));
        })
    });
    messenger.advance(ms(1));
    assert_log(["joined false"]);
}

fn swing(messenger: &mut Messenger, listener: Id<Probe>, name: &str, overlap: Overlap, label: &'static str) -> TaskId {
    let local = Tracked(label);
    let body = async move |task: Task| {
        task.sleep(ms(5)).await;
        note(format!("{} lands", local.0));
        drop(local);
    };
    messenger.with(listener, |_, cx| cx.spawn_as(name, overlap, body)).unwrap()
}

#[test]
fn restart_cuts_the_running_task_of_that_name_short() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let first = swing(&mut messenger, a, "attack", Overlap::Restart, "first");
    join(&mut messenger, first);
    messenger.advance(ms(3));
    swing(&mut messenger, a, "attack", Overlap::Restart, "second");
    messenger.advance(ms(4));
    assert_log(["first dropped", "joined false"]);
    messenger.advance(ms(1));
    assert_log(["second lands", "second dropped"]);
}

#[test]
fn skip_drops_the_new_task_while_the_old_one_runs() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let first = swing(&mut messenger, a, "attack", Overlap::Skip, "first");
    assert_eq!(swing(&mut messenger, a, "attack", Overlap::Skip, "second"), first);
    messenger.advance(ms(5));
    assert_log(["second dropped", "first lands", "first dropped"]);
    swing(&mut messenger, a, "attack", Overlap::Skip, "third");
    messenger.advance(ms(5));
    assert_log(["third lands", "third dropped"]);
}

#[test]
fn a_name_belongs_to_one_listener_and_is_neither_a_path_nor_a_timers_key() {
    let (mut messenger, [orc, sword]) = with_probes(["orc", "sword"]);
    messenger.set_owner(sword, orc).unwrap();
    let tasks = [(orc, "attack"), (orc, "dodge"), (sword, "attack")]
        .map(|(listener, name)| swing(&mut messenger, listener, name, Overlap::Restart, "task"));
    messenger.schedule(Stab, Timer::after(ms(1)).owner(orc).key("attack"));
    assert_eq!(messenger.find("attack"), None);
    assert_eq!(tasks.map(|task| messenger.abort(task)), [true; 3]);
}

#[test]
fn a_task_can_restart_itself() {
    fn blink(cx: &mut Context) {
        cx.spawn_as("blink", Overlap::Restart, async |task| {
            task.sleep(ms(1)).await;
            note("blink");
            task.run(blink).await;
            note("resumed");
        });
    }
    let mut messenger = Messenger::new();
    messenger.run(blink);
    messenger.advance(ms(2));
    assert_log(["blink", "blink"]);
}
