//! Clocks within clocks, and clocks that have ended.

use std::time::Duration;

use crate::common::*;

fn nested_at(messenger: &mut Messenger, parent: ClockId, name: &str, speed: f64) -> ClockId {
    let clock = messenger.add_clock_in(parent, name);
    messenger.clock_mut(clock).set_speed(speed).unwrap();
    clock
}

#[test]
fn speeds_multiply_and_a_pause_stops_all_below() {
    let mut messenger = Messenger::new();
    let zone = nested_at(&mut messenger, ClockId::MAIN, "zone", 0.5);
    let inner = nested_at(&mut messenger, zone, "inner", 3.0);
    assert_eq!((messenger.add_clock("inner"), messenger.add_clock_in(zone, "inner")), (inner, inner));
    messenger.schedule(Stab, Timer::after(ms(18)).on(inner));
    messenger.advance(ms(10));
    assert_eq!(messenger.next_due(), Some(ms(2)));
    messenger.clock_mut(zone).pause();
    messenger.advance(ms(10));
    assert_eq!([ClockId::MAIN, zone, inner].map(|clock| messenger.clock(clock).now()), [ms(20), ms(5), ms(15)]);
    assert_eq!(messenger.next_due(), None);
}

#[test]
fn timers_fire_by_their_moments_on_the_topmost_clock_and_ties_as_first_scheduled() {
    let (mut messenger, _) = with_probes(["a"]);
    let [slow, fast] = [("slow", 0.5), ("fast", 2.0)].map(|it| nested_at(&mut messenger, ClockId::MAIN, it.0, it.1));
    messenger.schedule(Ping(1), Timer::every(ms(4)).on(fast));
    messenger.schedule(Ping(2), Timer::after(ms(4)));
    messenger.schedule(Ping(3), Timer::after(ms(2)).on(slow));
    messenger.schedule(Ping(4), Timer::after(ms(3)));
    messenger.advance(ms(4));
    assert_log(["a: Ping(1)", "a: Ping(4)", "a: Ping(1)", "a: Ping(2)", "a: Ping(3)"]);
}

#[test]
fn advance_clock_moves_the_clocks_below_and_none_above() {
    let (mut messenger, _) = with_probes(["a"]);
    let turns = nested_at(&mut messenger, ClockId::MAIN, "turns", 0.0);
    let fast = nested_at(&mut messenger, turns, "fast", 2.0);
    messenger.schedule(Ping(1), Timer::every(ms(4)).on(fast));
    messenger.schedule(Ping(2), Timer::every(ms(3)).on(turns));
    messenger.advance_clock(turns, ms(4));
    assert_log(["a: Ping(1)", "a: Ping(2)", "a: Ping(1)"]);
    messenger.advance_clock(ClockId::MAIN, ms(9));
    assert_eq!([ClockId::MAIN, turns, fast].map(|clock| messenger.clock(clock).now()), [ms(9), ms(4), ms(8)]);
}

#[test]
fn missed_periods_are_counted_on_the_timers_own_clock() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let fast = nested_at(&mut messenger, ClockId::MAIN, "fast", 3.0);
    messenger[a].on(Stab, |cx| note(cx.periods().to_string()));
    messenger.schedule(Stab, Timer::every(ms(4)).on(fast).missed(Missed::Once));
    messenger.advance(ms(7));
    assert_log(["a: Stab", "5"]);
    assert_eq!(messenger.next_due(), Some(ms(1)));
}

#[test]
fn a_removed_clock_leaves_its_timers_listeners_and_clocks_to_its_parent() {
    let (mut messenger, [a]) = with_timed_probes(["a"]);
    let outer = nested_at(&mut messenger, ClockId::MAIN, "outer", 2.0);
    let zone = nested_at(&mut messenger, outer, "zone", 0.5);
    let inner = nested_at(&mut messenger, zone, "inner", 1.0);
    messenger.set_clock(a, zone);
    messenger.schedule(Stab, Timer::after(ms(10)).on(zone));
    messenger.advance(ms(4));
    assert!(messenger.remove_clock(zone) && !messenger.remove_clock(zone));
    messenger.advance(ms(3));
    assert_log(["a: Stab at 14ms"]);
    assert_eq!(messenger.clock(inner).now(), ms(10));
    assert_ne!(messenger.add_clock("zone"), zone);
}

