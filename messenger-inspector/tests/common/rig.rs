//! A game with an inspector. It plays frames on the test's thread while another thread is the client.

use std::time::{Duration, Instant};
use std::{panic, thread};

use messenger::Messenger;
use messenger_inspector::Inspector;
use serde_json::{Value, json};

use super::browser::Browser;
use super::client::{exchange, request};

pub const FRAME: Duration = Duration::from_millis(20);

pub struct Rig {
    pub messenger: Messenger,
    pub inspector: Inspector,
    pub port: u16,
    /// The page's, with the token.
    pub path: String,
    update: Box<dyn FnMut(&mut Messenger)>,
}

impl Rig {
    /// Each frame that is played calls `update`, advances and processes.
    pub fn new(messenger: Messenger, update: impl FnMut(&mut Messenger) + 'static) -> Self {
        let mut inspector = Inspector::start().unwrap();
        inspector.__set_may_expire(false);
        let (port, path) = inspector.url().strip_prefix("http://127.0.0.1:").unwrap().split_once('/').unwrap();
        Self { port: port.parse().unwrap(), path: format!("/{path}"), messenger, inspector, update: Box::new(update) }
    }

    /// Says whether it was played.
    pub fn frame(&mut self) -> bool {
        let is_played = self.inspector.frame(&mut self.messenger);
        if is_played {
            (self.update)(&mut self.messenger);
            self.messenger.advance(FRAME);
            self.messenger.process();
        }
        is_played
    }

    pub fn during<R: Send>(&mut self, client: impl FnOnce() -> R + Send) -> R {
        thread::scope(|scope| {
            let client = scope.spawn(client);
            while !client.is_finished() {
                self.frame();
                thread::sleep(FRAME);
            }
            client.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
        })
    }

    pub fn open_page(&mut self) -> Browser {
        let url = self.inspector.url().to_owned();
        self.during(|| Browser::open(&url))
    }

    pub fn run_until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let began = Instant::now();
        while !is_done(self) {
            assert!(began.elapsed() < Duration::from_secs(60), "it never happened");
            self.frame();
            thread::sleep(FRAME);
        }
    }

    /// As `run_until`, where a silent page counts as closed.
    pub fn fall_silent_until(&mut self, is_done: impl FnMut(&mut Self) -> bool) {
        self.inspector.__set_may_expire(true);
        self.run_until(is_done);
    }

    pub fn command(&self, command: &Value) -> String {
        request("POST", self.port, &format!("{}command", self.path), &command.to_string())
    }

    pub fn try_ask(&mut self, command: Value) -> Result<Value, String> {
        let (port, request) = (self.port, self.command(&command));
        let (status, body) = self.during(|| exchange(port, &request));
        if status == 200 { Ok(serde_json::from_str(&body).unwrap()) } else { Err(body) }
    }

    pub fn ask(&mut self, command: Value) -> Value {
        self.try_ask(command).unwrap()
    }

    pub fn order(&mut self, verb: &str) {
        self.ask(json!({ "do": verb }));
    }

    pub fn look(&mut self, filter: &str, panel: &str) -> Value {
        self.ask(json!({ "do": "look", "filter": filter, "panel": { "name": panel } }))
    }
}
