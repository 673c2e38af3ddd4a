//! The program that wrote `format-1.json`. `tests/web` and the fuzzer use it too. Its types must not change, since they
//! stand for a game that has been shipped.

use std::collections::BTreeMap;
use std::time::Duration;

use messenger::prelude::*;
use messenger::{Added, Lifecycle, OnAdded, OnRemoved, Removed};
use serde::{Deserialize, Serialize};

const SECOND: Duration = Duration::from_secs(1);

#[derive(Category)]
pub struct Siege;

#[derive(Message, Clone, Debug, Serialize, Deserialize)]
#[message(category = Siege, save)]
pub struct Volley {
    pub arrows: u32,
}

#[derive(Message, Clone, Debug, Serialize, Deserialize)]
#[message(category = Siege, save, coalesce, max_age_ms = 60_000)]
pub struct March(pub i64);

#[derive(Message, Clone, Debug, Serialize, Deserialize)]
#[message(category = Siege, save, sticky)]
pub struct Banner(pub String);

#[listener(save)]
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Keep {
    pub log: Vec<String>,
    pub archers: Vec<Id<Archer>>,
    pub timers: Vec<TimerId>,
    pub tasks: Vec<TaskId>,
    pub clocks: Vec<ClockId>,
    pub herald: Option<Id<Herald>>,
    pub stores: BTreeMap<(u8, char), u128>,
    pub gate: f32,
}

#[listener(save)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Archer {
    pub name: String,
}

/// It owns the wiring file, so a program without that feature can load the rest.
#[listener(save)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Charter;

#[listener(transient)]
pub struct Herald;

fn write(cx: &mut Context, line: String) {
    let now = cx.now();
    cx.first_mut::<Keep>().into_iter().for_each(|keep| keep.log.push(format!("{now:?} {line}")));
}

#[handler]
impl OnVolley for Archer {
    fn _on_volley(&mut self, volley: &Volley, cx: &mut Context) {
        write(cx, format!("{}: {volley:?}", self.name));
    }
}

#[handler]
impl OnMarch for Archer {
    fn _on_march(&mut self, march: &March, cx: &mut Context) {
        write(cx, format!("{}: {march:?}", self.name));
    }
}

#[handler]
impl OnBanner for Archer {
    fn _on_banner(&mut self, banner: &Banner, cx: &mut Context) {
        write(cx, format!("{}: {banner:?}", self.name));
    }
}

#[handler]
impl OnAdded<Archer> for Keep {
    fn _on_added(&mut self, added: &Added<Archer>, cx: &mut Context) {
        self.log.push(format!("{:?} came", cx.get(added.id).map(|archer| &archer.name)));
    }
}

#[handler]
impl OnRemoved<Archer> for Keep {
    fn _on_removed(&mut self, removed: &Removed<Archer>, cx: &mut Context) {
        self.log.push(format!("{:?} went", cx.get(removed.id).map(|archer| &archer.name)));
    }
}

#[wire(save)]
fn avenge(fallen: Id<Archer>, friend: Id<Archer>) -> SavedWire {
    SavedWire::on::<Volley>().from(fallen).once().map(|volley| March(volley.arrows.into())).to(friend)
}

#[task(save)]
async fn scout(task: SavedTask, seconds: u8) {
    task.sleep(SECOND * seconds.into()).await;
}

#[task(save, version = 2)]
async fn watch(task: SavedTask, keep: Id<Keep>, mut night: u8) {
    loop {
        let quick = task.spawn(scout(0)).await;
        task.sleep(SECOND / 2).await;
        let finished = task.join(quick).await;
        let banner = task.next::<Banner>().await;
        task.run(move |cx| write(cx, format!("night {night}: {finished}, {banner:?}"))).await;
        let slow = task.spawn(scout(3)).await;
        task.join(slow).await;
        night = night.wrapping_add(1);
        task.tween(keep, SECOND, |keep, t| keep.gate = t).await;
    }
}

#[task(save)]
async fn lower_gate(task: SavedTask, keep: Id<Keep>, after: TaskId) {
    let finished = task.join(after).await;
    task.with(keep, move |keep, _| keep.log.push(format!("joined: {finished}"))).await;
    let march = task.next::<March>();
    task.tween(keep, SECOND * 3, |keep, t| keep.gate = 1.0 - t).await;
    let march = task.timeout(SECOND, march).await;
    task.run(move |cx| write(cx, format!("lowered: {march:?}"))).await;
}

