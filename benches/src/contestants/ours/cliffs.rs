//! Small calls that could cost as much as a whole crowd, and must not.

use std::cell::RefCell;
use std::hint::black_box;
use std::time::Duration;

use messenger::prelude::*;

use super::listeners::{Counter, OnPing, Ping, listening, ping, total};
use crate::workload::timing::FRAME;
use crate::workload::{Bystanders, Disturbance, Payload, Round, Size, random, sending};

/// No run has frames enough to get there.
const FAR_OFF: Duration = Duration::from_secs(10 * 365 * 24 * 60 * 60);

#[derive(Message, Clone)]
struct Other;

/// It has no handler.
struct Prop;

/// It hears before the crowd.
struct Leader(u64);

#[handler(priority = 1)]
impl OnPing for Leader {
    fn _on_ping(&mut self, message: &Ping, _: &mut Context) {
        self.0 += message.0.value;
    }
}

#[derive(Message)]
#[message(sticky)]
struct Weather(Payload);

/// A type of its own, or else each counter in the other rows would join two lists.
struct Walker(u64);

#[handler]
impl OnWeather for Walker {
    fn _on_weather(&mut self, message: &Weather, _: &mut Context) {
        self.0 += message.0.value;
    }
}

pub fn sticky(size: Size) -> Round {
    let mut messenger = Messenger::new();
    (0..size.items).for_each(|_| _ = messenger.register(Walker(0), All));
    let send = |messenger: &mut Messenger, payload| _ = messenger.broadcast(Weather(payload));
    sending::repeat(size.operations, messenger, send, |messenger| messenger.iter::<Walker>().map(|(_, it)| it.0).sum())
}

pub fn disturbed(size: Size, change: Disturbance) -> Round {
    let mut messenger = Messenger::new();
    let sender = messenger.register(Prop, ());
    let mut crowd: Vec<_> = (0..size.items / 2).map(|_| listening(&mut messenger)).collect();
    if let Disturbance::SenderWire = change {
        // In the middle of the order, so that it cuts the crowd in two.
        messenger.connect(Wire::on::<Ping>().from(sender).run(|message, _| _ = black_box(message)));
    }
    crowd.extend((size.items / 2..size.items).map(|_| listening(&mut messenger)));
    messenger.catch_panics(matches!(change, Disturbance::CatchPanics));
    let probe = matches!(change, Disturbance::Probe).then(|| messenger.probe::<Other>());
    let (random, leader) = (RefCell::new(random()), RefCell::new(None));
    let send = move |messenger: &mut Messenger, payload: Payload| {
        let one = crowd[random.borrow_mut().usize(..crowd.len())];
        match change {
            Disturbance::Nothing | Disturbance::CatchPanics => {}
            // It collects only for as long as it is kept.
            Disturbance::Probe => _ = black_box(&probe),
            Disturbance::Switch => [false, true].into_iter().for_each(|on| messenger.set_enabled(one, on)),
            Disturbance::Relisten => assert!(messenger.unlisten(one, All) && messenger.listen(one, All)),
            // Always the same listener, or else the crowd would end up shuffled, which is another row.
            Disturbance::Priority => messenger.set_priority(crowd[crowd.len() / 2], payload.value as i32 % 3 - 1),
            Disturbance::Newcomer | Disturbance::NewcomerThenNested => {
                if let Some(former) = leader.replace(Some(messenger.register(Leader(0), All))) {
                    messenger.remove(former);
                }
                if let Disturbance::NewcomerThenNested = change {
                    messenger.with(sender, |me, cx| cx.resolve(me, Ping(payload)));
                    return;
                }
            }
            Disturbance::NewcomerWithin => {
                let former = messenger.with(sender, |me, cx| {
                    let former = leader.replace(Some(cx.register(Leader(0), All)));
                    cx.resolve(me, Ping(payload));
                    former
                });
                former.flatten().inspect(|&former| _ = messenger.remove(former));
                return;
            }
            Disturbance::PriorityWithin => {
                messenger.with(sender, |me, cx| {
                    cx.set_priority(crowd[crowd.len() / 2], payload.value as i32 % 3 - 1);
                    cx.resolve(me, Ping(payload))
                });
                return;
            }
            Disturbance::MemberResolves => {
                messenger.with(one, |me, cx| cx.resolve(me, Ping(payload)));
                return;
            }
            Disturbance::SenderWire => {
                messenger.with(sender, |_, cx| cx.broadcast(Ping(payload)));
                return;
            }
        }
        ping(messenger, payload);
    };
    sending::repeat(size.operations, messenger, send, total)
}

