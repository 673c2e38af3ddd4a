//! What a coalescing message may pass, and how two are merged.

use crate::common::*;

#[derive(Message, Debug)]
#[message(coalesce(overtake))]
struct Resized(u32);

#[derive(Message, Debug)]
#[message(coalesce(merge = Scrolled::add))]
struct Scrolled(u32);

impl Scrolled {
    fn add(&mut self, newer: Self) {
        self.0 = self.0 * 10 + newer.0;
    }
}

#[derive(Message, Debug)]
#[message(coalesce(overtake, merge = |total, more| total.0 += more.0))]
struct Earned(u32);

fn watching() -> Messenger {
    let (mut messenger, _) = with_probes(["a"]);
    messenger.connect(Wire::on::<Resized>().run(|it, _| note(format!("Resized({})", it.0))));
    messenger.connect(Wire::on::<Scrolled>().run(|it, _| note(format!("{it:?}"))));
    messenger.connect(Wire::on::<Earned>().run(|it, _| note(format!("{it:?}"))));
    messenger
}

#[test]
fn a_move_is_not_carried_past_a_click() {
    let mut messenger = watching();
    for _ in 0..2 {
        (1..=2).for_each(|at| messenger.enqueue(Moved(at)));
        messenger.enqueue(Stab);
        (3..=4).for_each(|at| messenger.enqueue(Moved(at)));
        assert_eq!(messenger.process().coalesced, 2);
        assert_log(["a: Moved(2)", "a: Stab", "a: Moved(4)"]);
    }
}

#[test]
fn a_click_holds_it_back_whatever_its_target() {
    let mut messenger = watching();
    let button = messenger.group();
    messenger.enqueue(Moved(1));
    messenger.enqueue_to(button, Stab);
    messenger.enqueue(Moved(2));
    messenger.process();
    assert_log(["a: Moved(1)", "a: Moved(2)"]);
}

#[test]
fn it_passes_other_coalescing_messages() {
    let mut messenger = watching();
    for number in 1..=3 {
        messenger.enqueue(Moved(number));
        messenger.enqueue(Resized(number));
    }
    messenger.process();
    assert_log(["a: Moved(3)", "Resized(3)"]);
}

#[test]
fn overtake_passes_anything() {
    let mut messenger = watching();
    messenger.enqueue(Resized(1));
    messenger.enqueue(Stab);
    messenger.enqueue(Resized(2));
    messenger.process();
    assert_log(["Resized(2)", "a: Stab"]);
}

#[test]
fn merge_adds_the_newer_to_the_older_with_or_without_overtaking() {
    let mut messenger = watching();
    for number in 1..=4 {
        messenger.enqueue(Scrolled(number));
        messenger.enqueue(Earned(number));
        if number == 2 {
            messenger.enqueue(Stab);
        }
    }
    messenger.process();
    assert_log(["Scrolled(12)", "Earned(10)", "a: Stab", "Scrolled(34)"]);
}

#[test]
fn a_remotes_messages_keep_the_same_rules() {
    let mut messenger = watching();
    let remote = messenger.remote();
    messenger.enqueue(Scrolled(1));
    remote.enqueue(Scrolled(2)).unwrap();
    remote.enqueue(Stab).unwrap();
    (3..=4).for_each(|number| remote.enqueue(Scrolled(number)).unwrap());
    messenger.process();
    assert_log(["Scrolled(12)", "a: Stab", "Scrolled(34)"]);
}

#[test]
fn a_click_still_holds_it_back_after_the_queue_is_thinned() {
    let mut messenger = watching();
    messenger.enqueue(Ping(1));
    messenger.enqueue(Moved(1));
    messenger.enqueue(Stab);
    messenger.clear_queue(Table);
    messenger.shrink_to_fit();
    (2..=3).for_each(|at| messenger.enqueue(Moved(at)));
    messenger.process();
    assert_log(["a: Moved(1)", "a: Stab", "a: Moved(3)"]);
}
