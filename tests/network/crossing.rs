//! What crosses a bridge, in what form and order, and what stays at home.

use std::rc::Rc;
use std::sync::mpsc;
use std::time::Duration;

use messenger::prelude::*;
use serde::{Deserialize, Serialize};

use crate::game::*;
use crate::peer::Peer;
use crate::server::Server;

fn pair(subject: &str, payload: &str) -> (String, String) {
    (subject.to_owned(), payload.to_owned())
}

#[test]
fn a_plain_client_reads_json_on_stable_names_and_sees_nothing_else() {
    let server = Server::start();
    let mut peer = Peer::subscribed(&server, ">");
    let mut game = Game::connected(arena(&server).export(Combat));
    game.messenger.broadcast(Hit { damage: 3 });
    game.messenger.schedule(Parry, Timer::after(Duration::from_secs(1)));
    game.messenger.advance(Duration::from_secs(1));
    assert_eq!(peer.next(), pair("arena.combat.hit", r#"{"damage":3}"#));
    assert_eq!(peer.next(), pair("arena.combat.melee.parry", "null"));
    game.assert_faults(&[]);
}

#[test]
fn only_broadcasts_of_save_messages_in_exported_categories_leave() {
    #[derive(Message)]
    #[message(category = Combat)]
    struct Local;

    let server = Server::start();
    let mut peer = Peer::subscribed(&server, "arena.>");
    let mut game = Game::connected(arena(&server).export(Combat));
    game.messenger.broadcast(Local);
    game.messenger.broadcast(say("not exported"));
    game.messenger.send_to(game.bridge, Hit { damage: 1 });
    game.messenger.set_enabled(game.bridge, false);
    game.messenger.broadcast(Hit { damage: 2 });
    game.messenger.set_enabled(game.bridge, true);
    game.messenger.broadcast(Hit { damage: 3 });
    assert_eq!(peer.next().1, r#"{"damage":3}"#);
    game.assert_faults(&[]);
}

#[test]
fn a_stopped_broadcast_leaves_and_a_sticky_replay_does_not() {
    #[derive(Message, Serialize, Deserialize)]
    #[message(category = Combat, save, sticky)]
    struct Round(u32);

    let server = Server::start();
    let mut peer = Peer::subscribed(&server, "arena.>");
    let mut messenger = Messenger::new();
    messenger.broadcast(Round(1));
    arena(&server).export(Combat).attach(&mut messenger).unwrap();
    messenger.connect(Wire::on::<Round>().priority(i32::MAX).run(|_, cx| cx.stop()));
    assert!(messenger.broadcast(Round(2)).stopped);
    assert_eq!(peer.next(), pair("arena.combat.round", "2"));
}

#[test]
fn two_messengers_keep_the_order_across_categories() {
    let server = Server::start();
    let mut receiver = Game::connected(arena(&server).import(Combat).import((Melee, Admin)));
    let mut sender = Game::new(arena(&server).export((Combat, Melee)).export(Admin));
    for damage in 0..10_000 {
        sender.messenger.broadcast(Hit { damage });
        sender.messenger.broadcast(Say(damage.to_string()));
        sender.messenger.broadcast(Parry);
    }
    sender.messenger.broadcast(say("end"));
    assert!(receiver.await_message(say("end")) == sender.heard());
    sender.until(|sender| sender.stats().exported == 30_001);
    assert_eq!((receiver.stats().imported, receiver.stats().refused), (30_001, 0));
}

#[test]
fn only_imported_categories_get_in() {
    let server = Server::start();
    let (mut game, peer) = (Game::connected(arena(&server).import((Melee, Admin))), Peer::new(&server));
    peer.publish("arena.combat.hit", r#"{"damage":1}"#);
    peer.publish("arena.network.bridge_disconnected", "{}");
    peer.publish("arena.administration", "null");
    peer.publish("elsewhere.admin.say", r#""hello""#);
    peer.publish("arena.admin.say", r#""end""#);
    assert_eq!(game.await_message(say("end")), [r#"Say("end")"#]);
    game.await_statuses(&["connected"]);
    game.assert_faults(&[]);
}

#[test]
fn an_earlier_name_and_an_unknown_field_are_accepted() {
    let server = Server::start();
    let (mut game, peer) = (Game::connected(arena(&server).import(Combat)), Peer::new(&server));
    peer.publish("arena.old.block", "null");
    peer.publish("arena.combat.hit", r#"{"damage":1,"added_later":[true]}"#);
    assert_eq!(game.await_message(Hit { damage: 1 }), ["Parry", "Hit { damage: 1 }"]);
}

#[test]
fn nothing_is_echoed_or_exported_again_but_answers_are() {
    let server = Server::start();
    let mut peer = Peer::subscribed(&server, "arena.>");
    let both_ways = || arena(&server).export((Combat, Admin)).import((Combat, Admin));
    let (mut left, mut right) = (Game::connected(both_ways()), Game::connected(both_ways()));
    // This wire belongs to the bridge, so its answer has the same sender as the import.
    right.messenger.connect(Wire::on::<Hit>().from(right.bridge).run(|_, cx| cx.broadcast(say("ouch"))));
    left.messenger.broadcast(Hit { damage: 1 });
    right.await_message(say("ouch"));
    left.await_message(say("ouch"));
    left.messenger.broadcast(Parry);

    let all = ["Hit { damage: 1 }", r#"Say("ouch")"#, "Parry"];
    assert_eq!(right.await_message(Parry), all);
    assert_eq!(left.heard(), all);
    let subjects = [(); 3].map(|()| peer.next().0);
    assert_eq!(subjects, ["arena.combat.hit", "arena.admin.say", "arena.combat.melee.parry"]);
}

#[test]
fn a_second_bridge_does_not_relay_what_the_first_imports() {
    let server = Server::start();
    let mut peer = Peer::subscribed(&server, "relay.>");
    let mut game = Game::connected(arena(&server).import(Combat));
    arena(&server).prefix("relay").export(Combat).attach(&mut game.messenger).unwrap();
    peer.publish("arena.combat.hit", r#"{"damage":1}"#);
    game.await_message(Hit { damage: 1 });
    game.messenger.broadcast(Parry);
    assert_eq!(peer.next().0, "relay.combat.melee.parry");
}

#[test]
fn a_message_need_not_be_send_and_its_numbers_are_exact() {
    #[derive(Message, Serialize, Deserialize, Debug)]
    #[message(category = Admin, save)]
    struct Exact {
        numbers: (u128, i64, f64, f32, Option<f32>),
        text: String,
        #[serde(skip)]
        _local: Rc<()>,
    }
    let exact = || Exact {
        numbers: (u128::MAX, i64::MIN, 0.1 + 0.2, f32::MIN_POSITIVE, None),
        text: format!("null \"\\\r\n🗡{}", "[".repeat(200)),
        _local: Rc::default(),
    };

    let server = Server::start();
    let mut receiver = Game::connected(arena(&server).import(Admin));
    let _sender = Game::sending(arena(&server).export(Admin), exact());
    assert_eq!(receiver.await_message(exact()).len(), 1);
}

#[test]
fn an_import_wakes_an_idle_loop() {
    let server = Server::start();
    let (mut game, (wake, woken)) = (Game::connected(arena(&server).import(Admin)), mpsc::channel());
    game.messenger.on_wake(move || _ = wake.send(()));
    assert_eq!(game.messenger.next_due(), None);
    let peer = Peer::new(&server);
    peer.publish("arena.admin.say", r#""up""#);
    // A wake for the connection may come first.
    loop {
        woken.recv_timeout(PATIENCE).expect("a wake was lost");
        if game.messenger.next_due().is_some() {
            break;
        }
    }
    game.messenger.process();
    assert_eq!(game.heard(), [r#"Say("up")"#]);
}

#[test]
fn a_bridge_and_its_news_are_transient() {
    let server = Server::start();
    let mut game = Game::connected(arena(&server).export(Combat));
    game.messenger.schedule(Parry, Timer::after(std::time::Duration::from_secs(1)).owner(game.bridge));
    let news = game.messenger.probe::<messenger::BridgeDisconnected>();
    drop(server);
    // The news is queued behind this, which alone fits the budget.
    game.messenger.enqueue(say("first"));
    let began = std::time::Instant::now();
    while game.messenger.process_within(Budget::messages(1)).remaining == 0 {
        assert!(began.elapsed().as_secs() < 30, "the loss was never noticed");
        std::thread::sleep(std::time::Duration::from_millis(5));
        game.messenger.enqueue(say("first"));
    }
    // Two messages of these tests share a name, so `save` cannot be called here.
    let main = r#"{"name":"main","now_ns":0,"remainder":0,"speed_billionths":1000000000,"paused":false}"#;
    let state = format!(r#"{{"messenger":{{"clocks":[{main}],"timers":[],"queue":[],"sticky":[]}}}}"#);
    let empty = serde_json::from_str(&format!(r#"{{"format_version":1,"state":{state}}}"#)).unwrap();
    game.messenger.restore(&empty).unwrap();
    assert_eq!(game.messenger.timers(Timers::of(game.bridge)).count(), 1);
    game.messenger.process();
    assert_eq!(news.len(), 1);
}