pub fn beside(size: Size, crowd: Bystanders) -> Round {
    let mut messenger = Messenger::new();
    let owner = listening(&mut messenger);
    (0..size.items).for_each(|index| add_bystander(&mut messenger, owner, crowd, index));
    if let Bystanders::OtherParts = crowd {
        messenger.register_in(owner, Counter::<1>::default(), ());
    }
    let [item, bag] = [(); 2].map(|()| messenger.register_in(owner, Prop, ()));
    let call = move |messenger: &mut Messenger, payload: Payload| match crowd {
        Bystanders::PartsAndMove => {
            let holder: ListenerId = if payload.value.is_multiple_of(2) { bag.into() } else { owner.into() };
            messenger.set_owner(item, holder).expect("it owns neither");
            messenger.send_to(owner, Ping(payload));
        }
        Bystanders::EnabledParts => {
            messenger.set_enabled(owner, true);
            messenger[owner].total += u64::from(messenger.is_enabled(item));
        }
        Bystanders::PartsWithTimers => {
            messenger.schedule(Other, Timer::after(FRAME).owner(item).key("wanted"));
            messenger[owner].total += messenger.cancel(Timers::of(owner).key("wanted")) as u64;
        }
        Bystanders::Parts | Bystanders::Tasks => _ = messenger.send_to(owner, Ping(payload)),
        Bystanders::OtherParts => {
            let part = messenger.part::<Counter<1>>(owner).expect("it was registered last");
            messenger[part].total += payload.value;
        }
        Bystanders::Wires => _ = messenger.with(owner, |_, cx| cx.broadcast(Ping(payload))),
        Bystanders::Timers => {
            messenger.schedule(Other, Timer::after(FRAME).key("wanted"));
            messenger[owner].total += messenger.cancel(Timers::all().key("wanted")) as u64;
        }
        Bystanders::OtherTimers => {
            messenger.schedule(Ping(payload), Timer::after(FRAME));
            messenger[owner].total += messenger.cancel(Timers::all().kind::<Ping>()) as u64;
        }
        Bystanders::Clocks | Bystanders::PausedTasks => {
            messenger.advance(FRAME);
            messenger[owner].total = messenger.clock(ClockId::MAIN).now().as_millis() as u64;
        }
        #[cfg(feature = "wiring")]
        Bystanders::Keys => {
            let refusal = messenger.load_wiring(MISSPELT_FILE).expect_err("no object has that key");
            messenger[owner].total += u64::from(refusal.to_string().contains("dragon"));
        }
    };
    sending::repeat(size.operations, messenger, call, total)
}

#[cfg(feature = "wiring")]
const MISSPELT_FILE: &str = "[[wire]]\non = 'general.ping'\nto = 'dragon'\n";

fn add_bystander(messenger: &mut Messenger, owner: Id<Counter>, crowd: Bystanders, index: usize) {
    match crowd {
        Bystanders::Parts | Bystanders::OtherParts | Bystanders::PartsAndMove | Bystanders::EnabledParts => {
            messenger.register_in(owner, Prop, ());
        }
        Bystanders::PartsWithTimers => {
            let part = messenger.register_in(owner, Prop, ());
            messenger.schedule(Other, Timer::after(FAR_OFF).owner(part).key("other"));
        }
        Bystanders::Tasks => _ = messenger.with(owner, |_, cx| cx.spawn(async |task| _ = task.next::<Other>().await)),
        Bystanders::Wires => _ = messenger.connect(Wire::on::<Other>().from(owner).run(|_, _| {})),
        Bystanders::Timers => _ = messenger.schedule(Other, Timer::after(FAR_OFF).key(format!("timer_{index}"))),
        Bystanders::OtherTimers => _ = messenger.schedule(Other, Timer::after(FAR_OFF)),
        Bystanders::Clocks => {
            let object = messenger.group();
            let is_own = index.is_multiple_of(2);
            let clock = if is_own { messenger.own_clock(object) } else { messenger.add_clock(format!("zone_{index}")) };
            messenger.schedule(Other, Timer::after(FAR_OFF).on(clock));
        }
        Bystanders::PausedTasks => {
            let clock = messenger.own_clock(owner);
            messenger.clock_mut(clock).pause();
            messenger.with(owner, |_, cx| cx.spawn(async |task| task.next_frame().await));
        }
        #[cfg(feature = "wiring")]
        Bystanders::Keys => {
            let object = messenger.group();
            messenger.set_key(object, format!("orc_{index}")).expect("each key is new");
        }
    }
}
