//! Hostile sizes at the default limits. Each works, or gives its fault, and leaves the messenger usable.
//!
//! Those that take seconds are ignored by default; `.ci/optimised` runs them all, optimised, under a cap on memory.

mod depth;
mod floods;

use std::cell::RefCell;
use std::rc::Rc;

use messenger::prelude::*;

type Faults = Rc<RefCell<Vec<Fault>>>;

fn watched() -> (Messenger, Faults) {
    let (mut messenger, faults) = (Messenger::new(), Faults::default());
    let log = faults.clone();
    messenger.on_fault(move |fault| log.borrow_mut().push(fault.clone()));
    (messenger, faults)
}

#[derive(Message)]
struct Check;

fn assert_usable(messenger: &mut Messenger) {
    let checks = messenger.register(0_u32, ());
    messenger.connect(Wire::on::<Check>().call(checks, |checks, _, _| *checks += 1));
    messenger.run(|cx| cx.broadcast(Check));
    messenger.enqueue(Check);
    messenger.process();
    assert_eq!(messenger[checks], 2);
}
