//! Lending a listener out and taking it back, in a holder that has nothing but an arena.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Arena, KindOf, NewValue, hand_back, holder, lend};
use crate::model::index::{Index, Slot};

struct Stage {
    arena: Arena<Self>,
}

holder!(Stage { arena, is_stopped: |_stage| false });

struct Counter(u32);

fn two_counters() -> (Stage, [Slot; 2]) {
    let (mut stage, kind, slots) = (Stage { arena: Arena::new() }, KindOf::<Counter>::new(), [0, 1].map(Slot::at));
    stage.arena.add_kind(&kind);
    slots.into_iter().for_each(|slot| _ = stage.arena.insert(slot, &mut NewValue::new(&kind, &mut Some(Counter(0)))));
    (stage, slots)
}

fn count(stage: &Stage, slot: Slot) -> Option<u32> {
    stage.arena.get::<Counter>(slot).map(|counter| counter.0)
}

/// Each level counts before and after the one within it.
fn nest(stage: &mut Stage, slot: Slot, depth: u32) -> Option<u32> {
    lend(stage, slot, |me: &mut Counter, stage| {
        me.0 += 1;
        if depth > 0 {
            let within = hand_back(stage, me, |stage| nest(stage, slot, depth - 1));
            assert_eq!(within.ok(), Some(Some(me.0)), "the outer call must see what the inner has written");
        }
        me.0 += 10;
        me.0
    })
}

#[test]
fn a_listener_that_is_handed_back_can_be_lent_again_and_then_reads_what_that_wrote() {
    let (mut stage, [first, second]) = two_counters();
    assert_eq!(nest(&mut stage, first, 3), Some(44));
    assert_eq!([first, second].map(|slot| count(&stage, slot)), [Some(44), Some(0)]);
}

#[test]
fn a_listener_is_out_of_reach_exactly_while_it_is_lent_out() {
    let (mut stage, slots @ [first, _]) = two_counters();
    let reach = |stage: &Stage| (stage.arena.running(), slots.map(|slot| count(stage, slot).is_some()));
    let seen = lend(&mut stage, first, |me: &mut Counter, stage| {
        [Some(reach(stage)), hand_back(stage, me, |stage| reach(stage)).ok(), Some(reach(stage))]
    });
    let (lent, free) = ((Some(first), [false, true]), (None, [true, true]));
    assert_eq!((seen, reach(&stage)), (Some([lent, free, lent].map(Some)), free));
}

#[test]
fn only_the_listener_that_is_lent_out_can_be_handed_back() {
    let (mut stage, [first, _]) = two_counters();
    assert!(hand_back(&mut stage, &mut Counter(0), |_| ()).is_err());
    let accepted = lend(&mut stage, first, |me: &mut Counter, stage| {
        // Its field has its address, but not its type.
        [hand_back(stage, &mut Counter(0), |_| ()).is_ok(), hand_back(stage, &mut me.0, |_| ()).is_ok()]
    });
    assert_eq!(accepted, Some([false; 2]));
}

#[test]
fn a_panic_in_a_nested_call_leaves_the_outer_loan_standing() {
    let (mut stage, [first, second]) = two_counters();
    let after = lend(&mut stage, first, |me: &mut Counter, stage| {
        let fail = |stage: &mut Stage| lend(stage, second, |_: &mut Counter, _| panic!("a careless handler"));
        assert!(catch_unwind(AssertUnwindSafe(|| hand_back(stage, me, fail).is_ok())).is_err());
        (stage.arena.running(), count(stage, first), count(stage, second))
    });
    assert_eq!(after, Some((Some(first), None, Some(0))));
}

#[test]
fn an_emptied_arena_lends_nothing_until_it_has_been_refilled() {
    let (mut stage, slots @ [first, second]) = two_counters();
    stage.arena.empty();
    assert!(stage.arena.refill(second, Counter(7)).is_ok() && stage.arena.refill(second, Counter(8)).is_err());
    assert!(catch_unwind(AssertUnwindSafe(|| stage.arena.refill(first, "another type").is_ok())).is_err());
    assert!(catch_unwind(AssertUnwindSafe(|| nest(&mut stage, second, 0))).is_err());

    let mut vacated = 0;
    stage.arena.end_refill(|_, _| vacated += 1);
    assert_eq!((vacated, slots.map(|slot| nest(&mut stage, slot, 0))), (1, [None, Some(18)]));
    assert!(stage.arena.refill(first, Counter(9)).is_err());
}
