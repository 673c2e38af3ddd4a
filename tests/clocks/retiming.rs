//! A first delay, and a new period that keeps the time elapsed.

use std::time::Duration;

use crate::common::*;

#[test]
fn first_after_gives_the_first_firing_a_delay_of_its_own() {
    let (mut messenger, _) = with_timed_probes(["a"]);
    let timer = messenger.schedule(Ping(1), Timer::every(ms(3)).first_after(ms(8)).times(3));
    messenger.schedule(Ping(2), Timer::every(ms(9)).first_after(ms(0)));
    let progress = |messenger: &Messenger| messenger.timer(timer).map(|it| (it.remaining, it.progress));
    messenger.advance(ms(2));
    assert_eq!(progress(&messenger), Some((ms(6), 0.25)));
    messenger.advance(ms(6));
    assert_eq!(progress(&messenger), Some((ms(3), 0.0)));
    messenger.advance(ms(9));
    assert_log([
        "a: Ping(2) at 0ns",
        "a: Ping(1) at 8ms",
        "a: Ping(2) at 9ms",
        "a: Ping(1) at 11ms",
        "a: Ping(1) at 14ms",
    ]);
}

#[test]
fn first_after_needs_a_timer_that_repeats() {
    assert_mentions(&panic_here(|| Timer::after(ms(1)).first_after(ms(2))), ["first_after", "every"]);
}

#[test]
fn retime_keeps_the_time_elapsed_and_the_repeats_left() {
    for (period, moments) in [(6, [6, 12]), (20, [20, 40]), (3, [4, 7])] {
        let (mut messenger, _) = with_timed_probes(["a"]);
        let timer = messenger.schedule(Stab, Timer::every(ms(10)).times(2));
        messenger.advance(ms(4));
        assert!(messenger.retime(timer, ms(period)));
        messenger.advance(ms(100));
        assert_eq!(take_log(), moments.map(|moment| format!("a: Stab at {moment}ms")));
        assert!(!messenger.retime(timer, ms(1)));
    }
}

#[test]
fn retime_keeps_a_pause_and_a_first_delay() {
    let (mut messenger, _) = with_timed_probes(["a"]);
    let paused = messenger.schedule(Ping(1), Timer::after(ms(10)));
    let late = messenger.schedule(Ping(2), Timer::every(ms(10)).first_after(ms(7)).times(2));
    messenger.advance(ms(4));
    messenger.pause(paused);
    assert!(messenger.retime(paused, ms(5)) && messenger.retime(late, ms(2)));
    messenger.advance(ms(16));
    messenger.resume(paused);
    messenger.advance(ms(1));
    assert_log(["a: Ping(2) at 7ms", "a: Ping(2) at 9ms", "a: Ping(1) at 21ms"]);
}

#[test]
fn a_timers_handler_can_retime_it() {
    let (mut messenger, [a]) = with_timed_probes(["a"]);
    let timer = messenger.schedule(Stab, Timer::every(ms(5)));
    messenger[a].on(Stab, move |cx| assert!(cx.retime(timer, ms(2))));
    messenger.advance(ms(10));
    assert_log(["a: Stab at 5ms", "a: Stab at 7ms", "a: Stab at 9ms"]);
    assert_mentions(&panic_here(|| messenger.retime(timer, ms(0))), ["period above zero"]);
}

#[test]
fn a_mutable_message_must_be_clone_only_to_repeat() {
    #[derive(Message)]
    #[message(mutable)]
    struct Venom;

    let mut messenger = Messenger::new();
    assert_mentions(&panic_here(|| messenger.schedule(Venom, Timer::every(ms(1)))), ["Venom", "Clone"]);
    messenger.schedule(Venom, Timer::after(ms(1)));
    assert_eq!(messenger.timers(Timers::all()).count(), 1);
}

#[test]
fn poison_through_armour_deals_the_same_each_time() {
    let (mut messenger, [_, health]) = with_probes(["armour", "health"]);
    messenger.schedule(Vote(7), Timer::every(ms(1)).times(2));
    messenger.schedule(Vote(3), Timer::every(ms(3)).to(health));
    messenger.advance(ms(6));
    let blow = ["armour: Vote(7)", "health: Vote(8)"];
    assert_eq!(take_log(), [blow, blow, ["health: Vote(3)"; 2]].concat());
}

#[test]
fn retime_below_the_time_elapsed_and_back_forgets_none_of_it() {
    let (mut messenger, _) = with_timed_probes(["a"]);
    let timer = messenger.schedule(Stab, Timer::every(ms(10)));
    messenger.advance(ms(6));
    assert!([4, 2, 10].iter().all(|&period| messenger.retime(timer, ms(period))));
    messenger.advance(ms(10));
    assert!(messenger.retime(timer, ms(4)));
    messenger.advance(ms(1));
    assert!(messenger.retime(timer, ms(10)));
    messenger.advance(ms(10));
    assert_log(["a: Stab at 10ms", "a: Stab at 16ms", "a: Stab at 26ms"]);
}

#[test]
fn retime_to_zero_or_to_never_and_back_forgets_none_of_the_time_elapsed() {
    let (mut messenger, _) = with_timed_probes(["a"]);
    let timer = messenger.schedule(Stab, Timer::after(ms(10)));
    messenger.advance(ms(6));
    assert!([ms(0), ms(10), Duration::MAX].iter().all(|&delay| messenger.retime(timer, delay)));
    messenger.advance(ms(100));
    assert_eq!(messenger.next_due(), None);
    assert!(messenger.retime(timer, ms(10)));
    messenger.advance(ms(10));
    assert_log(["a: Stab at 110ms"]);
}
