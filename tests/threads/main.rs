//! Sending from other threads: remotes, the global remote, and waking an idle loop.

mod backlog;
mod global;
mod order;
mod waking;

use messenger::prelude::*;

#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
struct Numbered {
    thread: usize,
    number: u32,
}

/// From the test's own thread.
const fn numbered(number: u32) -> Numbered {
    Numbered { thread: 0, number }
}

#[derive(Default)]
struct Log(Vec<Numbered>);

#[handler]
impl OnNumbered for Log {
    fn _on_numbered(&mut self, message: &Numbered, _: &mut Context) {
        self.0.push(*message);
    }
}

impl Log {
    fn numbers(&self) -> Vec<u32> {
        self.0.iter().map(|message| message.number).collect()
    }
}

fn logging() -> (Messenger, Id<Log>) {
    let mut messenger = Messenger::new();
    let log = messenger.register(Log::default(), General);
    (messenger, log)
}
