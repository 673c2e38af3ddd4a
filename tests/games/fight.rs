//! A small game with one of each saved thing, and a minimap that only shows it.

use std::collections::BTreeSet;
use std::time::Duration;

use messenger::prelude::*;
use messenger::{Added, Lifecycle, OnAdded, OnRemoved, OnRestored, Removed, Restored};
use serde::{Deserialize, Serialize};

pub const FRAME: Duration = Duration::from_millis(250);

#[derive(Message, Clone, Debug, Serialize, Deserialize)]
#[message(save)]
pub struct Hit(pub u32);

/// It is not `Clone`.
#[derive(Message, Debug, Serialize, Deserialize)]
#[message(save)]
pub struct Died(pub Id<Orc>);

#[derive(Message, Clone, Debug, Serialize, Deserialize)]
#[message(save, sticky)]
pub struct Score(pub u32);

#[listener(save)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Orc {
    pub health: u32,
    pub poison: Option<TimerId>,
}

#[handler]
impl OnHit for Orc {
    fn _on_hit(&mut self, hit: &Hit, cx: &mut Context) {
        self.health = self.health.saturating_sub(hit.0);
        if self.health == 0 {
            cx.enqueue(Died(cx.id().typed().unwrap()));
            cx.remove(cx.id());
        }
    }
}

#[listener(save)]
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Camp {
    pub log: Vec<String>,
    pub dead: BTreeSet<Id<Orc>>,
    pub glow: f32,
}

#[handler]
impl OnDied for Camp {
    fn _on_died(&mut self, died: &Died, cx: &mut Context) {
        self.dead.insert(died.0);
        self.log.push(format!("died at {:?}", cx.now()));
        cx.broadcast(Score(self.dead.len() as u32));
    }
}

#[wire(save)]
pub fn mourn(orc: Id<Orc>, camp: Id<Camp>, name: u32) -> SavedWire {
    SavedWire::on::<Died>().from(orc).once().call(camp, move |camp, _, _| camp.log.push(format!("mourned {name}")))
}

#[task(save)]
async fn muster(task: SavedTask, camp: Id<Camp>, mut round: u32) {
    task.sleep(FRAME).await;
    loop {
        task.run(move |cx| {
            let orc = cx.register_in(camp, Orc { health: 3 + round % 4, poison: None }, ());
            let clock = cx.own_clock(orc);
            cx.clock_mut(clock).set_speed(1.5).unwrap();
            cx[orc].poison = Some(cx.schedule(Hit(1), Timer::every(FRAME * 2).to(orc).owner(orc)));
            cx.connect(mourn(orc, camp, round));
        })
        .await;
        let score = task.timeout(FRAME * 3, task.next::<Score>()).await;
        task.with(camp, move |camp, _| camp.log.push(format!("round {round}: {score:?}"))).await;
        task.tween(camp, FRAME * 2, |camp, t| camp.glow += t).await;
        round += 1;
    }
}

#[listener(transient)]
#[derive(Default)]
pub struct Minimap {
    pub dots: BTreeSet<Id<Orc>>,
    pub heard: Vec<String>,
}

#[handler]
impl OnAdded<Orc> for Minimap {
    fn _on_added(&mut self, added: &Added<Orc>, _: &mut Context) {
        assert!(self.dots.insert(added.id));
    }
}

#[handler]
impl OnRemoved<Orc> for Minimap {
    fn _on_removed(&mut self, removed: &Removed<Orc>, cx: &mut Context) {
        assert!(self.dots.remove(&removed.id) && cx.get(removed.id).is_some());
    }
}

#[handler]
impl OnScore for Minimap {
    fn _on_score(&mut self, score: &Score, _: &mut Context) {
        self.heard.push(format!("{score:?}"));
    }
}

#[handler]
impl OnRestored for Minimap {
    fn _on_restored(&mut self, _: &Restored, _: &mut Context) {
        self.heard.push("Restored".to_owned());
    }
}

pub fn start() -> Messenger {
    let mut messenger = Messenger::new();
    messenger.register(Minimap::default(), (Lifecycle, General));
    let camp = messenger.register(Camp::default(), All);
    messenger.with(camp, |_, cx| cx.start(muster(camp, 0)));
    messenger
}

/// The queue is left waiting between frames.
pub fn play(messenger: &mut Messenger, frames: u32) {
    for _ in 0..frames {
        messenger.process();
        messenger.advance(FRAME);
    }
}

pub fn outcome(messenger: &Messenger) -> (Vec<String>, f32, u64) {
    let camp = messenger.first::<Camp>().unwrap();
    (camp.log.clone(), camp.glow, messenger.checksum().unwrap())
}
