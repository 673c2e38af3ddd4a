//! Tries each way into its host's messenger. A function panics, which aborts, unless every call in it is refused.

use std::panic::{AssertUnwindSafe, catch_unwind};

use messenger::prelude::*;
use shared::{Hit, Orc};

#[track_caller]
fn refused<R>(call: impl FnOnce() -> R) {
    let panic = catch_unwind(AssertUnwindSafe(call)).err().expect("the call is refused");
    assert!(panic.downcast_ref::<&str>().is_some_and(|text| text.contains("`dlopen`")));
}

#[unsafe(no_mangle)]
pub extern "C" fn try_id(orc: &mut ListenerId) {
    refused(|| orc.typed::<Orc>());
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
