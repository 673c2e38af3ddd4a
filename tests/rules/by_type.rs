//! The order of a `by_type` message.

use crate::common::*;

#[derive(Message)]
#[message(by_type)]
struct Tick;

macro_rules! animals {
    ($($home:ident::$animal:ident),*) => {$(
        mod $home {
            pub struct $animal(pub u32);
        }
        use $home::$animal;

        #[handler]
        impl OnTick for $animal {
            fn _on_tick(&mut self, _: &Tick, _: &mut Context) {
                note(format!("{} {}", stringify!($animal), self.0));
            }
        }
    )*};
}

// The modules sort the other way, so that moving a type to another module is seen not to change the order.
animals!(wood::Ant, hive::Bee, barn::Cow);

#[test]
fn listeners_hear_type_by_type_in_the_order_of_their_names_and_then_oldest_first() {
    let mut messenger = Messenger::new();
    let farm = messenger.group();
    for number in 1..=2 {
        messenger.register_in(farm, Cow(number), All);
        messenger.register_in(farm, Ant(number), All);
    }
    messenger.broadcast(Tick);
    assert_log(["Ant 1", "Ant 2", "Cow 1", "Cow 2"]);
    messenger.register_in(farm, Bee(1), All);
    messenger.register_in(farm, Ant(3), All);
    messenger.broadcast(Tick);
    assert_log(["Ant 1", "Ant 2", "Ant 3", "Bee 1", "Cow 1", "Cow 2"]);
    messenger.send_to(farm, Tick);
    assert_log(["Ant 1", "Ant 2", "Ant 3", "Bee 1", "Cow 1", "Cow 2"]);
}

#[test]
fn priorities_come_first_and_wires_follow_the_listeners_of_their_priority() {
    let mut messenger = Messenger::new();
    messenger.connect(Wire::on::<Tick>().run(|_, _| note("wire")));
    let (cow, ant) = (messenger.register(Cow(1), All), messenger.register(Ant(1), All));
    messenger.register(Cow(2), All);
    messenger.register(Ant(2), All);
    messenger.set_priority(cow, 1);
    messenger.set_priority(ant, -1);
    messenger.broadcast(Tick);
    assert_log(["Cow 1", "Ant 2", "Cow 2", "wire", "Ant 1"]);
}

#[test]
fn a_type_that_arrives_during_the_message_disturbs_nobody() {
    let mut messenger = Messenger::new();
    messenger.register(Cow(1), All);
    let bee = messenger.register(Bee(1), All);
    messenger.set_priority(bee, 1);
    messenger.connect(Wire::on::<Tick>().priority(1).once().run(|_, cx| {
        cx.register(Ant(1), All);
        cx.resolve(&mut (), Tick);
        note("returned");
    }));
    messenger.connect(Wire::on::<Tick>().run(|_, _| note("wire")));
    messenger.broadcast(Tick);
    assert_log(["Bee 1", "Bee 1", "Ant 1", "Cow 1", "wire", "returned", "Cow 1", "wire"]);
    messenger.broadcast(Tick);
    assert_log(["Bee 1", "Ant 1", "Cow 1", "wire"]);
}

#[test]
fn a_crowd_keeps_the_order_as_it_changes() {
    let (mut messenger, mut dice, mut crowd) = (Messenger::new(), Dice(1), Vec::<(String, ListenerId)>::new());
    for number in 1_000..3_000 {
        crowd.push(match dice.below(if number < 2_000 { 2 } else { 3 }) {
            0 => (format!("Cow {number}"), messenger.register(Cow(number), All).into()),
            1 => (format!("Bee {number}"), messenger.register(Bee(number), All).into()),
            _ => (format!("Ant {number}"), messenger.register(Ant(number), All).into()),
        });
        if dice.below(4) == 0 {
            messenger.remove(crowd.swap_remove(dice.below(crowd.len() as u64) as usize).1);
        }
        if number % 100 == 99 {
            crowd.sort();
            messenger.broadcast(Tick);
            assert!(take_log().iter().eq(crowd.iter().map(|(line, _)| line)));
        }
    }
}
