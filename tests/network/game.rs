//! The tests' messages, and a messenger that notes all that it hears.

use std::cell::RefCell;
use std::rc::Rc;
use std::thread;
use std::time::{Duration, Instant};

use messenger::prelude::*;
use messenger::{AttachedBridge, Bridge, BridgeConnected, BridgeDisconnected, BridgeStats};
use serde::{Deserialize, Serialize};

pub use crate::server::PATIENCE;
use crate::server::Server;

#[derive(Category)]
pub struct Combat;

#[derive(Category)]
#[category(parent = Combat)]
pub struct Melee;

#[derive(Category)]
pub struct Admin;

#[derive(Message, Serialize, Deserialize, Debug)]
#[message(category = Combat, save)]
pub struct Hit {
    pub damage: u32,
}

#[derive(Message, Serialize, Deserialize, Debug)]
#[message(category = Melee, save, alias = "old.block")]
pub struct Parry;

#[derive(Message, Serialize, Deserialize, Debug)]
#[message(category = Admin, save)]
pub struct Say(pub String);

pub fn say(text: &str) -> Say {
    Say(text.to_owned())
}

pub fn arena(server: &Server) -> Bridge {
    Bridge::new(server.url()).prefix("arena")
}

pub struct Game {
    pub messenger: Messenger,
    pub bridge: Id<AttachedBridge>,
    notes: Rc<RefCell<Notes>>,
}

#[derive(Default)]
struct Notes {
    heard: Vec<String>,
    statuses: Vec<&'static str>,
    faults: Vec<String>,
}

impl Game {
    /// It has no fault hook.
    pub fn unguarded(bridge: Bridge) -> Self {
        let (mut messenger, notes) = (Messenger::new(), Rc::<RefCell<Notes>>::default());
        let bridge = bridge.attach(&mut messenger).unwrap();
        let noted = notes.clone();
        messenger.tap(All, move |message, _| {
            let mut notes = noted.borrow_mut();
            match (message.downcast_ref::<BridgeConnected>(), message.downcast_ref::<BridgeDisconnected>()) {
                (Some(up), _) => notes.statuses.push(if up.reconnected { "reconnected" } else { "connected" }),
                (_, Some(_)) => notes.statuses.push("disconnected"),
                _ => notes.heard.push(format!("{message:?}")),
            }
        });
        Self { messenger, bridge, notes }
    }

    pub fn new(bridge: Bridge) -> Self {
        let mut game = Self::unguarded(bridge);
        let (notes, id) = (game.notes.clone(), game.bridge);
        game.messenger.on_fault(move |fault| {
            assert!(matches!(fault, Fault::Network { bridge, .. } if *bridge == id), "{fault}");
            notes.borrow_mut().faults.push(fault.to_string());
        });
        game
    }

    #[track_caller]
    pub fn connected(bridge: Bridge) -> Self {
        let mut game = Self::new(bridge);
        game.await_statuses(&["connected"]);
        game
    }

    /// A game that has broadcast one message. Dropping it leaves its bridge only five seconds to send that.
    #[must_use]
    pub fn sending(bridge: Bridge, message: impl Message) -> Self {
        let mut game = Self::new(bridge);
        game.messenger.broadcast(message);
        game
    }

    /// Processes until `is_done` holds.
    #[track_caller]
    pub fn until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !is_done(self) {
            assert!(began.elapsed() < PATIENCE, "gave up, with {:?} and faults {:?}", self.stats(), self.faults());
            thread::sleep(Duration::from_millis(1));
            self.messenger.process();
        }
    }

    #[track_caller]
    pub fn await_statuses(&mut self, statuses: &[&str]) {
        self.until(|game| game.notes.borrow().statuses.len() >= statuses.len());
        assert_eq!(self.notes.borrow().statuses, statuses);
    }

    /// Processes until `last` is the latest message, and gives all that has been heard.
    #[track_caller]
    pub fn await_message(&mut self, last: impl std::fmt::Debug) -> Vec<String> {
        let last = format!("{last:?}");
        self.until(|game| game.notes.borrow().heard.last() == Some(&last));
        self.heard()
    }

    #[track_caller]
    pub fn await_fault(&mut self, words: &str) {
        self.until(|game| game.notes.borrow().faults.iter().any(|fault| fault.contains(words)));
    }

    pub fn heard(&self) -> Vec<String> {
        self.notes.borrow().heard.clone()
    }

    pub fn statuses(&self) -> Vec<&'static str> {
        self.notes.borrow().statuses.clone()
    }

    pub fn faults(&self) -> Vec<String> {
        self.notes.borrow().faults.clone()
    }

    /// Checks that there has been one fault for each of `expected`, and that it holds those words.
    #[track_caller]
    pub fn assert_faults(&self, expected: &[&str]) {
        let faults = self.faults();
        let all_match = faults.iter().zip(expected).all(|(fault, words)| fault.contains(words));
        assert!(faults.len() == expected.len() && all_match, "expected {expected:#?}, got {faults:#?}");
    }

    pub fn stats(&self) -> BridgeStats {
        self.messenger.get(self.bridge).map(AttachedBridge::stats).unwrap_or_default()
    }
}

#[track_caller]
pub fn assert_carries(bridge: &Bridge) {
    let mut receiver = Game::connected(bridge.clone().import(Combat));
    let mut sender = Game::connected(bridge.clone().export(Combat));
    sender.messenger.broadcast(Parry);
    sender.messenger[sender.bridge].close(PATIENCE).unwrap();
    receiver.await_message(Parry);
    sender.messenger.process();
    sender.assert_faults(&[]);
    receiver.assert_faults(&[]);
}
