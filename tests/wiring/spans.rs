//! What a profiler shows of a file's wire.

#![cfg(feature = "tracing")]

use tracing::span::{Attributes, Id};
use tracing::subscriber::{NoSubscriber, with_default};
use tracing::{Dispatch, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use crate::cast::{Tick, assert_log, note, wire, wired};

struct Lines;

impl<S: Subscriber> Layer<S> for Lines {
    fn on_new_span(&self, span: &Attributes<'_>, _: &Id, _: Context<'_, S>) {
        assert_eq!((span.metadata().file(), span.metadata().line()), (None, None));
        span.record(&mut |field: &tracing::field::Field, value: &dyn std::fmt::Debug| {
            if field.name() == "line" {
                note(format!("{} on line {value:?}", span.metadata().name()));
            }
        });
    }
}

#[test]
fn its_span_has_the_files_line() {
    // With one subscriber in the process, `tracing` lets whichever thread reaches a span first decide for all of them.
    let _second = Dispatch::new(NoSubscriber::new());
    let mut messenger = wired(&wire("on = 'general.tick'; to = 'hero'").repeat(2)).messenger;
    with_default(tracing_subscriber::registry().with(Lines), || messenger.broadcast(Tick));
    assert_log(["handle on line 1", "hero: Tick", "handle on line 4", "hero: Tick"]);
}
