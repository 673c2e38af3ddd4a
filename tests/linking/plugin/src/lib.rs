//! Tries each way into its host's messenger. A function panics, which aborts, unless every call in it is refused.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use messenger::Checkpoint;
use messenger::prelude::*;
use shared::{Hit, Orc};

#[track_caller]
fn refused<R>(call: impl FnOnce() -> R) {
    let panic = catch_unwind(AssertUnwindSafe(call)).err().expect("the call is refused");
    assert!(panic.downcast_ref::<&str>().is_some_and(|text| text.contains("`dlopen`")));
}

/// The first messenger of each copy is not taken for a fork of the other's.
#[unsafe(no_mangle)]
pub extern "C" fn try_checkpoint(checkpoint: &mut Checkpoint) {
    assert!(Messenger::new().rewind(checkpoint).is_err());
}

#[unsafe(no_mangle)]
pub extern "C" fn use_selection(hits: &mut Timers) {
    #[derive(Message)]
    struct Own;

    let mut messenger = Messenger::new();
    messenger.schedule(Own, Timer::after(Duration::MAX));
    let hit = messenger.schedule(Hit, Timer::after(Duration::MAX));
    assert_eq!(messenger.timers(hits.clone()).map(|timer| timer.id).collect::<Vec<_>>(), [hit]);
}

#[unsafe(no_mangle)]
pub extern "C" fn try_id(orc: &mut ListenerId) {
    refused(|| orc.typed::<Orc>());

    // Its own first listener has the place and the type number that the host's has.
    let mut messenger = Messenger::new();
    let own = messenger.group();
    refused(|| orc.typed::<Orc>());
    refused(|| orc.typed::<Group>());
    assert_eq!(ListenerId::from(own).typed::<Group>(), Some(own));
    assert!(own != *orc && !messenger.contains(*orc) && !messenger.remove(*orc) && messenger.contains(own));
    *orc = own.into();
}

#[unsafe(no_mangle)]
pub extern "C" fn play_alone(heard: &mut u32) {
    let mut messenger = Messenger::new();
    let orc = messenger.register(Orc(0), General);
    messenger.broadcast(Hit);
    *heard = messenger[orc].0;
}

#[unsafe(no_mangle)]
pub extern "C" fn try_messenger((messenger, orc): &mut (&mut Messenger, Id<Orc>)) {
    refused(|| messenger.register(Orc(0), ()));
    refused(|| messenger.subscribe::<Hit, _>(*orc));
    refused(|| messenger.unlisten(*orc, General));
    refused(|| messenger.broadcast(Hit));
    refused(|| messenger.enqueue(Hit));
    refused(|| messenger.ids::<Orc>());
    refused(|| messenger.process());
}

#[unsafe(no_mangle)]
pub extern "C" fn try_context(cx: &mut Context) {
    refused(|| cx.broadcast(Hit));
    refused(|| cx.register(Orc(0), General));
    refused(|| cx.first::<Orc>().is_some());
}

#[unsafe(no_mangle)]
pub extern "C" fn try_remote(remote: &mut Remote) {
    refused(|| remote.enqueue(Hit));
}

#[unsafe(no_mangle)]
pub extern "C" fn try_task(task: &mut Task) {
    refused(|| task.next::<Hit>());
}

#[unsafe(no_mangle)]
pub extern "C" fn try_wire(wire: &mut Option<Wire>) {
    refused(|| Messenger::new().connect(wire.take().unwrap()));
}
