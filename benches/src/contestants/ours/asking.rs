//! A question whose answer a few listeners change, from the game loop or from inside a handler.

use messenger::prelude::*;

use crate::workload::{Asker, Payload, Round, Size, payloads, sending, with_kind};

#[derive(Message)]
#[message(mutable)]
struct Damage(Payload);

struct Modifier<const KIND: usize>;

#[handler(for(Modifier<0>, Modifier<1>, Modifier<2>))]
impl<const KIND: usize> OnDamage for Modifier<KIND> {
    fn _on_damage(&mut self, damage: &mut Damage, _: &mut Context) {
        damage.0.value = damage.0.score::<KIND, 1>();
    }
}

#[derive(Message)]
struct Strike {
    times: usize,
}

struct Hero(u64);

#[handler]
impl OnStrike for Hero {
    fn _on_strike(&mut self, strike: &Strike, cx: &mut Context) {
        for payload in payloads(strike.times) {
            self.0 += cx.ask(self, Damage(payload)).0.value;
        }
    }
}

/// How many questions one handler call asks.
const PER_STRIKE: usize = 100;

pub fn ask(size: Size, asker: Asker) -> Round {
    let mut messenger = Messenger::new();
    for kind in 0..size.items {
        with_kind!(KIND = kind, below 3 => _ = messenger.register(Modifier::<KIND>, All));
    }
    let hero = messenger.register(Hero(0), All);
    let ask_all = move |messenger: &mut Messenger, _| match asker {
        Asker::Handler => _ = messenger.broadcast(Strike { times: PER_STRIKE }),
        Asker::GameLoop => {
            let total: u64 = payloads(PER_STRIKE).map(|payload| messenger.ask(Damage(payload)).0.value).sum();
            messenger[hero].0 += total;
        }
    };
    sending::repeat(size.operations / PER_STRIKE, messenger, ask_all, |messenger| {
        messenger.first::<Hero>().map_or(0, |hero| hero.0)
    })
}
