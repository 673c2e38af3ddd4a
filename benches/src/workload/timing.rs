//! The loops that schedule, fire, cancel and save timers.

use std::time::Duration;

use super::{Payload, Round, Size, payloads, random};

pub const FRAME: Duration = Duration::from_millis(16);

/// Every timer is due within this many frames, which make a minute.
pub const FRAMES: u32 = 3_750;

/// One timer in this many escapes being cancelled, to give the checksum something to add.
const SPARED_ONE_IN: usize = 100;

/// A timer store with one listener, which adds up the payloads that fire.
pub trait Schedule: Default + 'static {
    type Handle: Copy;

    fn schedule(&mut self, delay: Duration, payload: Payload) -> Self::Handle;
    fn advance(&mut self, step: Duration);
    fn total(&self) -> u64;
}

pub trait Cancel: Schedule {
    fn cancel(&mut self, timer: Self::Handle);
}

#[cfg(feature = "serde")]
pub trait Save: Schedule {
    type Snapshot;

    fn save(&mut self) -> Self::Snapshot;
    fn restore(&mut self, snapshot: &Self::Snapshot);
}

pub fn fire<T: Schedule>(size: Size) -> Round {
    let mut timers = T::default();
    let delays = delays(size.items);
    Box::new(move |watch| {
        watch.time(|| {
            schedule_all(&mut timers, &delays).for_each(drop);
            fire_all(&mut timers)
        })
    })
}

pub fn cancel<T: Cancel>(size: Size) -> Round {
    let mut timers = T::default();
    let delays = delays(size.items);
    Box::new(move |watch| {
        let mut handles: Vec<_> = schedule_all(&mut timers, &delays).collect();
        random().shuffle(&mut handles);
        watch.time(|| {
            for &handle in &handles[size.items / SPARED_ONE_IN..] {
                timers.cancel(handle);
            }
            // Timed too, so that a store which only marks its timers pays for clearing them.
            fire_all(&mut timers)
        })
    })
}

pub fn idle<T: Schedule>(size: Size) -> Round {
    // Ten years: no run has frames enough to get there.
    const FAR_OFF: Duration = Duration::from_secs(10 * 365 * 24 * 60 * 60);

    let mut timers = T::default();
    let delays: Vec<_> = delays(size.items).into_iter().map(|delay| FAR_OFF + delay).collect();
    schedule_all(&mut timers, &delays).for_each(drop);
    Box::new(move |watch| {
        // Due just after the idle frames, to prove that their time passed.
        timers.schedule(FRAME * (size.operations as u32 + 1), Payload::new(1));
        watch.time(|| (0..size.operations).for_each(|_| timers.advance(FRAME)));
        timers.advance(FRAME);
        timers.total()
    })
}

#[cfg(feature = "serde")]
pub fn save<T: Save>(size: Size) -> Round {
    let mut timers = filled::<T>(size);
    Box::new(move |watch| {
        let snapshot = watch.time(|| timers.save());
        let mut loaded = T::default();
        loaded.restore(&snapshot);
        fire_all(&mut loaded)
    })
}

#[cfg(feature = "serde")]
pub fn restore<T: Save>(size: Size) -> Round {
    let snapshot = filled::<T>(size).save();
    Box::new(move |watch| {
        let mut loaded = T::default();
        watch.time(|| loaded.restore(&snapshot));
        fire_all(&mut loaded)
    })
}

#[cfg(feature = "serde")]
fn filled<T: Schedule>(size: Size) -> T {
    let mut timers = T::default();
    schedule_all(&mut timers, &delays(size.items)).for_each(drop);
    timers
}

/// Random delays of up to a minute.
pub fn delays(count: usize) -> Vec<Duration> {
    let longest = (FRAME * FRAMES).as_nanos() as u64;
    let mut random = random();
    (0..count).map(|_| Duration::from_nanos(random.u64(1..=longest))).collect()
}

fn schedule_all<T: Schedule>(timers: &mut T, delays: &[Duration]) -> impl Iterator<Item = T::Handle> {
    let entries = delays.iter().zip(payloads(delays.len()));
    entries.map(|(&delay, payload)| timers.schedule(delay, payload))
}

/// Runs a minute of frames. The checksum changes if any timer fires in the wrong one.
fn fire_all<T: Schedule>(timers: &mut T) -> u64 {
    (0..FRAMES).fold(0, |checksum, _| {
        timers.advance(FRAME);
        checksum.wrapping_add(timers.total())
    })
}
