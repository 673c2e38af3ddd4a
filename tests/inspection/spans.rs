//! Where did the frame go?

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use messenger::prelude::*;
use tracing::subscriber::NoSubscriber;
use tracing::{Dispatch, Level};
use tracing_subscriber::filter::{LevelFilter, dynamic_filter_fn, filter_fn};
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::{Layer, Registry, fmt};

use crate::game::*;

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl io::Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// What the usual subscriber prints during `work`: each span as it opens, after those around it.
fn traced(level: Level, work: impl FnOnce()) -> Vec<String> {
    printed(level, filter_fn(|_| true), work)
}

fn printed(level: Level, filter: impl Layer<Registry> + Send + Sync, work: impl FnOnce()) -> Vec<String> {
    // With one subscriber in the process, `tracing` lets whichever thread reaches a span first decide for all of them.
    static SECOND_SUBSCRIBER: OnceLock<Dispatch> = OnceLock::new();
    SECOND_SUBSCRIBER.get_or_init(|| Dispatch::new(NoSubscriber::new()));
    let log = Log::default();
    let writer = log.clone();
    let printer = fmt::layer().with_span_events(FmtSpan::NEW).without_time().with_level(false);
    let subscriber = tracing_subscriber::registry().with(filter).with(printer.with_writer(move || writer.clone()));
    tracing::subscriber::with_default(subscriber.with(LevelFilter::from_level(level)), work);
    let text = String::from_utf8(log.0.lock().unwrap().clone()).unwrap();
    text.lines().map(|line| line.trim_end_matches(": messenger: new").replace("inspection::game::", "")).collect()
}

#[test]
fn each_delivery_and_each_handler_call_is_a_span() {
    let mut messenger = Messenger::new();
    messenger.register(Orc, All);
    messenger.register(Sound, All);
    // Before any subscriber, so that the route has settled on the plain path.
    messenger.broadcast(Hit(2));
    let expected = [
        "deliver{combat.melee.hit}",
        r#"deliver{combat.melee.hit}:handle{combat.melee.hit listener="Orc"}"#,
        r#"deliver{combat.melee.hit}:handle{combat.melee.hit listener="Sound"}"#,
        "deliver{combat.died}",
        r#"deliver{combat.died}:handle{combat.died listener="Sound"}"#,
    ];
    assert_eq!(traced(Level::INFO, || _ = messenger.broadcast(Hit(10))), expected);
}

#[test]
fn direct_queued_timed_and_sticky_messages_have_spans() {
    let mut messenger = Messenger::new();
    let sound = messenger.register(Sound, All);
    let lines = traced(Level::INFO, || {
        messenger.send_to(sound, Died);
        messenger.enqueue(Died);
        messenger.process();
        messenger.schedule(Died, Timer::after(SECOND));
        messenger.advance(SECOND);
        messenger.broadcast(Weather("rain"));
    });
    assert_eq!(lines.len(), 8, "{lines:#?}");
    assert_eq!(lines.iter().filter(|line| line.ends_with(r#"listener="Sound"}"#)).count(), 4);
}

#[test]
fn a_wires_target_has_a_span_inside_the_wires() {
    let mut messenger = Messenger::new();
    let orc = messenger.register(Orc, ());
    messenger.connect(Wire::on::<Ping>().map(|_| Hit(2)).to(orc));
    let lines = traced(Level::INFO, || _ = messenger.broadcast(Ping));
    let [_, wire, target] = &lines[..] else { panic!("{lines:#?}") };
    assert_eq!(*target, format!(r#"{wire}:handle{{general.ping listener="Orc"}}"#));
}

#[test]
fn each_step_of_a_task_is_a_span() {
    let mut messenger = Messenger::new();
    let orc = messenger.register(Orc, ());
    let lines = traced(Level::INFO, || {
        messenger.with(orc, |_, cx| cx.spawn(async |task| task.sleep(SECOND).await));
        messenger.advance(SECOND);
    });
    assert_eq!(lines, [r#"task{listener="Orc"}"#; 2]);
}

#[test]
fn a_handlers_own_events_fall_inside_its_span_and_a_panic_closes_it() {
    let mut messenger = Messenger::new();
    let script = |_: &mut Context| {
        tracing::warn!(target: "game", "inside");
        panic!("on purpose");
    };
    messenger.register(Script::new(script), All);
    let lines = traced(Level::INFO, || {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| messenger.broadcast(Ping))).unwrap_err();
        tracing::warn!(target: "game", "outside");
    });
    let inside = r#"deliver{general.ping}:handle{general.ping listener="Script"}: game: inside"#;
    assert_eq!(lines[2..], [inside, "game: outside"]);
}

#[test]
fn a_filter_on_a_spans_name_gets_that_span() {
    let expected = [
        ("deliver", "deliver{combat.died}"),
        ("handle", r#"handle{combat.died listener="Sound"}"#),
        ("task", r#"task{listener="Sound"}"#),
    ];
    for (name, span) in expected {
        let mut messenger = Messenger::new();
        let sound = messenger.register(Sound, All);
        messenger.broadcast(Died);
        let lines = printed(Level::INFO, filter_fn(move |it| it.is_span() && it.name() == name), || {
            messenger.broadcast(Died);
            messenger.with(sound, |_, cx| cx.spawn(async |_| {}));
        });
        assert_eq!(lines, [span]);
    }
}

#[test]
fn spans_that_one_subscriber_has_refused_reach_the_next() {
    let mut messenger = Messenger::new();
    messenger.register(Sound, All);
    assert_eq!(
        printed(Level::INFO, filter_fn(|it| it.target() != "messenger"), || _ = messenger.broadcast(Died)),
        [""; 0]
    );
    assert_eq!(traced(Level::INFO, || _ = messenger.broadcast(Died)).len(), 2);
}

/// A layer's filter keeps its answer for the span. If none follows, it hides the program's next event instead.
#[test]
fn a_filter_is_asked_only_about_spans_that_are_then_made() {
    let (mut messenger, questions) = (Messenger::new(), Arc::new(AtomicUsize::new(0)));
    let asked = Arc::clone(&questions);
    let filter = dynamic_filter_fn(move |_, _| {
        asked.fetch_add(1, Relaxed);
        true
    });
    let lines = printed(Level::INFO, filter, || {
        for _ in 0..2 {
            messenger.broadcast(Died);
            messenger.broadcast(Weather("rain"));
            messenger.register(Sound, All);
        }
    });
    assert!(lines.len() > 4 && lines.len() == questions.load(Relaxed), "{questions:?} questions for {lines:#?}");
}

#[test]
fn a_subscriber_that_wants_only_warnings_gets_no_spans() {
    let mut messenger = Messenger::new();
    messenger.register(Orc, All);
    assert_eq!(traced(Level::WARN, || assert_eq!(messenger.broadcast(Hit(2)).heard, 1)), [""; 0]);
}
