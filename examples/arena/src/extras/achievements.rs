//! Feats, each announced once. They are transient, so a load or a rewind does not take one away.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use glam::vec2;
use messenger::prelude::*;

use crate::paint::{Color, OnPaint, Paint, Screen, layer};
use crate::rules::Breed;
use crate::rules::news::{BoltReturned, BossCrashed, FightEnded, OrcDied, WaveBegan};

const ON_SHOW: Duration = Duration::from_millis(2500);

/// Each feat is one wire, so this reads as their list.
pub fn register(messenger: &mut Messenger) {
    let me = messenger.register(Achievements::default(), Screen);
    let feats = [
        Wire::on::<OrcDied>().transient().call(me, earn("First blood")),
        Wire::on::<OrcDied>().transient().filter(|died| died.breed == Breed::Brute).call(me, earn("The bigger they are")),
        Wire::on::<BoltReturned>().transient().call(me, earn("Return to sender")),
        Wire::on::<WaveBegan>().transient().filter(|wave| wave.has_boss).call(me, earn("An audience with the chief")),
        Wire::on::<BossCrashed>().transient().call(me, earn("Matador")),
        Wire::on::<FightEnded>().transient().filter(|end| end.won).call(me, earn("Champion")),
    ];
    for feat in feats {
        messenger.connect(feat);
    }
}

#[listener(transient)]
#[derive(Default)]
struct Achievements {
    earned: BTreeSet<&'static str>,
    to_show: VecDeque<&'static str>,
}

fn earn<M>(feat: &'static str) -> impl FnMut(&mut Achievements, &M, &mut Context) {
    move |achievements, _, cx| {
        if achievements.earned.insert(feat) {
            achievements.to_show.push_back(feat);
            let me = cx.me();
            cx.spawn_as("show", Overlap::Skip, move |task| show_each(task, me));
        }
    }
}

async fn show_each(task: Task, me: Id<Achievements>) {
    while task.run(|cx| !cx[me].to_show.is_empty()).await {
        task.sleep(ON_SHOW).await;
        task.run(|cx| cx[me].to_show.pop_front()).await;
    }
}

#[handler(priority = layer::HUD)]
impl OnPaint for Achievements {
    fn _on_paint(&mut self, paint: &mut Paint, _: &mut Context) {
        let Some(&feat) = self.to_show.front() else { return };
        let corner = vec2(36.0, 558.0);
        paint.rectangle(corner, vec2(250.0, 46.0), Color::NIGHT.fade(0.9));
        paint.rectangle(corner, vec2(3.0, 46.0), Color::GOLD);
        paint.polygon(corner + vec2(26.0, 23.0), 6, 13.0, 0.0, Color::GOLD);
        paint.text(corner + vec2(50.0, 19.0), 16, "ACHIEVEMENT", Color::GOLD);
        paint.text(corner + vec2(50.0, 36.0), 16, feat, Color::WHITE);
    }
}
