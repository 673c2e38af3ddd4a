//! Random programs that use every kind of saved thing. A seed decides all that one does.

mod cast;
mod deeds;
mod dice;
mod show;

use std::collections::BTreeMap;
use std::time::Duration;

pub use cast::Ledger;
use cast::*;
pub use dice::Dice;
use messenger::Lifecycle;
use messenger::prelude::*;
pub use show::Heckler;

use crate::log::{note, take_log};

/// A messenger with no game yet. One that `shows` gets transient things as it plays.
pub fn empty(shows: bool) -> Messenger {
    let mut messenger = Messenger::new();
    furnish(&mut messenger, shows);
    messenger
}

/// Gives a messenger or a fork what is no part of the game.
pub fn furnish(messenger: &mut Messenger, shows: bool) {
    // Random programs lose timers all the time.
    messenger.on_fault(|fault| assert!(matches!(fault, Fault::Lost { .. }), "{fault}"));
    if shows {
        show::open(messenger);
    }
}

pub fn start(seed: u64, shows: bool, has_passing_clocks: bool) -> Messenger {
    let (mut messenger, mut dice) = (empty(shows), Dice(seed).split());
    let day = messenger.add_clock("day");
    let clocks = [(day, 1), (messenger.add_clock_in(day, "tide"), 2)].into();
    messenger.register(Ledger { count: 10, clocks, has_passing_clocks, ..Ledger::default() }, ());
    messenger.register(Crier(dice.split()), Lifecycle);
    messenger.run(|cx| (3..8).for_each(|name| deeds::add_unit(&mut dice, name, cx)));
    take_log();
    messenger
}

/// Plays a frame, and gives its log. It ends with changes that nobody has yet heard of.
pub fn play(messenger: &mut Messenger, seed: u64, frame: u32) -> Vec<String> {
    messenger.run(|_| {});
    show(messenger, seed, frame);
    play_unshown(messenger, seed, frame)
}

fn dice_for(seed: u64, frame: u32) -> [Dice; 2] {
    let mut dice = Dice(seed << 16 | u64::from(frame)).split();
    [dice.split(), dice]
}

/// Checks and changes the transient things. Nothing may be waiting to be told.
pub fn show(messenger: &mut Messenger, seed: u64, frame: u32) {
    let [mut dice, _] = dice_for(seed, frame);
    show::show(&mut dice, messenger);
}

pub fn play_unshown(messenger: &mut Messenger, seed: u64, frame: u32) -> Vec<String> {
    let [_, mut dice] = dice_for(seed, frame);
    let report = messenger.process_within(Budget::messages(1 + dice.below(4) as usize));
    note(format!("processed {:?}", (report.delivered, report.expired, report.remaining)));
    // In such a frame a tape needs no fresh saved game.
    let only_sends = dice.one_in(3);
    for _ in 0..5 {
        let unit = dice.pick(&messenger.first::<Ledger>().unwrap().units).filter(|_| !dice.one_in(3));
        if only_sends {
            send(&mut dice, unit, messenger);
        } else if unit.and_then(|unit| messenger.with(unit, |_, cx| deeds::act(&mut dice, cx))).is_none() {
            messenger.run(|cx| deeds::act(&mut dice, cx));
        }
    }
    messenger.advance(Duration::from_micros(dice.below(200_000).into()));
    take_stock(messenger);
    if !only_sends {
        meddle(&mut dice, messenger);
    }
    take_log()
}

fn send(dice: &mut Dice, unit: Option<Id<Unit>>, messenger: &mut Messenger) {
    let number = dice.below(1000);
    match (dice.below(6), unit) {
        (0, Some(unit)) => _ = messenger.send_to(unit, Poke { force: number }),
        (1, Some(unit)) => messenger.enqueue_to(Target::upward(unit), Moved(number)),
        (2, _) => messenger.enqueue(Rumour(unit)),
        (3, _) => note(format!("is answered {:?}", messenger.ask(Toll(number)))),
        (4, _) => _ = messenger.broadcast(Weather(number)),
        _ => {
            let tide = messenger.first::<Ledger>().unwrap().clocks.iter().find(|it| *it.1 == 2).map(|it| *it.0);
            messenger.advance_clock(tide.unwrap(), STEP);
        }
    }
}

fn meddle(dice: &mut Dice, messenger: &mut Messenger) {
    for _ in 0..dice.below(4) {
        let ledger = messenger.first_mut::<Ledger>().unwrap();
        ledger.count += 1;
        let (name, unit) = (ledger.count, dice.pick(&ledger.units).unwrap());
        match dice.below(13) {
            0..=3 => {
                let unit = messenger.register(Unit { name, dice: dice.split(), glow: 0.0 }, Town);
                messenger.first_mut::<Ledger>().unwrap().units.insert(unit, name);
            }
            4 => _ = messenger.remove(unit),
            5 => {
                let other = dice.pick(&messenger.first::<Ledger>().unwrap().units).unwrap();
                return drop((messenger.guard(unit), messenger.guard(other)));
            }
            6 => _ = messenger.listen(unit, News),
            7 => messenger.set_enabled(unit, true),
            8 => _ = messenger.connect(forecast(name)),
            9 => _ = messenger.take(unit),
            10 => messenger.shrink_to_fit(),
            #[cfg(feature = "wiring")]
            _ if messenger.contains(unit) => {
                const FILE: &str = "format = 1\n[[wire]]\non = 'town.poke'\nsend = 'town.poke'\nmap = { force = 'message.force + 1' }\nonce = true";
                messenger.load_wiring_in(unit, FILE).unwrap();
            }
            _ => {}
        }
    }
}

/// Notes what each id names, in the ids' own order.
fn take_stock(messenger: &Messenger) {
    fn list<K: Copy, T: std::fmt::Debug>(sort: &str, map: &BTreeMap<K, u32>, look: impl Fn(K) -> T) {
        note(format!("{sort}: {:?}", Vec::from_iter(map.iter().map(|(&id, name)| (name, look(id))))));
    }
    let ledger = messenger.first::<Ledger>().unwrap();
    let name = |id: ListenerId| ledger.units.get(&id.typed()?);
    list("units", &ledger.units, |id| {
        let parts = Vec::from_iter(messenger.parts(id).filter_map(name));
        messenger.get(id).map(|unit| (unit.glow, messenger.path(id), messenger.is_enabled(id), parts))
    });
    list("groups", &ledger.groups, |id| messenger.contains(id));
    list("wires", &ledger.wires, |id| messenger.contains(id));
    list("tasks", &ledger.tasks, |id| messenger.is_running(id));
    list("timers", &ledger.timers, |id| messenger.timer(id).map(|it| (it.remaining, it.progress, it.paused)));
    list("clocks", &ledger.clocks, |id| (messenger.clock(id).now(), messenger.clock(id).is_paused()));
}
