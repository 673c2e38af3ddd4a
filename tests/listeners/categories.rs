//! What a listener hears.

use crate::common::*;

fn broadcast_one_of_each(messenger: &mut Messenger) {
    messenger.broadcast(Ping(1));
    messenger.broadcast(Roar);
    messenger.broadcast(Stab);
    messenger.broadcast(Moved(1));
}

fn heard_with(categories: impl messenger::Categories) -> Vec<String> {
    let mut messenger = Messenger::new();
    messenger.register(Probe::new("a"), categories);
    broadcast_one_of_each(&mut messenger);
    take_log()
}

#[test]
fn a_listener_hears_its_categories_and_those_below() {
    assert_eq!(heard_with(Table), ["a: Ping(1)"]);
    assert_eq!(heard_with(Melee), ["a: Stab"]);
    assert_eq!(heard_with(Combat), ["a: Roar", "a: Stab"]);
    assert_eq!(heard_with(General), ["a: Moved(1)"]);
    assert_eq!(heard_with((Table, Melee)), ["a: Ping(1)", "a: Stab"]);
    assert_eq!(heard_with(All), ["a: Ping(1)", "a: Roar", "a: Stab", "a: Moved(1)"]);
    assert_eq!(heard_with(()), [""; 0]);
}

#[test]
fn overlapping_categories_deliver_once() {
    assert_eq!(heard_with((Combat, Melee, Combat)), ["a: Roar", "a: Stab"]);
}

#[test]
fn listen_and_unlisten_say_whether_anything_changed() {
    let mut messenger = Messenger::new();
    let a = messenger.register(Probe::new("a"), ());
    assert!(messenger.listen(a, Combat));
    assert!(!messenger.listen(a, Melee));
    assert!(!messenger.listen(a, ()));
    assert!(!messenger.unlisten(a, Table));
    broadcast_one_of_each(&mut messenger);
    assert_log(["a: Roar", "a: Stab"]);

    assert!(messenger.unlisten(a, All));
    assert!(!messenger.unlisten(a, All));
    broadcast_one_of_each(&mut messenger);
    assert_log([]);
}

#[test]
fn unlistening_a_child_carves_it_out_until_its_parent_is_listened_to_again() {
    let mut messenger = Messenger::new();
    let a = messenger.register(Probe::new("a"), Combat);
    assert!(messenger.unlisten(a, Melee));
    broadcast_one_of_each(&mut messenger);
    assert_log(["a: Roar"]);

    assert!(messenger.listen(a, Combat));
    broadcast_one_of_each(&mut messenger);
    assert_log(["a: Roar", "a: Stab"]);
}

#[test]
fn a_listener_keeps_its_place_when_it_listens_again() {
    let (mut messenger, [_, b, _]) = with_probes(["a", "b", "c"]);
    messenger.unlisten(b, Table);
    messenger.broadcast(Ping(1));
    messenger.listen(b, Table);
    messenger.broadcast(Ping(2));
    assert_log(["a: Ping(1)", "c: Ping(1)", "a: Ping(2)", "b: Ping(2)", "c: Ping(2)"]);
}

#[test]
fn subscribing_chooses_one_message() {
    let mut messenger = Messenger::new();
    let a = messenger.register(Probe::new("a"), ());
    probes(&mut messenger, ["b"]);
    assert!(messenger.subscribe::<Ping, _>(a));
    assert!(!messenger.subscribe::<Ping, _>(a));
    messenger.broadcast(Ping(1));
    messenger.broadcast(Pong(1));
    assert_log(["a: Ping(1)", "b: Ping(1)", "b: Pong(1)"]);
}

#[test]
fn unsubscribing_carves_one_message_out_of_a_category() {
    let (mut messenger, [a]) = with_probes(["a"]);
    assert!(!messenger.subscribe::<Ping, _>(a));
    assert!(messenger.unsubscribe::<Ping>(a));
    assert!(!messenger.unsubscribe::<Ping>(a));
    assert!(!messenger.unsubscribe::<Parcel>(a));
    messenger.broadcast(Ping(1));
    messenger.broadcast(Pong(1));
    assert_log(["a: Pong(1)"]);
}

#[test]
fn a_manual_handler_is_attached_by_subscribing() {
    struct Counter<T>(T, u32);

    #[handler(manual)]
    impl<T: 'static> OnPing for Counter<T> {
        fn _on_ping(&mut self, ping: &Ping, _: &mut Context) {
            self.1 += ping.0;
        }
    }

    let mut messenger = Messenger::new();
    let counter = messenger.register(Counter('x', 0), ());
    messenger.broadcast(Ping(1));
    assert!(messenger.subscribe::<Ping, _>(counter));
    messenger.broadcast(Ping(10));
    messenger.send_to(counter, Ping(100));
    assert!(messenger.unlisten(counter, Table));
    messenger.broadcast(Ping(1000));
    assert_eq!(messenger[counter].1, 110);
}

#[test]
fn a_newcomer_does_not_inherit_the_manual_handler_of_one_that_has_gone() {
    #[derive(Message)]
    struct Knock;
    struct Door;
    #[handler(manual)]
    impl OnKnock for Door {
        fn _on_knock(&mut self, _: &Knock, _: &mut Context) {}
    }

    let mut messenger = Messenger::new();
    let first = messenger.register(Door, ());
    messenger.subscribe::<Knock, _>(first);
    assert_eq!(messenger.send_to(first, Knock).heard, 1);
    messenger.remove(first);
    let second = messenger.register(Door, ());
    assert_eq!([messenger.send_to(second, Knock).heard, messenger.broadcast(Knock).heard], [0, 0]);
}
