//! What all of the game's code passes, and what one chosen pass sets off.

use std::cell::RefCell;
use std::panic;

/// A kind of code that the messenger runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Point {
    Handler,
    Answer,
    Map,
    Filter,
    Action,
    Post,
    Tap,
    Task,
    Predicate,
    Clone,
    Hook,
    Budget,
    Drop,
    Serialize,
    Deserialize,
}

impl Point {
    pub const ALL: [Self; 15] = {
        use Point::*;
        [
            Handler,
            Answer,
            Map,
            Filter,
            Action,
            Post,
            Tap,
            Task,
            Predicate,
            Clone,
            Hook,
            Budget,
            Drop,
            Serialize,
            Deserialize,
        ]
    };

    pub fn is_always_caught(self) -> bool {
        self <= Self::Clone
    }

    /// Whether it runs outside any message's round, so that even its own errand must finish.
    pub fn loses_nothing(self) -> bool {
        matches!(self, Self::Hook | Self::Budget | Self::Serialize | Self::Deserialize)
    }
}

/// A strand of the game that no other depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Errand(pub &'static str, pub u8);

#[derive(Default)]
pub struct Record {
    pub passes: Vec<(Point, Errand)>,
    pub deeds: Vec<(Errand, String)>,
    /// How often each token has been dropped.
    pub drops: Vec<u32>,
    pub unwound: usize,
    pub caught: usize,
    fatal_pass: Option<usize>,
}

/// What the panic carries, so that a real one is never taken for it.
pub struct Bang;

thread_local! {
    static RECORD: RefCell<Record> = RefCell::default();
}

pub fn record(fatal_pass: Option<usize>, play: impl FnOnce()) -> Record {
    RECORD.set(Record { fatal_pass, ..Record::default() });
    play();
    RECORD.take()
}

pub fn update<R>(change: impl FnOnce(&mut Record) -> R) -> R {
    RECORD.with_borrow_mut(change)
}

pub fn pass(point: Point, errand: Errand) {
    let is_fatal = update(|record| {
        record.passes.push((point, errand));
        record.fatal_pass == Some(record.passes.len() - 1)
    });
    if is_fatal {
        // This skips the panic hook, which would print a thousand times.
        panic::resume_unwind(Box::new(Bang));
    }
}

/// A value that counts its drops, and whose own code passes the fuse.
#[derive(Debug)]
pub struct Token {
    pub errand: Errand,
    number: usize,
}

impl Token {
    pub fn new(errand: Errand) -> Self {
        update(|record| record.drops.push(0));
        Self { errand, number: update(|record| record.drops.len() - 1) }
    }

    pub fn another(&self) -> Self {
        Self::new(self.errand)
    }

    /// Notes a deed, which must be unique within the errand, and then passes the fuse.
    pub fn does(&self, point: Point, deed: impl Into<String>) {
        update(|record| record.deeds.push((self.errand, deed.into())));
        pass(point, self.errand);
    }
}

impl Clone for Token {
    fn clone(&self) -> Self {
        pass(Point::Clone, self.errand);
        self.another()
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        update(|record| record.drops[self.number] += 1);
        pass(Point::Drop, self.errand);
    }
}