/// A messenger with the transient things that the saved game names.
pub fn empty() -> Messenger {
    let mut messenger = Messenger::new();
    let herald = messenger.register(Herald, ());
    messenger.set_key(herald, "herald").unwrap();
    messenger
}

/// The game that was saved. `add_file` is given the owner for a wiring file.
pub fn besieged(add_file: impl FnOnce(&mut Messenger, Id<Charter>)) -> Messenger {
    let mut game = empty();
    let keep = game.register(Keep { stores: [((1, 'é'), u128::MAX)].into(), ..Keep::default() }, Lifecycle);
    let wall = game.group();
    let archer = |name: &str| Archer { name: name.to_owned() };
    let [ann, bo, cy, di, ed] = ["Ann", "Bo", "Cy", "Di", "Ed"].map(|name| game.register_in(wall, archer(name), Siege));
    let charter = game.register(Charter, ());
    [(wall.into(), "wall"), (ann.into(), "ann"), (ListenerId::from(cy), "cy")]
        .into_iter()
        .for_each(|(id, key)| game.set_key(id, key).unwrap());
    game.set_priority(bo, 3);
    add_file(&mut game, charter);

    let (day, spent) = (game.add_clock("day"), game.add_clock("spent"));
    let (tide, own, menu) = (game.add_clock_in(day, "tide"), game.own_clock(bo), game.add_transient_clock("menu"));
    game.remove_clock(spent);
    game.set_clock(wall, day);
    game.clock_mut(own).set_speed(0.333_333_333).unwrap();
    game.clock_mut(tide).pause_for(SECOND * 3);

    let fired = game.schedule(Volley { arrows: 1 }, Timer::after(SECOND / 4).to(Target::only(ann)));
    let (done, doomed) = game.run(|cx| (cx.start(scout(0)), cx.start(scout(9))));
    game.with(keep, |_, cx| {
        cx.start_as("watch", Overlap::Skip, watch(keep, 1));
        cx.start(lower_gate(keep, done));
        cx.start(lower_gate(keep, doomed));
    });
    game.advance(SECOND + Duration::from_nanos(1));
    game.with(ann, |_, cx| cx.broadcast(Banner("red \"lion\"".to_owned())));

    let every = Timer::every(SECOND).times(2).first_after(SECOND / 2).missed(Missed::Once);
    let timers = [
        fired,
        game.schedule(Volley { arrows: 2 }, every.to(Target::only(bo)).owner(bo).key("drill")),
        game.schedule(Volley { arrows: 3 }, Timer::every(SECOND * 3).missed(Missed::CatchUp).to(Target::upward(ann))),
        game.schedule(March(-4), Timer::after(SECOND).on(tide).to(wall)),
        game.schedule(March(5), Timer::after(Duration::ZERO).on(menu)),
        game.schedule(March(6), Timer::after(Duration::MAX)),
    ];
    game.pause(timers[5]);
    game.connect(avenge(cy, ann));
    let idle = game.connect(avenge(ann, bo));
    game.set_enabled(idle, false);

    game.enqueue_to(ann, Volley { arrows: 7 });
    game.enqueue_to(ann, March(8));
    game.process_within(Budget::messages(1));
    game.enqueue_to(di, Volley { arrows: 9 });
    game.with(cy, |_, cx| {
        cx.enqueue(Volley { arrows: 10 });
        cx.remove(cy);
        cx.enqueue(Volley { arrows: 11 });
        cx.remove(di);
    });
    game.unsubscribe::<Banner>(bo);
    game.remove(ed);
    game.register(archer("Flo"), Siege);
    game.abort(doomed);

    let herald = game.ids().pop();
    let keep = &mut game[keep];
    (keep.archers, keep.timers, keep.tasks) = (vec![ann, cy, di], timers.into(), vec![done, doomed]);
    (keep.clocks, keep.herald, keep.log) = (vec![menu, day, spent, own], herald, Vec::new());
    game
}

pub fn play(messenger: &mut Messenger, seconds: u32) {
    for _ in 0..seconds {
        messenger.process();
        messenger.advance(SECOND);
    }
}
