//! What an engine's plugin needs: to queue a message for other code, and to remove a listener without the messenger.

use std::cell::RefCell;
use std::panic::Location;
use std::rc::Rc;

use messenger::prelude::*;

#[derive(Message, Clone)]
struct Note(u32);

type Notes = Vec<(u32, Option<ListenerId>)>;

struct Reader(Notes);

#[handler]
impl OnNote for Reader {
    fn _on_note(&mut self, note: &Note, cx: &mut Context) {
        self.0.push((note.0, cx.sender()));
    }
}

#[test]
fn a_relayed_message_keeps_its_place_and_has_the_given_sender() {
    let mut messenger = Messenger::new();
    let (reader, deaf) = (messenger.register(Reader(Vec::new()), All), messenger.register(Reader(Vec::new()), ()));
    let [running, other, gone] = [(); 3].map(|()| messenger.group());
    messenger.remove(gone);
    let line = Location::caller();
    messenger.with(running, |_, cx| {
        cx.relay(Note(1), None, None, line);
        cx.enqueue(Note(2));
        cx.relay(Note(3), Some(other.into()), None, line);
    });
    messenger.relay(Note(4), Some(gone.into()), Some(deaf.into()), line);
    messenger.process();
    assert_eq!(messenger[reader].0, [(1, None), (2, Some(running.into())), (3, Some(other.into()))]);
    assert_eq!(messenger[deaf].0, [(4, None)]);
}

#[test]
fn a_relayed_message_is_recorded_with_the_given_line() {
    let mut messenger = Messenger::new();
    messenger.record(8);
    let line = Location::caller();
    messenger.relay(Note(1), None, None, line);
    messenger.process();
    assert_eq!(messenger.history().entries()[0].sent_from, Some(line));
}

#[test]
fn a_full_queue_refuses_a_relayed_message() {
    let (mut messenger, faults) = (Messenger::new(), Rc::new(RefCell::new(Vec::new())));
    let seen = Rc::clone(&faults);
    messenger.on_fault(move |fault| seen.borrow_mut().push(fault.clone()));
    messenger.set_limits(Limits::default().with_backlog(0));
    messenger.relay(Note(1), None, None, Location::caller());
    assert!(matches!(faults.borrow()[..], [Fault::Full { message: "general.note", .. }]));
}

#[test]
fn a_remover_ends_a_listener_before_the_next_message() {
    let mut messenger = Messenger::new();
    let remover = messenger.remover();
    let reader = messenger.register(Reader(Vec::new()), All);
    let inside = remover.clone();
    messenger.connect(Wire::on::<Note>().priority(-1).once().run(move |_, _| inside.remove(reader)));
    assert_eq!(messenger.broadcast(Note(1)).heard, 2);
    assert_eq!(messenger.broadcast(Note(2)).heard, 0);
    assert!(!messenger.contains(reader));

    drop(messenger);
    remover.remove(reader);
}
