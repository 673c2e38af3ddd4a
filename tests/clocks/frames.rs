//! A clock's firings do not depend on how time is cut into frames.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::common::*;

const TOTAL: u64 = 600;
const KEYS: [&str; 4] = ["a", "b", "c", "d"];

/// What the handler of `Ping(n)` does is the `n`th of these. No delay is zero, for that is tied to frames.
#[derive(Clone, Copy, Debug)]
enum Deed {
    After { delay: u64, ping: u32, key: usize },
    Every { period: u64, times: u32, ping: u32, key: usize },
    Sleep { delay: u64 },
    Cancel { key: usize },
    Stun { key: usize, delay: u64 },
    Reset { key: usize, delay: u64 },
}

const DEEDS: u32 = 8;

fn deed() -> impl Strategy<Value = Deed> {
    (0..8, 1..40_u64, 1..9_u32, 0..DEEDS, 0..KEYS.len()).prop_map(|(kind, delay, times, ping, key)| match kind {
        0 | 1 => Deed::After { delay, ping, key },
        2 | 3 => Deed::Every { period: delay, times, ping, key },
        4 => Deed::Sleep { delay },
        5 => Deed::Cancel { key },
        6 => Deed::Stun { key, delay },
        _ => Deed::Reset { key, delay },
    })
}

fn perform(deed: Deed, cx: &mut Context) {
    let keyed = |key: usize| Timers::all().key(KEYS[key]);
    match deed {
        Deed::After { delay, ping, key } => _ = cx.schedule(Ping(ping), Timer::after(ns(delay)).key(KEYS[key])),
        Deed::Every { period, times, ping, key } => {
            cx.schedule(Ping(ping), Timer::every(ns(period)).times(times).key(KEYS[key]));
        }
        Deed::Sleep { delay } => {
            cx.spawn(async move |task| {
                task.sleep(ns(delay)).await;
                task.run(|cx| cx.broadcast(Roar)).await;
            });
        }
        Deed::Cancel { key } => _ = cx.cancel(keyed(key)),
        Deed::Stun { key, delay } => {
            // One that is due this very moment would come back with a zero delay.
            if cx.timers(keyed(key)).all(|timer| !timer.remaining.is_zero()) {
                cx.pause(keyed(key));
                cx.schedule(Stab, Timer::after(ns(delay)));
            }
        }
        Deed::Reset { key, delay } => {
            for timer in cx.timers(keyed(key)) {
                cx.reset(timer.id, ns(delay));
            }
        }
    }
}

/// Plays `TOTAL` nanoseconds, with a frame ending at each of `cuts`, and gives what was heard and when.
fn play(deeds: &[Deed], periods: &[u64], speed: f64, mut cuts: Vec<u64>) -> Vec<String> {
    let (mut messenger, [a]) = with_timed_probes(["a"]);
    let deeds = deeds.to_vec();
    messenger[a].on_each(move |ping: &Ping, cx| perform(deeds[ping.0 as usize], cx));
    messenger[a].on(Stab, |cx| cx.resume(Timers::all()));
    messenger.clock_mut(ClockId::MAIN).set_speed(speed).unwrap();
    for (ping, &period) in (0..).zip(periods) {
        messenger.schedule(Ping(ping), Timer::every(ns(period)));
    }

    cuts.extend([0, TOTAL]);
    cuts.sort_unstable();
    cuts.windows(2).for_each(|frame| messenger.advance(ns(frame[1] - frame[0])));
    note(format!("ends at {:?}", now(&messenger)));
    take_log()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_frames_give_the_firings_of_one_long_frame(
        deeds in vec(deed(), DEEDS as usize),
        periods in vec(5..60_u64, 1..5),
        speed in 0.2..2.0,
        cuts in vec(0..=TOTAL, 1..200),
    ) {
        let unbroken = play(&deeds, &periods, speed, Vec::new());
        prop_assert!(unbroken.len() > 2);
        prop_assert_eq!(play(&deeds, &periods, speed, cuts), unbroken);
    }
}
