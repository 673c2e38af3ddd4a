//! Thousands of timers, changed at random, against a plain list.

use std::mem;

use crate::common::*;

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Due(u64),
    Paused { remaining: u64 },
    Ended,
}

struct Entry {
    id: TimerId,
    status: Status,
    period: Option<u64>,
}

/// Notes the moment of each firing, and the timer's place in the list.
#[derive(Default)]
struct Firings(Vec<(u64, u32)>);

#[handler]
impl OnPing for Firings {
    fn _on_ping(&mut self, ping: &Ping, cx: &mut Context) {
        self.0.push((cx.now().as_nanos() as u64, ping.0));
    }
}

/// A messenger, and a list of what it should hold in the order scheduled.
struct Pair {
    messenger: Messenger,
    firings: Id<Firings>,
    list: Vec<Entry>,
    now: u64,
}

impl Pair {
    fn new() -> Self {
        let mut messenger = Messenger::new();
        let firings = messenger.register(Firings::default(), All);
        Self { messenger, firings, list: Vec::new(), now: 0 }
    }

    fn schedule(&mut self, delay: u64, repeats: bool) {
        let timer = if repeats { Timer::every(ns(delay)) } else { Timer::after(ns(delay)) };
        let id = self.messenger.schedule(Ping(self.list.len() as u32), timer);
        self.list.push(Entry { id, status: Status::Due(self.now + delay), period: repeats.then_some(delay) });
    }

    fn cancel(&mut self, index: usize) {
        let entry = &mut self.list[index];
        assert_eq!(self.messenger.cancel(entry.id), usize::from(entry.status != Status::Ended));
        entry.status = Status::Ended;
    }

    fn toggle_pause(&mut self, index: usize) {
        let entry = &mut self.list[index];
        let (changed, status) = match entry.status {
            Status::Due(moment) => (self.messenger.pause(entry.id), Status::Paused { remaining: moment - self.now }),
            Status::Paused { remaining } => (self.messenger.resume(entry.id), Status::Due(self.now + remaining)),
            Status::Ended => (self.messenger.pause(entry.id), Status::Ended),
        };
        assert_eq!(changed, usize::from(status != Status::Ended));
        entry.status = status;
    }

    fn reset(&mut self, index: usize, delay: u64) {
        let entry = &mut self.list[index];
        assert_eq!(self.messenger.reset(entry.id, ns(delay)), entry.status != Status::Ended);
        entry.period = entry.period.and(Some(delay));
        entry.status = match entry.status {
            Status::Due(_) => Status::Due(self.now + delay),
            Status::Paused { .. } => Status::Paused { remaining: delay },
            Status::Ended => Status::Ended,
        };
    }

    fn advance(&mut self, frame: u64) {
        self.now += frame;
        let mut expected = Vec::new();
        for (index, entry) in (0..).zip(&mut self.list) {
            while let Status::Due(moment) = entry.status
                && moment <= self.now
            {
                expected.push((moment, index));
                entry.status = entry.period.map_or(Status::Ended, |period| Status::Due(moment + period));
            }
        }
        expected.sort_unstable();
        self.messenger.advance(ns(frame));
        assert_eq!(mem::take(&mut self.messenger[self.firings].0), expected);
        self.check_what_is_pending();
    }

    fn check_what_is_pending(&self) {
        let pending = self.list.iter().filter_map(|entry| match entry.status {
            Status::Due(moment) => Some((entry.id, ns(moment - self.now), false)),
            Status::Paused { remaining } => Some((entry.id, ns(remaining), true)),
            Status::Ended => None,
        });
        let listed = self.messenger.timers(Timers::all()).map(|timer| (timer.id, timer.remaining, timer.paused));
        assert!(listed.eq(pending.clone()), "the pending timers differ at {} ns", self.now);
        let running = pending.filter(|&(.., paused)| !paused);
        assert_eq!(self.messenger.next_due(), running.map(|(_, remaining, _)| remaining).min());
    }
}

#[test]
fn random_changes_fire_as_a_sorted_list_says() {
    // A narrow spread makes long runs of equal deadlines; a wide one makes them all differ.
    for spread in [20, 2000, 1_000_000_000] {
        let (mut pair, mut dice) = (Pair::new(), Dice(spread));
        for round in 0..24 {
            // The crowd grows and shrinks by turns.
            let newcomers = if round % 8 < 2 { 2000 } else { 20 };
            (0..newcomers).for_each(|_| pair.schedule(1 + dice.below(spread), dice.below(20) == 0));
            for _ in 0..1500 {
                let index = pair.list.len() - 1 - dice.below(pair.list.len().min(5000) as u64) as usize;
                match dice.below(3) {
                    0 => pair.cancel(index),
                    1 => pair.toggle_pause(index),
                    _ => pair.reset(index, 1 + dice.below(spread)),
                }
            }
            pair.advance(dice.below(spread / 5));
        }
        pair.advance(spread);
    }
}

#[test]
fn a_crowd_scheduled_in_order_survives_losing_whole_stretches() {
    let orders: [fn(u64) -> u64; 3] = [|index| 1 + index, |index| 4000 - index, |_| 3000];
    for delay_of in orders {
        let mut pair = Pair::new();
        (0..4000).for_each(|index| pair.schedule(delay_of(index), false));
        (0..700).chain((1200..3000).rev()).chain(3300..4000).for_each(|index| pair.cancel(index));
        pair.advance(900);
        (0..2000).for_each(|index| pair.schedule(delay_of(2 * index), false));
        pair.advance(4000);
        assert_eq!(pair.messenger.next_due(), None);
    }
}
