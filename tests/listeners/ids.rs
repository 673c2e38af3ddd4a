//! Ids: what they are, and what happens when they name nothing.

use std::collections::HashSet;
use std::hash::Hash;
use std::rc::Rc;

use crate::common::*;

#[test]
fn ids_are_small_plain_values_whatever_the_listener() {
    fn size_of_plain<T: Copy + Send + Hash + Eq>() -> usize {
        size_of::<T>()
    }
    assert!(size_of_plain::<Id<Rc<u8>>>() <= 16);
    assert!(size_of_plain::<ListenerId>() <= 16);
}

#[test]
fn typed_and_untyped_ids_compare_with_each_other() {
    let (_, [a, b]) = with_probes(["a", "b"]);
    let untyped = ListenerId::from(a);
    assert_eq!(a, untyped);
    assert_eq!(untyped, a);
    assert_ne!(untyped, b);
    assert_eq!(HashSet::from([a, b, a]).len(), 2);
}

#[test]
fn going_back_to_a_typed_id_checks_only_the_type() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let untyped = ListenerId::from(a);
    messenger.remove(a);
    assert_eq!(untyped.typed::<Probe>(), Some(a));
    assert_eq!(untyped.typed::<Group>(), None);
}

/// `living` is the only listener of `messenger`, and `id` must not be taken for it.
fn assert_names_nothing(messenger: &mut Messenger, id: Id<Probe>, living: Id<Probe>) {
    messenger.set_key(living, "living").unwrap();
    messenger.schedule(Ping(9), Timer::after(ms(99)).owner(living));
    assert_ne!(id, living);
    assert!(!messenger.contains(id));
    assert!(messenger.get(id).is_none());
    assert!(messenger.get_mut(id).is_none());
    assert!(!messenger.listen(id, All));
    assert!(!messenger.unlisten(id, All));
    assert!(!messenger.subscribe::<Ping, _>(id));
    assert!(!messenger.unsubscribe::<Ping>(id));
    assert_eq!(messenger.with(id, |_, _| ()), None);
    assert!(!messenger.remove(id));
    assert!(messenger.take(id).is_none());
    assert!(messenger.set_owner(id, living).is_err());
    assert!(messenger.set_owner(living, id).is_err());
    assert_eq!(messenger.owner(id), None);
    assert_eq!(messenger.part::<Probe>(id), None);
    assert!(messenger.set_key(id, "ghost").is_err());
    assert_eq!(messenger.path(id), None);
    assert_eq!(messenger.send_to(id, Ping(1)).heard, 0);
    assert_eq!(messenger.cancel(Timers::of(id)), 0);
    messenger.set_enabled(id, false);
    messenger.set_priority(id, 1);
    messenger.set_clock(id, ClockId::MAIN);
    drop(messenger.guard(id));
    assert_mentions(&panic_here(|| messenger[id].name), ["Probe", "stale"]);
    assert_mentions(&panic_here(|| messenger[id].name = "ghost"), ["Probe", "stale"]);

    messenger.broadcast(Ping(2));
    assert_log(["living: Ping(2)"]);
}

#[test]
fn a_stale_id_names_nothing_though_its_place_is_used_again() {
    let (mut messenger, [removed]) = with_probes(["removed"]);
    messenger.remove(removed);
    let [living] = probes(&mut messenger, ["living"]);
    assert_names_nothing(&mut messenger, removed, living);
}

#[test]
fn an_id_from_another_messenger_names_nothing() {
    let (_other, [foreign]) = with_probes(["foreign"]);
    let (mut messenger, [living]) = with_probes(["living"]);
    assert_names_nothing(&mut messenger, foreign, living);
}

#[test]
fn an_id_from_before_a_clear_names_nothing() {
    let (mut messenger, [cleared]) = with_probes(["cleared"]);
    messenger.clear();
    let [living] = probes(&mut messenger, ["living"]);
    assert_names_nothing(&mut messenger, cleared, living);
}

#[test]
fn timer_and_task_ids_go_stale_and_belong_to_one_messenger() {
    fn start(messenger: &mut Messenger) -> (TimerId, TaskId) {
        let timer = messenger.schedule(Ping(1), Timer::after(ms(1)));
        (timer, messenger.run(|cx| cx.spawn(async |task| task.sleep(ms(1)).await)))
    }
    let (mut messenger, mut other) = (Messenger::new(), Messenger::new());
    let (stale, foreign) = (start(&mut messenger), start(&mut other));
    messenger.advance(ms(1));
    let living = start(&mut messenger);

    for (timer, task) in [stale, foreign] {
        assert_eq!(messenger.timer(timer), None);
        assert_eq!((messenger.pause(timer), messenger.resume(timer), messenger.cancel(timer)), (0, 0, 0));
        assert!(!messenger.reset(timer, ms(5)));
        assert!(!messenger.abort(task));
    }
    assert_eq!(messenger.cancel(living.0), 1);
    assert!(messenger.abort(living.1));
}

#[test]
fn whatever_is_made_for_a_removed_listener_has_already_ended() {
    let (mut messenger, [gone, living]) = with_probes(["gone", "living"]);
    messenger.remove(gone);

    let part = messenger.register_in(gone, Tracked("part"), ());
    assert!(!messenger.contains(part));
    for timer in [Timer::after(ms(1)).owner(gone), Timer::after(ms(1)).to(gone).owner(living)] {
        let timer = messenger.schedule(Parcel(Tracked("parcel")), timer);
        assert_eq!(messenger.timer(timer), None);
    }
    for wire in [Wire::on::<Ping>().owner(gone).to(living), Wire::on::<Ping>().from(gone).to(living)] {
        let wire = messenger.connect(wire);
        assert!(!messenger.contains(wire));
    }
    let wire = messenger.connect(Wire::on::<Ping>().to(gone));
    assert!(!messenger.contains(wire));
    assert_log(["part dropped", "parcel dropped", "parcel dropped"]);
}

#[test]
fn whatever_a_listener_starts_after_removing_itself_has_already_ended() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger.with(a, |_, cx| {
        cx.remove(cx.id());
        cx.schedule(Ping(1), Timer::after(ms(1)));
        cx.spawn(async |_| note("task"));
        cx.connect(Wire::on::<Pong>().run(|_, _| note("wire")));
        cx.tap(All, |_, _| note("tap"));
    });
    assert_eq!(messenger.next_due(), None);
    messenger.broadcast(Pong(1));
    assert_log([]);
}
