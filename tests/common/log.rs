//! A log of what happened. Each test has a thread of its own, and so a log of its own.

use std::cell::RefCell;
use std::rc::Rc;

use messenger::prelude::*;

thread_local! {
    static LOG: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

pub fn note(line: impl Into<String>) {
    LOG.with_borrow_mut(|log| log.push(line.into()));
}

pub fn take_log() -> Vec<String> {
    LOG.take()
}

/// Checks what was noted since the log was last read.
#[track_caller]
pub fn assert_log<const N: usize>(expected: [&str; N]) {
    assert_eq!(take_log(), expected);
}

/// Notes its own drop.
#[derive(Debug)]
pub struct Tracked(pub &'static str);

impl Drop for Tracked {
    fn drop(&mut self) {
        note(format!("{} dropped", self.0));
    }
}

pub fn note_unheard(messenger: &mut Messenger) {
    messenger.on_unheard(|message| note(format!("unheard {}", message.name())));
}

pub fn collect_faults(messenger: &mut Messenger) -> Rc<RefCell<Vec<Fault>>> {
    let faults = Rc::new(RefCell::new(Vec::new()));
    let sink = Rc::clone(&faults);
    messenger.on_fault(move |fault| sink.borrow_mut().push(fault.clone()));
    faults
}

/// The names and the number dropped in the one fault so far, which must be a runaway.
#[track_caller]
pub fn only_runaway(faults: &RefCell<Vec<Fault>>) -> (Vec<&'static str>, usize) {
    match faults.take().as_slice() {
        [Fault::Runaway { messages, dropped, .. }] => (messages.clone(), *dropped),
        other => panic!("expected one runaway, not {other:?}"),
    }
}
