//! What the rules cost in allocations, once warmed up.

use messenger::{Lifecycle, OnRemoved, Removed};

use crate::common::*;
use crate::counting;

struct Asker(u32);

#[handler]
impl OnVote for Asker {
    fn _on_vote(&mut self, vote: &mut Vote, cx: &mut Context) {
        vote.0 += 1;
        cx.broadcast(Stab);
    }
}

#[handler]
impl OnPing for Asker {
    fn _on_ping(&mut self, &Ping(depth): &Ping, cx: &mut Context) {
        cx.broadcast(Roar);
        self.0 += cx.ask(self, Vote(0)).0 + cx.ask_to(self, Target::upward(cx.id()), Vote(0)).0;
        if depth > 0 {
            cx.resolve_to(self, Target::only(cx.id()), Ping(depth - 1));
        }
    }
}

fn allocations(mut work: impl FnMut()) -> usize {
    (0..100).for_each(|_| work());
    let before = counting::calls();
    (0..100).for_each(|_| work());
    counting::calls() - before
}

#[test]
fn nested_questions_allocate_nothing() {
    let mut messenger = Messenger::new();
    let owner = messenger.register(Asker(0), All);
    let part = messenger.register_in(owner, Asker(0), All);
    assert_eq!(allocations(|| _ = messenger.send_to(part, Ping(3))), 0);
    assert_eq!(messenger[part].0, 200 * 4 * (2 + 2));

    messenger.connect(Wire::on::<Vote>().modify(|vote, _| vote.0 += 1));
    messenger.observe(All, |_, _, _| {});
    assert_eq!(allocations(|| _ = messenger.send_to(part, Ping(3))), 0);
}

#[test]
fn a_type_that_nobody_watches_allocates_nothing_for_its_life_cycle() {
    struct Watcher;

    #[handler]
    impl OnRemoved<Asker> for Watcher {
        fn _on_removed(&mut self, _: &Removed<Asker>, _: &mut Context) {}
    }

    let mut messenger = Messenger::new();
    messenger.register(Watcher, Lifecycle);
    let churn = || {
        let id = messenger.register(7_u32, ());
        messenger.remove(id);
    };
    assert_eq!(allocations(churn), 0);
}