#[test]
fn the_main_clock_inherits_from_a_topmost_one_and_cannot_itself_be_removed() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let ui = messenger.add_clock("ui");
    messenger[a].on(Ping(1), move |cx| assert!(cx.remove_clock(ui)));
    messenger.schedule(Ping(1), Timer::after(ms(1)).on(ui));
    messenger.schedule(Ping(2), Timer::after(ms(3)).on(ui));
    messenger.clock_mut(ClockId::MAIN).pause();
    messenger.advance(ms(10));
    assert!(!messenger.remove_clock(ClockId::MAIN));
    messenger.advance_clock(ClockId::MAIN, ms(2));
    assert_log(["a: Ping(1)", "a: Ping(2)"]);
}

#[test]
fn the_id_of_an_ended_clock_is_inert() {
    let (mut messenger, [a]) = with_timed_probes(["a"]);
    let (removed, dead) = (messenger.add_clock("removed"), messenger.group());
    let of_the_dead = messenger.own_clock(dead);
    assert!(messenger.remove_clock(removed) && messenger.remove(dead));
    let newcomers = ["one", "two"].map(|name| messenger.add_clock(name));
    for clock in [removed, of_the_dead, messenger.own_clock(dead), messenger.add_clock_in(removed, "orphan")] {
        messenger.clock_mut(clock).set_speed(5.0).unwrap();
        messenger.clock_mut(clock).resume();
        messenger.set_clock(a, clock);
        messenger.advance_clock(clock, ms(1));
        let timer = messenger.schedule(Stab, Timer::after(ms(0)).on(clock));
        let read = messenger.clock(clock);
        assert_eq!((read.is_paused(), read.now(), read.speed(), messenger.timer(timer)), (true, ms(0), 1.0, None));
        assert!(!messenger.remove_clock(clock));
    }
    messenger.advance(ms(2));
    messenger.broadcast(Roar);
    assert_log(["a: Roar at 2ms"]);
    assert_eq!(newcomers.map(|clock| messenger.clock(clock).now()), [ms(2); 2]);
}

/// A tree of clocks whose timers change speeds, stun clocks, nest them elsewhere and set more timers.
fn tangle(seed: u64) -> Messenger {
    const SPEEDS: [f64; 6] = [1.0, 0.5, 2.0, 1.0 / 3.0, 1.7, 0.9];
    let ((mut messenger, [a]), mut dice) = (with_probes(["a"]), Dice(seed));
    // Among many independent clocks, those with nothing due are moved in another way.
    let mut clocks = vec![ClockId::MAIN];
    for name in ["a", "b", "c", "d", "e", "f"].into_iter().filter(|_| seed % 2 == 1) {
        clocks[0] = messenger.add_clock(name);
    }
    for number in 1..8 {
        let parent = clocks[dice.below(number) as usize];
        clocks.push(nested_at(&mut messenger, parent, &number.to_string(), SPEEDS[dice.below(6) as usize]));
    }
    for number in 0..12 {
        let period = ms(2 + dice.below(6)) + ns(dice.below(2));
        messenger.schedule(Ping(number), Timer::every(period).on(clocks[dice.below(8) as usize]));
    }
    messenger[a].on_each(move |ping: &Ping, cx| {
        note(format!("{:?}", clocks.iter().map(|&clock| cx.clock(clock).now()).collect::<Vec<_>>()));
        let number = 1 + dice.below(7);
        let clock = clocks[number as usize];
        match dice.below(8) {
            0 => cx.clock_mut(clock).set_speed(SPEEDS[dice.below(6) as usize]).unwrap(),
            1 => cx.clock_mut(clock).pause_for(ms(dice.below(5))),
            2 => _ = cx.add_clock_in(clocks[dice.below(number) as usize], number.to_string()),
            3 => _ = cx.schedule(Ping(ping.0 + 100), Timer::after(ns(1) + ms(dice.below(3))).on(clock)),
            _ => {}
        }
    });
    messenger
}

