//! How do I test my listener?

use std::cell::Cell;
use std::rc::Rc;

use messenger::prelude::*;

use crate::game::*;

#[test]
fn it_collects_however_the_message_is_sent() {
    let mut messenger = Messenger::new();
    let orc = messenger.register(Orc, ());
    messenger.register(Shield, All);
    messenger.broadcast(Hit(0));
    let hits = messenger.probe::<Hit>();
    assert!(messenger.broadcast(Hit(1)).stopped);
    messenger.send_to(orc, Hit(2));
    messenger.run(|cx| cx.broadcast(Hit(3)));
    messenger.enqueue(Hit(4));
    messenger.schedule(Hit(5), Timer::after(SECOND).to(orc));
    messenger.broadcast(Died);
    assert_eq!(hits.len(), 3);
    messenger.process();
    messenger.advance(SECOND);
    assert_eq!(hits.to_vec(), [1, 2, 3, 4, 5].map(Hit));
}

#[test]
fn it_does_not_count_as_heard() {
    let mut messenger = Messenger::new();
    let unheard = Rc::new(Cell::new(0));
    let count = Rc::clone(&unheard);
    messenger.on_unheard(move |_| count.set(count.get() + 1));
    let deaths = messenger.probe::<Died>();
    assert_eq!(messenger.broadcast(Died).heard, 0);
    assert_eq!((unheard.get(), deaths.len()), (1, 1));
    assert_eq!(messenger.explain::<Died>().hearers, []);
}

#[test]
fn take_empties_one_probe_and_leaves_the_others() {
    let mut messenger = Messenger::new();
    let (one, other) = (messenger.probe::<Hit>(), messenger.probe::<Hit>());
    messenger.broadcast(Hit(1));
    assert_eq!(one.take(), [Hit(1)]);
    assert!(one.is_empty());
    messenger.clear();
    messenger.broadcast(Hit(2));
    drop(messenger);
    assert_eq!((one.take(), other.take()), (vec![Hit(2)], vec![Hit(1), Hit(2)]));
}

#[test]
fn a_replay_is_not_collected_again() {
    let mut messenger = Messenger::new();
    let weather = messenger.probe::<Weather>();
    messenger.broadcast(Weather("rain"));
    messenger.register(Sound, All);
    messenger.process();
    assert_eq!(weather.take(), [Weather("rain")]);
}

#[test]
fn a_mutable_message_is_collected_as_it_was_sent() {
    #[derive(Message, Clone, Debug, PartialEq)]
    #[message(mutable)]
    struct Price(u32);
    struct Tax;

    #[handler]
    impl OnPrice for Tax {
        fn _on_price(&mut self, price: &mut Price, _: &mut Context) {
            price.0 += 1;
        }
    }

    let mut messenger = Messenger::new();
    messenger.register(Tax, All);
    let prices = messenger.probe::<Price>();
    assert_eq!(messenger.ask(Price(1)), Price(2));
    assert_eq!(prices.take(), [Price(1)]);
}

#[test]
fn a_dropped_probe_lets_go_of_its_clones_and_makes_no_more() {
    #[derive(Message, Clone)]
    struct Counted(#[expect(dead_code, reason = "held to be counted")] Rc<()>);

    let (mut messenger, token) = (Messenger::new(), Rc::new(()));
    let (probe, survivor) = (messenger.probe::<Counted>(), messenger.probe::<Died>());
    messenger.broadcast(Counted(Rc::clone(&token)));
    assert_eq!(Rc::strong_count(&token), 2);
    drop(probe);
    messenger.broadcast(Counted(Rc::clone(&token)));
    messenger.broadcast(Died);
    assert_eq!((Rc::strong_count(&token), survivor.len()), (1, 1));
}
