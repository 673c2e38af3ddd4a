//! Transient things of every kind, which must make no difference to the game.

use std::collections::BTreeSet;

use messenger::prelude::*;
use messenger::{Added, Lifecycle, OnAdded, OnRemoved, Removed};

use super::cast::*;
use super::dice::Dice;

#[derive(Message, Clone)]
#[message(category = Town, transient)]
struct Twinkle;

#[listener(transient)]
struct Sparkle;

#[handler]
impl OnTwinkle for Sparkle {
    fn _on_twinkle(&mut self, _: &Twinkle, _: &mut Context) {}
}

#[handler]
impl OnPoke for Sparkle {
    fn _on_poke(&mut self, _: &Poke, cx: &mut Context) {
        cx.schedule(Twinkle, Timer::after(STEP));
    }
}

#[handler]
impl OnWeather for Sparkle {
    fn _on_weather(&mut self, _: &Weather, _: &mut Context) {}
}

/// The one that does make a difference, which a tape must record.
#[listener(transient)]
pub struct Heckler(pub Dice);

#[handler]
impl OnPoke for Heckler {
    fn _on_poke(&mut self, poke: &Poke, cx: &mut Context) {
        match self.0.below(40) {
            0..=3 => cx.broadcast(Toll(poke.force)),
            4..=7 => cx.enqueue(Moved(poke.force)),
            8 | 9 => cx.broadcast(Weather(poke.force)),
            10 => cx.enqueue(Twinkle),
            11 => _ = cx.schedule(Toll(poke.force), Timer::after(STEP).unowned()),
            12 => _ = cx.ask(self, Toll(poke.force)),
            13 => cx.stop(),
            _ => {}
        }
    }
}

#[listener(transient)]
struct Map(BTreeSet<Id<Unit>>);

#[handler]
impl OnAdded<Unit> for Map {
    fn _on_added(&mut self, added: &Added<Unit>, _: &mut Context) {
        assert!(self.0.insert(added.id), "{:?} was added twice", added.id);
    }
}

#[handler]
impl OnRemoved<Unit> for Map {
    fn _on_removed(&mut self, removed: &Removed<Unit>, _: &mut Context) {
        assert!(self.0.remove(&removed.id), "{:?} was never added", removed.id);
    }
}

pub fn open(messenger: &mut Messenger) {
    // The map must not hear of those that it starts with.
    messenger.run(|_| {});
    messenger.register(Map(messenger.ids().into_iter().collect()), Lifecycle);
}

/// Does nothing in a messenger that has no map. Nothing may be waiting to be told.
pub fn show(dice: &mut Dice, messenger: &mut Messenger) {
    let (Some(map), units) = (messenger.first::<Map>(), messenger.ids::<Unit>()) else { return };
    assert_eq!(Vec::from_iter(map.0.iter().copied()), units, "the map is wrong");
    let Some(&unit) = units.get(dice.below(units.len().max(1) as u32) as usize) else { return };
    let sparkle = match dice.below(3) {
        0 => messenger.register(Sparkle, Town),
        _ => messenger.register_in(unit, Sparkle, Town),
    };
    match dice.below(11) {
        0 => _ = messenger.schedule(Twinkle, Timer::every(STEP).owner(unit)),
        1 => _ = messenger.schedule(Poke { force: 0 }, Timer::after(STEP * 5).to(Target::only(sparkle)).owner(unit)),
        2 => _ = messenger.connect(Wire::on::<Poke>().from(unit).transient().map(|_| Twinkle).to(sparkle)),
        3 => {
            let clock = messenger.own_clock(sparkle);
            messenger.schedule(Twinkle, Timer::every(STEP).on(clock));
        }
        4 => {
            let menu = messenger.add_transient_clock("menu");
            messenger.set_clock(sparkle, menu);
        }
        5 => _ = messenger.remove(messenger.ids::<Sparkle>()[0]),
        6 => _ = messenger.set_owner(messenger.ids::<Sparkle>()[0], unit),
        7 => _ = messenger.set_key(sparkle, format!("s{}", dice.below(1_000_000))),
        8 => {
            let clock = messenger.own_clock(sparkle);
            let other = messenger.register(Sparkle, Town);
            messenger.set_clock(other, clock);
        }
        _ => {
            let flicker = async |task: Task| {
                for _ in 0..3 {
                    task.timeout(STEP * 2, task.next::<Poke>()).await;
                }
            };
            messenger.with(unit, |_, cx| cx.spawn_transient(flicker));
        }
    }
}
