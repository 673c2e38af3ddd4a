//! State that the caller lends to handlers.

use crate::common::*;

struct Gold(u32);

#[test]
fn every_delivering_call_can_lend() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger[a].on_each(|_: &Vote, cx| cx.state::<Gold>().0 += 1);
    let mut gold = Gold(0);
    (0..2).for_each(|_| messenger.enqueue(Vote(0)));
    messenger.schedule(Vote(0), Timer::every(ms(1)));

    messenger.lend(&mut gold).broadcast(Vote(0));
    messenger.lend(&mut gold).send_to(a, Vote(0));
    assert_eq!(messenger.lend(&mut gold).ask(Vote(0)), Vote(1));
    messenger.lend(&mut gold).process_within(Budget::messages(1));
    messenger.lend(&mut gold).process();
    messenger.lend(&mut gold).advance(ms(1));
    messenger.lend(&mut gold).advance_clock(ClockId::MAIN, ms(1));
    messenger.lend(&mut gold).with(a, |_, cx| cx.broadcast(Vote(0)));
    messenger.lend(&mut gold).run(|cx| cx.broadcast(Vote(0)));
    assert_eq!(gold.0, 9);
}

#[test]
fn loans_chain_and_are_found_by_type() {
    let (mut gold, mut name) = (Gold(0), String::new());
    Messenger::new().lend(&mut gold).lend(&mut name).run(|cx| {
        cx.state::<Gold>().0 = 5;
        cx.try_state::<String>().unwrap().push('x');
        assert!(cx.try_state::<u8>().is_none());
    });
    assert_eq!((gold.0, name.as_str()), (5, "x"));
}

#[test]
fn with_state_has_the_value_to_itself_beside_the_context() {
    let (mut messenger, _) = with_probes(["a"]);
    messenger.lend(&mut Gold(7)).run(|cx| {
        cx.with_state(|gold: &mut Gold, cx| {
            assert!(cx.try_state::<Gold>().is_none());
            cx.broadcast(Ping(gold.0));
        });
        assert!(cx.try_state::<Gold>().is_some());
    });
    assert_log(["a: Ping(7)"]);
}

#[test]
fn a_loan_ends_with_its_call_even_by_a_panic() {
    let mut messenger = Messenger::new();
    messenger.lend(&mut Gold(0)).process();
    assert!(messenger.run(|cx| cx.try_state::<Gold>().is_none()));
    panic_text(|| messenger.lend(&mut Gold(0)).run(|cx| cx.with_state(|_: &mut Gold, _| panic!("boom"))));
    assert!(messenger.run(|cx| cx.try_state::<Gold>().is_none()));
}

#[test]
fn state_that_was_not_lent_blames_the_caller() {
    let mut messenger = Messenger::new();
    assert_mentions(&panic_here(|| messenger.run(|cx| cx.state::<Gold>().0)), ["Gold", "lend"]);
    assert_mentions(&panic_here(|| messenger.run(|cx| cx.with_state(|_: &mut Gold, _| ()))), ["Gold", "lend"]);
}
