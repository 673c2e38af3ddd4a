//! The global remote. A process has only one, so its whole life is one test.

use std::sync::mpsc;
use std::thread;

use messenger::global;

use crate::{logging, numbered};

#[test]
fn global_messages_wait_for_one_claimant_at_a_time() {
    thread::spawn(|| global().enqueue(numbered(1)).unwrap()).join().unwrap();
    let ((mut first, first_log), (mut second, second_log)) = (logging(), logging());
    assert_eq!(first.process().delivered, 0);

    first.claim_global().unwrap();
    first.claim_global().expect("the claimant may claim again");
    second.claim_global().unwrap_err();
    let (wake, woken) = mpsc::channel();
    first.on_wake(move || _ = wake.send(()));
    global().enqueue(numbered(2)).unwrap();
    woken.try_recv().expect("the claimant is woken");
    first.process();
    assert_eq!(first[first_log].numbers(), [1, 2]);

    // What the claimant never took passes to the next, but not what was sent to its own remote.
    global().enqueue(numbered(3)).unwrap();
    first.remote().enqueue(numbered(99)).unwrap();
    drop(first);
    global().enqueue(numbered(4)).unwrap();
    second.claim_global().unwrap();
    second.process();
    assert_eq!(second[second_log].numbers(), [3, 4]);
}
