//! Nested messages to crowds, which are walked in runs while listeners come and go.

use std::cell::RefCell;

use messenger::prelude::*;

/// Enough for several segments of a dispatch list.
const CROWD: usize = 300;

#[derive(Message)]
struct March;

#[derive(Message)]
#[message(mutable)]
struct Count(Vec<usize>);

type Deed = Box<dyn FnOnce(&mut Soldier, &mut Context)>;

struct Soldier(usize, Option<Deed>);

thread_local!(static MARCHED: RefCell<Vec<usize>> = RefCell::default());

#[handler]
impl OnMarch for Soldier {
    fn _on_march(&mut self, _: &March, cx: &mut Context) {
        MARCHED.with_borrow_mut(|marched| marched.push(self.0));
        if let Some(deed) = self.1.take() {
            deed(self, cx);
        }
    }
}

struct Clerk(usize);

#[handler]
impl OnCount for Clerk {
    fn _on_count(&mut self, count: &mut Count, _: &mut Context) {
        count.0.push(self.0);
    }
}

struct Chief(usize);

#[handler(priority = 1)]
impl OnCount for Chief {
    fn _on_count(&mut self, count: &mut Count, _: &mut Context) {
        count.0.push(self.0);
    }
}

fn crowds() -> (Messenger, Vec<Id<Soldier>>, Vec<Id<Clerk>>) {
    let mut messenger = Messenger::new();
    let soldiers = (0..CROWD).map(|n| messenger.register(Soldier(n, None), All)).collect();
    let clerks = (0..CROWD).map(|n| messenger.register(Clerk(n), All)).collect();
    (messenger, soldiers, clerks)
}

fn all_but(gone: &[usize]) -> impl Iterator<Item = usize> {
    (0..CROWD).filter(|n| !gone.contains(n))
}

#[test]
fn one_who_is_removed_before_a_nested_walk_still_misses_the_outer_message() {
    for is_warm in [false, true] {
        let (mut messenger, soldiers, _) = crowds();
        if is_warm {
            messenger.broadcast(Count(Vec::new()));
        }
        let gone = [soldiers[45], soldiers[200]];
        messenger[soldiers[40]].1 = Some(Box::new(move |me, cx| {
            gone.into_iter().for_each(|id| assert!(cx.remove(id)));
            assert!(cx.ask(me, Count(Vec::new())).0.into_iter().eq(0..CROWD));
        }));
        assert_eq!(messenger.broadcast(March).heard, CROWD - 2);
        assert!(MARCHED.take().into_iter().eq(all_but(&[45, 200])));
    }
}

#[test]
fn a_newcomer_is_not_put_in_order_by_a_priority_that_the_running_handler_has_just_set() {
    for promoted in (0..128).step_by(8) {
        let (mut messenger, soldiers, clerks) = crowds();
        messenger.register(Chief(1000), All);
        let count = messenger.with(soldiers[0], |me, cx| {
            cx.set_priority(clerks[promoted], 2);
            cx.ask(me, Count(Vec::new())).0
        });
        assert_eq!(count, Some([promoted, 1000].into_iter().chain(all_but(&[promoted])).collect()));
    }
}

#[test]
fn newcomers_hear_a_nested_message_once_and_in_their_places() {
    let (mut messenger, soldiers, clerks) = crowds();
    messenger.broadcast(Count(Vec::new()));
    messenger.register(Chief(1000), All);
    messenger.remove(clerks[7]);
    messenger[soldiers[0]].1 = Some(Box::new(move |me, cx| {
        let ask = |me: &mut Soldier, cx: &mut Context| cx.ask(me, Count(Vec::new())).0;
        assert_eq!(ask(me, cx), [1000].into_iter().chain(all_but(&[7])).collect::<Vec<_>>());

        cx.register(Clerk(1002), All);
        assert_eq!([(); 2].map(|()| ask(me, cx).pop()), [Some(1002); 2]);

        let chief = cx.register(Chief(1001), All);
        [false, true].into_iter().for_each(|on| cx.set_enabled(chief, on));
        [false, true].into_iter().for_each(|on| cx.set_enabled(clerks[150], on));
        cx.set_enabled(clerks[151], false);
        let others = all_but(&[7, 151]).chain([1002]);
        assert_eq!(ask(me, cx), [1000, 1001].into_iter().chain(others).collect::<Vec<_>>());

        cx.set_priority(clerks[250], 2);
        let others = all_but(&[7, 151, 250]).chain([1002]);
        assert_eq!(ask(me, cx), [250, 1000, 1001].into_iter().chain(others).collect::<Vec<_>>());
    }));
    assert_eq!(messenger.broadcast(March).heard, CROWD);
    assert_eq!(messenger.ask(Count(Vec::new())).0[..4], [250, 1000, 1001, 0]);
}
