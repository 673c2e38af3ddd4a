//! Tracers, beside the history and the fault hook.

use std::cell::Cell;
use std::rc::Rc;

use messenger::prelude::*;

#[derive(Message, Debug)]
struct Knock(u32);

#[derive(Message)]
struct Answer;

struct Porter;

#[handler]
impl OnKnock for Porter {
    fn _on_knock(&mut self, knock: &Knock, cx: &mut Context) -> Result<(), String> {
        cx.resolve(self, Answer);
        cx.enqueue(Answer);
        if knock.0 == 13 { Err("unlucky".to_owned()) } else { Ok(()) }
    }
}

#[handler]
impl OnAnswer for Porter {
    fn _on_answer(&mut self, _: &Answer, _: &mut Context) {}
}

fn lodge() -> Messenger {
    let mut messenger = Messenger::new();
    messenger.register(Porter, All);
    messenger
}

#[test]
fn a_trace_has_what_the_history_has_and_is_taken_once() {
    let mut messenger = lodge();
    messenger.record(10);
    let tracer = messenger.trace(10);
    messenger.broadcast(Knock(1));
    messenger.process();
    let trace = tracer.take();
    assert_eq!(trace.deliveries, messenger.history().entries());
    let calls: Vec<_> = trace.times.iter().map(|it| (&*it.listener_type, it.message, it.calls)).collect();
    assert_eq!(calls, [("Porter", "general.answer", 2), ("Porter", "general.knock", 1)]);
    assert!(tracer.take().deliveries.is_empty());
    assert_eq!(messenger.history().len(), 3);
}

#[test]
fn each_of_a_tracer_and_the_history_keeps_causes_when_the_other_stops() {
    let mut messenger = lodge();
    let tracer = messenger.trace(10);
    messenger.record(10);
    messenger.record(0);
    messenger.broadcast(Knock(1));
    messenger.process();
    let traced = tracer.take().deliveries;
    assert_eq!(traced[2].cause, Some(traced[0].number));

    messenger.record(10);
    drop(tracer);
    messenger.broadcast(Knock(1));
    messenger.process();
    let history = messenger.history();
    assert_eq!(history.entries()[2].cause, Some(history.entries()[0].number));
}

#[test]
fn a_fault_reaches_both_the_tracer_and_the_hook() {
    let (mut messenger, faults) = (lodge(), Rc::new(Cell::new(0)));
    let count = Rc::clone(&faults);
    messenger.on_fault(move |_| count.set(count.get() + 1));
    let tracer = messenger.trace(10);
    messenger.broadcast(Knock(13));
    let trace = tracer.take();
    assert!(matches!(trace.faults[..], [(Fault::Failed { .. }, during)] if during == Some(trace.deliveries[0].number)));
    assert_eq!(faults.get(), 1);
}

#[test]
fn past_its_capacity_a_tracer_only_counts() {
    let mut messenger = lodge();
    messenger.on_fault(|_| {});
    for (capacity, expected) in [(3, (3, 7, 3, 2)), (0, (0, 10, 0, 5))] {
        let tracer = messenger.trace(capacity);
        (0..5).for_each(|_| _ = messenger.broadcast(Knock(13)));
        let trace = tracer.take();
        assert_eq!((trace.deliveries.len(), trace.skipped, trace.faults.len(), trace.skipped_faults), expected);
        assert_eq!(trace.times[1].calls, 5);
    }
}
