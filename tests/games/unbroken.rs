//! Small games in which what is pending is easy to get wrong.

use messenger::Lifecycle;
use messenger::prelude::*;

use crate::castle::{self, Archer, Keep, March, Siege, Volley};
use crate::fight::FRAME;

#[task(save)]
async fn nap(task: SavedTask) {
    task.sleep(FRAME).await;
}

fn archer(messenger: &mut Messenger, name: &str) -> Id<Archer> {
    messenger.register(Archer { name: name.to_owned() }, Siege)
}

fn log(messenger: &Messenger) -> Vec<String> {
    messenger.first::<Keep>().unwrap().log.clone()
}

/// Plays the rest in a fork, after a load and after a rewind.
#[track_caller]
fn check<const N: usize>(mut messenger: Messenger, rest: impl Fn(&mut Messenger), expected: [&str; N]) {
    let (checkpoint, checksum, mut loaded) = (messenger.checkpoint().unwrap(), messenger.checksum(), castle::empty());
    loaded.load_game(&messenger.save_game().unwrap()).unwrap();
    let fork = messenger.fork().unwrap();
    rest(&mut messenger);
    assert_eq!(log(&messenger), expected);
    messenger.rewind(&checkpoint).unwrap();
    for mut game in [fork, loaded, messenger] {
        assert_eq!(game.checksum(), checksum);
        rest(&mut game);
        assert_eq!(log(&game), expected);
    }
}

fn with_keep() -> Messenger {
    let mut messenger = Messenger::new();
    messenger.register(Keep::default(), ());
    messenger
}

#[test]
fn a_message_whose_target_has_ended_does_not_stop_another_from_coalescing() {
    let mut messenger = with_keep();
    let [_, bo] = ["Ann", "Bo"].map(|name| archer(&mut messenger, name));
    messenger.enqueue(March(1));
    messenger.enqueue_to(Target::only(bo), March(2));
    messenger.remove(bo);
    let rest = |game: &mut Messenger| {
        game.enqueue(March(3));
        game.process();
    };
    check(messenger, rest, ["0ns Ann: March(3)"]);
}

#[test]
fn a_sleeping_task_whose_listener_has_lost_its_guard() {
    let mut messenger = with_keep();
    let ann = archer(&mut messenger, "Ann");
    messenger.with(ann, |_, cx| cx.start(nap()));
    drop(messenger.guard(ann));
    check(messenger, |game| _ = game.broadcast(March(1)), []);
}

#[test]
fn a_transient_watcher_does_not_make_the_game_hear_of_an_earlier_listener() {
    let mut messenger = with_keep();
    messenger.connect(Wire::on::<messenger::Added<Archer>>().transient().run(|_, _| {}));
    archer(&mut messenger, "Ann");
    messenger.listen(messenger.ids::<Keep>()[0], Lifecycle);
    archer(&mut messenger, "Bo");
    check(messenger, |game| _ = game.process(), ["Some(\"Bo\") came"]);
}

#[test]
fn a_transient_clock_keeps_its_turn_after_the_main_one() {
    let mut messenger = with_keep();
    let (_, menu) = (archer(&mut messenger, "Ann"), messenger.add_transient_clock("menu"));
    messenger.schedule(Volley { arrows: 1 }, Timer::after(FRAME).on(menu));
    messenger.schedule(March(2), Timer::after(FRAME));
    check(messenger, |game| game.advance(FRAME), ["250ms Ann: March(2)", "250ms Ann: Volley { arrows: 1 }"]);
}

#[wire(save)]
fn follow(leader: Id<Archer>) -> SavedWire {
    SavedWire::on::<March>().from(leader).run(|_, _| {})
}

#[test]
fn a_transient_watcher_does_not_keep_a_wire_from_a_removed_listener() {
    let [plain, watched] = [false, true].map(|is_watched| {
        let mut messenger = Messenger::new();
        if is_watched {
            messenger.connect(Wire::on::<messenger::Removed<Archer>>().transient().run(|_, _| {}));
        }
        let ann = archer(&mut messenger, "Ann");
        let wire = messenger.connect(follow(ann));
        messenger.remove(ann);
        (messenger.contains(wire), messenger.checksum().unwrap())
    });
    assert_eq!(watched, plain);
    assert!(!plain.0);
}
