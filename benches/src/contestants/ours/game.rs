//! A game of saved listeners, some with timers and a few with tasks.

use std::time::Duration;

use messenger::prelude::*;
use messenger::{Checkpoint, Timeline};
use seq_macro::seq;
use serde::{Deserialize, Serialize};

use crate::workload::game::{
    self, Call, Churn, FORKED_TIMER_ONE_IN, Game, KINDS, REPLACED_ONE_IN, Rollback, Stats, TIMER_ONE_IN, UNDONE,
};
use crate::workload::timing::FRAME;
use crate::workload::{Round, Size};

const TASK_ONE_IN: usize = 100;
const DECLARED: &str = "everything in the game is saved";

pub fn enter(size: Size, call: Call) -> Round {
    match call {
        Call::Rollback(churn) => game::rollback::<Session>(size, churn),
        Call::Tape => game::tape::<Messenger>(size),
        Call::Fork | Call::FirstFork => game::fork(
            size,
            call,
            populated(size.items, FORKED_TIMER_ONE_IN),
            |messenger| messenger.fork().expect(DECLARED),
            |messenger| Game::total(messenger) + messenger.timers(Timers::all()).count() as u64,
        ),
        _ => game::round::<Messenger>(size, call),
    }
}

#[derive(Message, Serialize, Deserialize)]
#[message(by_type, save)]
struct Step;

#[derive(Message, Clone, Serialize, Deserialize)]
#[message(save)]
struct Heal;

seq!(KIND in 0..5 {
    #[listener(save)]
    #[derive(Clone, Default, Serialize, Deserialize)]
    struct Unit~KIND(Stats);

    #[handler]
    impl OnStep for Unit~KIND {
        fn _on_step(&mut self, _: &Step, _: &mut Context) {
            self.0.tick(KIND);
        }
    }

    #[handler]
    impl OnHeal for Unit~KIND {
        fn _on_heal(&mut self, _: &Heal, _: &mut Context) {
            self.0.heal();
        }
    }
});

#[task(save)]
async fn patrol(task: SavedTask, unit: usize) {
    loop {
        task.sleep(game::period(unit)).await;
    }
}

fn populated(units: usize, timer_one_in: usize) -> Messenger {
    let mut messenger = Messenger::new();
    for index in 0..units {
        let unit: ListenerId = seq!(KIND in 0..5 {
            match index % KINDS {
                #(KIND => messenger.register(Unit~KIND::default(), All).into(),)*
                _ => unreachable!(),
            }
        });
        if index.is_multiple_of(timer_one_in) {
            messenger.schedule(Heal, Timer::every(game::period(index)).to(unit));
        }
    }
    messenger
}

impl Game for Messenger {
    type Checkpoint = Checkpoint;

    fn new(units: usize) -> Self {
        let mut messenger = populated(units, TIMER_ONE_IN);
        for (index, unit) in messenger.ids::<Unit0>().into_iter().enumerate().step_by(TASK_ONE_IN / KINDS) {
            messenger.with(unit, |_, cx| cx.start(patrol(index * KINDS)));
        }
        messenger
    }

    fn step(&mut self) {
        self.broadcast(Step);
        self.advance(FRAME);
    }

    fn replace_some(&mut self) {
        let leaving: Vec<_> = self.iter::<Unit4>().step_by(REPLACED_ONE_IN).map(|(id, it)| (id, it.clone())).collect();
        for (id, unit) in leaving {
            self.remove(id);
            self.register(unit, All);
        }
    }

    fn start_tape(&mut self) {
        Messenger::start_tape(self, Duration::from_secs(60)).expect(DECLARED);
    }

    fn checked_step(&mut self) {
        Game::step(self);
    }

    fn total(&self) -> u64 {
        seq!(KIND in 0..5 { [#(self.iter::<Unit~KIND>().map(|(_, unit)| unit.0.total()).sum::<u64>(),)*] }).iter().sum()
    }

    fn checkpoint(&self, former: Option<Checkpoint>) -> Checkpoint {
        drop(former);
        Messenger::checkpoint(self).expect(DECLARED)
    }

    fn rewind(&mut self, checkpoint: &Checkpoint) {
        Messenger::rewind(self, checkpoint).expect(DECLARED);
    }

    fn save(&self) -> String {
        serde_json::to_string(&self.save_game().expect(DECLARED)).expect("a saved game is plain data")
    }

    fn load(&mut self, json: &str) {
        self.load_game(&serde_json::from_str(json).expect("`save` wrote it")).expect(DECLARED);
    }
}

struct Session {
    messenger: Messenger,
    timeline: Timeline,
}

impl Rollback for Session {
    fn new(units: usize) -> Self {
        Self { messenger: Game::new(units), timeline: Timeline::new(UNDONE as usize) }
    }

    fn step_and_save(&mut self, churn: Churn) -> u64 {
        self.timeline.step(&mut self.messenger, |game| game.play(churn));
        self.timeline.save(&self.messenger).expect(DECLARED)
    }

    fn undo(&mut self, frames: u64) {
        self.timeline.load(self.timeline.frame() - frames, &mut self.messenger).expect("the frame is kept");
    }

    fn total(&self) -> u64 {
        Game::total(&self.messenger)
    }
}