#[test]
fn what_nested_clocks_fire_does_not_depend_on_the_frame_rate() {
    const WHOLE: Duration = ms(40);
    for seed in 0..16 {
        let play = |frame: &mut dyn FnMut(&Messenger) -> Duration| {
            let mut messenger = tangle(seed);
            while now(&messenger) < WHOLE {
                messenger.advance(frame(&messenger).min(WHOLE - now(&messenger)));
            }
            take_log()
        };
        let (at_once, mut dice) = (play(&mut |_| WHOLE), Dice(seed));
        assert!(at_once.len() > 20, "seed {seed}");
        assert_eq!(play(&mut |_| ms(1)), at_once, "seed {seed}");
        assert_eq!(play(&mut |_| ns(dice.below(3_000_000))), at_once, "seed {seed}");
        assert_eq!(play(&mut |messenger| messenger.next_due().unwrap()), at_once, "seed {seed}");
    }
}

#[test]
fn next_due_is_exact_through_nested_clocks() {
    for seed in 0..10 {
        let mut messenger = tangle(seed);
        for _ in 0..30 {
            messenger.advance(messenger.next_due().unwrap() - ns(1));
            assert_log([]);
            messenger.advance(ns(1));
            assert!(!take_log().is_empty(), "seed {seed}");
        }
    }
}

#[test]
fn a_pause_for_that_begins_within_a_frame_costs_a_topmost_clock_no_more_than_its_span() {
    for (frame, speed) in [(50, 1.0), (100, 1.0), (5000, 1.0), (100, 2.0), (5000, 0.5)] {
        let (mut messenger, [a]) = with_probes(["a"]);
        let other = messenger.add_clock("other");
        messenger[a].on(Stab, move |cx| [ClockId::MAIN, other].map(|clock| cx.clock_mut(clock).pause_for(ms(1000))));
        messenger.clock_mut(ClockId::MAIN).set_speed(speed).unwrap();
        messenger.schedule(Stab, Timer::after(ms(1050)));
        messenger.schedule(Roar, Timer::after(ms(1100)));
        (0..5000 / frame).for_each(|_| messenger.advance(ms(frame)));
        assert_log(["a: Stab", "a: Roar"]);
        assert_eq!([ClockId::MAIN, other].map(|it| messenger.clock(it).now()), [ms(4000).mul_f64(speed), ms(4000)]);
    }
}

#[test]
fn a_stunned_clock_makes_up_what_it_is_owed_in_the_frame_in_which_the_stun_ends() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let clock = messenger.add_clock_in(ClockId::MAIN, "stunned");
    messenger[a].panic_on(Stab);
    messenger.schedule(Stab, Timer::after(ms(1)).on(clock));
    messenger.schedule(Roar, Timer::after(ms(5)).on(clock));
    messenger.clock_mut(clock).pause_for(ms(3));
    panic_text(|| messenger.advance_clock(clock, ms(5)));
    messenger.advance(ms(3));
    assert_log(["a: Stab", "a: Roar"]);
}

#[test]
fn a_fast_clock_that_steps_over_a_deadline_never_reads_backwards() {
    let (mut messenger, [reader, fast]) = with_probes(["reader", "fast"]);
    let clock = messenger.own_clock(fast);
    messenger.clock_mut(clock).set_speed(10.0).unwrap();
    let readings = std::rc::Rc::new(std::cell::RefCell::new(Vec::new()));
    for (probe, nanos) in [(reader, 1), (fast, 7), (reader, 1), (fast, 8), (reader, 1)] {
        let readings = readings.clone();
        let number = messenger.timers(Timers::all()).count() as u32;
        messenger[probe].on(Ping(number), move |cx| readings.borrow_mut().push(cx.clock(clock).now().as_nanos()));
        messenger.schedule(Ping(number), Timer::after(Duration::from_nanos(nanos)).to(probe));
    }
    messenger.advance(ms(1));
    assert_eq!(*readings.borrow(), [7, 7, 8, 8, 10]);
}
