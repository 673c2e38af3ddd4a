//! The saved things that random programs are made of. Each notes all that it hears, in words that hold no id.

use std::collections::BTreeMap;
use std::time::Duration;

use messenger::prelude::*;
use messenger::{Added, OnAdded, OnRemoved, Removed};
use serde::{Deserialize, Serialize};

use super::deeds::act;
use super::dice::Dice;
use crate::log::note;

#[derive(Category)]
pub struct Town;

#[derive(Category)]
#[category(parent = Town)]
pub struct News;

#[derive(Message, Clone, Debug, Serialize, Deserialize)]
#[message(category = Town, save)]
pub struct Poke {
    pub force: u32,
}

#[derive(Message, Clone, Debug, Serialize, Deserialize)]
#[message(category = Town, save, mutable)]
pub struct Toll(pub u32);

#[derive(Message, Clone, Debug, Serialize, Deserialize)]
#[message(category = Town, save, coalesce)]
pub struct Moved(pub u32);

/// It is not `Clone`, and holds an id.
#[derive(Message, Debug, Serialize, Deserialize)]
#[message(category = News, save, max_age_ms = 150)]
pub struct Rumour(pub Option<Id<Unit>>);

#[derive(Message, Clone, Debug, Serialize, Deserialize)]
#[message(category = News, save, sticky)]
pub struct Weather(pub u32);

/// Every id that the game has made, live or stale, with its number in the order of creation.
#[listener(save)]
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Ledger {
    pub count: u32,
    pub units: BTreeMap<Id<Unit>, u32>,
    pub groups: BTreeMap<Id<Group>, u32>,
    pub wires: BTreeMap<ListenerId, u32>,
    pub timers: BTreeMap<TimerId, u32>,
    pub tasks: BTreeMap<TaskId, u32>,
    pub clocks: BTreeMap<ClockId, u32>,
    /// Whether named clocks come and go.
    pub has_passing_clocks: bool,
}

#[listener(save)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Unit {
    pub name: u32,
    pub dice: Dice,
    pub glow: f32,
}

pub fn name_of(cx: &Context, id: Option<ListenerId>) -> Option<u32> {
    cx.first::<Ledger>()?.units.get(&id?.typed()?).copied()
}

impl Unit {
    fn hear(&mut self, what: String, cx: &mut Context) {
        let (sender, target) = (name_of(cx, cx.sender()), name_of(cx, cx.target()));
        let times = (cx.now(), cx.age(), cx.periods());
        note(format!("{} hears {what} from {sender:?} to {target:?} at {times:?}", self.name));
        match self.dice.below(16) {
            0 => cx.stop(),
            1 | 2 => act(&mut self.dice, cx),
            3 if what.starts_with("Poke") => note(format!("is answered {:?}", cx.ask(self, Toll(0)))),
            _ => {}
        }
    }
}

#[handler]
impl OnPoke for Unit {
    fn _on_poke(&mut self, poke: &Poke, cx: &mut Context) {
        self.hear(format!("{poke:?}"), cx);
    }
}

#[handler]
impl OnToll for Unit {
    fn _on_toll(&mut self, toll: &mut Toll, cx: &mut Context) {
        toll.0 += 1;
        self.hear(format!("{toll:?}"), cx);
    }
}

#[handler]
impl OnMoved for Unit {
    fn _on_moved(&mut self, moved: &Moved, cx: &mut Context) {
        self.hear(format!("{moved:?}"), cx);
    }
}

#[handler]
impl OnRumour for Unit {
    fn _on_rumour(&mut self, rumour: &Rumour, cx: &mut Context) {
        self.hear(format!("a rumour of {:?}", name_of(cx, rumour.0.map(Into::into))), cx);
    }
}

#[handler]
impl OnWeather for Unit {
    fn _on_weather(&mut self, weather: &Weather, cx: &mut Context) {
        self.hear(format!("{weather:?}"), cx);
    }
}

#[listener(save)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Crier(pub Dice);

#[handler]
impl OnAdded<Unit> for Crier {
    fn _on_added(&mut self, added: &Added<Unit>, cx: &mut Context) {
        note(format!("added {:?}", cx.get(added.id).map(|unit| unit.name)));
    }
}

#[handler]
impl OnRemoved<Unit> for Crier {
    fn _on_removed(&mut self, removed: &Removed<Unit>, cx: &mut Context) {
        note(format!("removed {:?}", cx.get(removed.id).map(|unit| unit.name)));
        if self.0.one_in(3) {
            act(&mut self.0, cx);
        }
    }
}

#[wire(save)]
pub fn echo(source: Option<Id<Unit>>, target: Id<Unit>, once: bool, priority: i32) -> SavedWire {
    let wire = SavedWire::on::<Poke>().priority(priority).owner(target);
    let wire = if let Some(source) = source { wire.from(source) } else { wire };
    let wire = if once { wire.once() } else { wire };
    wire.filter(|poke| poke.force % 5 != 0).map(|poke| Moved(poke.force + 100)).to(target)
}

#[wire(save)]
pub fn overhear(source: Id<Unit>, name: u32) -> SavedWire {
    SavedWire::on::<Poke>().from(source).run(move |poke, _| note(format!("wire {name} overhears {poke:?}")))
}

/// It may act after its owner and its source have both gone.
#[wire(save)]
pub fn requite(source: Id<Unit>, owner: Id<Unit>, name: u32) -> SavedWire {
    SavedWire::on::<Poke>().from(source).owner(owner).run(move |poke, cx| {
        note(format!("wire {name} requites {poke:?} at {:?}", cx.now()));
        cx.schedule(Toll(name), Timer::after(STEP).owner(cx.id()));
        cx.enqueue(Moved(name));
    })
}

#[wire(save)]
pub fn forecast(name: u32) -> SavedWire {
    SavedWire::on::<Weather>().run(move |weather, _| note(format!("wire {name} forecasts {weather:?}")))
}

pub const STEP: Duration = Duration::from_millis(70);

async fn say(task: &SavedTask, line: String) {
    task.run(move |cx| note(format!("{line} at {:?}", cx.now()))).await;
}

#[task(save)]
pub async fn patrol(task: SavedTask, name: u32, unit: Id<Unit>, mut dice: Dice) {
    task.next_frame().await;
    loop {
        let (poke, ()) = futures::join!(task.timeout(STEP * 3, task.next::<Poke>()), task.sleep(STEP));
        say(&task, format!("patrol {name} saw {poke:?}")).await;
        task.tween(unit, STEP * dice.below(4), |unit, t| unit.glow += t).await;
        dice = task
            .run(move |cx| {
                act(&mut dice, cx);
                dice
            })
            .await;
    }
}

#[task(save)]
pub async fn errand(task: SavedTask, name: u32, steps: u32) {
    for step in 0..steps {
        let weather = task.timeout(STEP * 2, task.next_where::<Weather>(|weather| weather.0 % 2 == 0)).await;
        say(&task, format!("errand {name} step {step}: {weather:?}")).await;
    }
}

#[task(save)]
pub async fn oversee(task: SavedTask, name: u32, other: Option<TaskId>) {
    let child = task.spawn(errand(name, name % 3)).await;
    task.sleep(STEP * (name % 4)).await;
    let finished = task.join(child).await;
    say(&task, format!("overseer {name} joined its child: {finished}")).await;
    if let Some(other) = other {
        let finished = task.timeout(STEP * 9, task.join(other)).await;
        say(&task, format!("overseer {name} joined another: {finished:?}")).await;
    }
}
