//! A panic in a user's `Clone`, `Serialize`, `Deserialize` or `Drop` leaves the messenger whole, wherever it comes.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use messenger::prelude::*;
use messenger::{Checkpoint, SavedGame};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::fight::FRAME;
use crate::log::{note, take_log};

thread_local! {
    /// How many calls of the four traits succeed before one panics.
    static FUSE: Cell<Option<u32>> = const { Cell::new(None) };
    static ALIVE: Cell<i32> = const { Cell::new(0) };
}

fn burn() {
    if FUSE.replace(FUSE.get().and_then(|left| left.checked_sub(1))) == Some(0) {
        panic::resume_unwind(Box::new("the fuse has burnt down"));
    }
}

#[derive(Debug)]
struct Powder(u32);

impl Powder {
    fn new(amount: u32) -> Self {
        ALIVE.set(ALIVE.get() + 1);
        Self(amount)
    }
}

impl Clone for Powder {
    fn clone(&self) -> Self {
        burn();
        Self::new(self.0)
    }
}

impl Serialize for Powder {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        burn();
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Powder {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        burn();
        u32::deserialize(deserializer).map(Self::new)
    }
}

impl Drop for Powder {
    fn drop(&mut self) {
        ALIVE.set(ALIVE.get() - 1);
        burn();
    }
}

#[derive(Message, Clone, Serialize, Deserialize)]
#[message(save, sticky)]
struct Spark(Powder);

#[listener(save)]
#[derive(Clone, Serialize, Deserialize)]
struct Keg(Powder);

#[handler]
impl OnSpark for Keg {
    fn _on_spark(&mut self, spark: &Spark, _: &mut Context) {
        self.0.0 += spark.0.0;
        note(format!("keg {}", self.0.0));
    }
}

#[wire(save)]
fn trail(powder: Powder) -> SavedWire {
    SavedWire::on::<Spark>().run(move |_, _| note(format!("trail {powder:?}")))
}

#[task(save)]
async fn smoulder(task: SavedTask, powder: Powder) {
    let more = task.run(|_| Powder::new(5)).await;
    task.sleep(FRAME * 2).await;
    note(format!("smoulders {} {}", powder.0, more.0));
}

fn stock(messenger: &mut Messenger, amount: u32) {
    let powder = || Powder::new(amount);
    let keg = messenger.register(Keg(powder()), All);
    messenger.register_in(keg, Keg(powder()), All);
    messenger.connect(trail(powder()));
    messenger.with(keg, |_, cx| cx.start(smoulder(powder())));
    messenger.broadcast(Spark(powder()));
    messenger.schedule(Spark(powder()), Timer::every(FRAME));
    messenger.enqueue(Spark(powder()));
}

fn future_of(messenger: &mut Messenger) -> (Vec<String>, u64) {
    take_log();
    messenger.process();
    messenger.advance(FRAME * 2);
    (take_log(), messenger.checksum().unwrap())
}

type Call = fn(&mut Messenger, &SavedGame, &Checkpoint);

/// Gives the game's future after the call, and whether the fuse burnt down in it.
fn attempt(call: Call, fuse: Option<u32>) -> ((Vec<String>, u64), bool) {
    let mut messenger = Messenger::new();
    stock(&mut messenger, 1);
    let (saved, checkpoint) = (messenger.save_game().unwrap(), messenger.checkpoint().unwrap());
    messenger.remove(messenger.ids::<Keg>()[0]);
    stock(&mut messenger, 100);
    FUSE.set(fuse);
    let result = panic::catch_unwind(AssertUnwindSafe(|| call(&mut messenger, &saved, &checkpoint)));
    let has_burnt = FUSE.take().is_none() && fuse.is_some();
    assert!(result.is_ok() || has_burnt);
    (future_of(&mut messenger), has_burnt)
}

/// The game is as it was before the call, or as after it, and every value is dropped once.
fn check(call: Call) {
    let whole = [attempt(|_, _, _| {}, None).0, attempt(call, None).0];
    for fuse in 0.. {
        let (future, has_burnt) = attempt(call, Some(fuse));
        assert!(whole.contains(&future), "with a fuse of {fuse}: {future:?}");
        assert_eq!(ALIVE.get(), 0, "with a fuse of {fuse}");
        if !has_burnt {
            return assert!(fuse > 5);
        }
    }
}

#[test]
fn in_save_game() {
    check(|messenger, _, _| _ = messenger.save_game());
}

#[test]
fn in_load_game() {
    check(|messenger, saved, _| _ = messenger.load_game(saved));
}

#[test]
fn in_checkpoint() {
    check(|messenger, _, _| _ = messenger.checkpoint());
}

#[test]
fn in_rewind() {
    check(|messenger, _, checkpoint| _ = messenger.rewind(checkpoint));
}

#[test]
fn in_fork() {
    check(|messenger, _, _| _ = messenger.fork());
}

#[test]
fn in_a_fork_that_is_built_in_a_dropped_one() {
    check(|messenger, _, _| {
        for _ in 0..2 {
            _ = panic::catch_unwind(AssertUnwindSafe(|| drop(messenger.fork())));
        }
        let fuse = FUSE.take();
        assert_eq!(messenger.fork().unwrap().checksum(), messenger.checksum());
        FUSE.set(fuse);
    });
}

#[test]
fn in_every_drop_of_a_value_that_has_been_replaced() {
    #[listener(save)]
    #[derive(Clone, Serialize, Deserialize)]
    struct Squib(bool);

    impl Drop for Squib {
        fn drop(&mut self) {
            if self.0 {
                note("bang");
                panic::resume_unwind(Box::new("a squib"));
            }
        }
    }

    let restore: [Call; 2] = [|it, saved, _| _ = it.load_game(saved), |it, _, checkpoint| _ = it.rewind(checkpoint)];
    for restore in restore {
        let mut messenger = Messenger::new();
        (0..3).for_each(|_| _ = messenger.register(Squib(false), ()));
        let (saved, checkpoint) = (messenger.save_game().unwrap(), messenger.checkpoint().unwrap());
        messenger.iter_mut::<Squib>().for_each(|(_, squib)| squib.0 = true);
        assert!(panic::catch_unwind(AssertUnwindSafe(|| restore(&mut messenger, &saved, &checkpoint))).is_err());
        let failures = (0..5).filter(|_| panic::catch_unwind(AssertUnwindSafe(|| messenger.process())).is_err());
        assert_eq!((failures.count(), take_log().len()), (2, 3));
        assert_eq!(Vec::from_iter(messenger.iter::<Squib>().map(|it| it.1.0)), [false; 3]);
    }
}

#[test]
fn in_checksum() {
    check(|messenger, _, _| _ = messenger.checksum());
}
