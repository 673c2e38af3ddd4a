//! A long, seeded game in which objects, timers, wires and tasks are made and removed throughout.
//!
//! `.ci/soak` runs the long form in each build profile. It compares the digests that they print.

#[path = "../support/counting.rs"]
mod counting;

use std::time::Duration;

use messenger::prelude::*;

const OBJECTS: usize = 300;

#[derive(Message, Clone)]
struct Blow(u64);

#[derive(Message)]
#[message(coalesce, max_age_ms = 40)]
struct Moved(u64);

#[derive(Message)]
#[message(sticky)]
struct Weather(u64);

/// Lent to every handler. Dice and log are one state, so any change of order changes all that follows.
struct World {
    digest: u64,
    /// Counted once each: at the body or the wire that it reaches.
    messages: u64,
    objects: Vec<Id<Group>>,
}

impl World {
    fn roll(&mut self, entry: u64) -> u64 {
        self.digest = (self.digest ^ entry).wrapping_mul(0x2545_F491_4F6C_DD1D).rotate_left(29).wrapping_add(1);
        self.digest >> 8
    }
}

fn hear(cx: &mut Context, entry: u64) -> u64 {
    let now = cx.now().as_nanos() as u64;
    let world = cx.state::<World>();
    world.messages += 1;
    world.roll(entry ^ now)
}

struct Body(u64);

#[handler]
impl OnBlow for Body {
    fn _on_blow(&mut self, blow: &Blow, cx: &mut Context) {
        let roll = hear(cx, blow.0 ^ self.0);
        let (victim, delay) = ((roll >> 8) as usize % OBJECTS, Duration::from_micros(roll % 90_000));
        let other = cx.state::<World>().objects[victim];
        match roll % 32 {
            0 => {
                cx.enqueue(Moved(roll));
                cx.remove(other);
                cx.state::<World>().objects[victim] = spawn(cx, roll);
            }
            1..=6 => cx.send_to(other, Blow(roll)),
            7..=10 => cx.enqueue_to(other, Blow(roll)),
            11..=14 => _ = cx.schedule(Blow(roll), Timer::after(delay).to(other).key("blow")),
            15..=20 => cx.enqueue(Moved(roll)),
            21 => cx.set_enabled(other, roll & 0x300 != 0),
            22 => _ = cx.pause(Timers::of(other)),
            23..=25 => _ = cx.resume(Timers::of(other)),
            _ => {}
        }
    }
}

#[handler(priority = 1)]
impl OnWeather for Body {
    fn _on_weather(&mut self, weather: &Weather, cx: &mut Context) {
        self.0 = cx.state::<World>().roll(weather.0);
    }
}

fn spawn(cx: &mut Context, seed: u64) -> Id<Group> {
    let object = cx.group();
    let body = cx.register_in(object, Body(seed), ());
    cx.subscribe::<Weather, _>(body);
    cx.connect(Wire::on::<Moved>().from(object).owner(object).run(|moved, cx| _ = hear(cx, moved.0)));
    cx.schedule(Blow(seed), Timer::every(Duration::from_micros(10_000 + seed % 20_000)).to(object).owner(object));
    let start = Wire::on::<Blow>().owner(object).once().call(body, |_, _, cx| {
        cx.spawn(async |task| {
            loop {
                let blow = task.timeout(Duration::from_millis(15), task.next::<Blow>()).await;
                task.run(|cx| cx.state::<World>().roll(blow.map_or(0, |blow| blow.0))).await;
            }
        });
    });
    cx.connect(start);
    object
}

/// Plays until so many messages have been delivered, and gives the digest of all that happened.
fn play(messages: u64) -> u64 {
    let (mut messenger, mut world) = (Messenger::new(), World { digest: 1, messages: 0, objects: Vec::new() });
    world.objects = messenger.run(|cx| (0..OBJECTS as u64).map(|seed| spawn(cx, seed * 7_919)).collect());
    let (mut frames, mut held) = (0_u64, Vec::with_capacity(10));
    while held.len() < 10 {
        frames += 1;
        let mut game = messenger.lend(&mut world);
        game.advance(Duration::from_millis(16));
        game.process_within(Budget::messages(if frames % 8 < 4 { 20 } else { 1_000 }));
        if frames % 64 == 0 {
            game.broadcast(Weather(frames));
        }
        if world.messages > messages / 10 * (held.len() as u64 + 1) {
            held.push(counting::held());
        }
    }
    println!("{} messages in {frames} frames; bytes held at each tenth: {held:?}", world.messages);
    assert!(held[9] < held[2] + held[2] / 5, "memory grew: {held:?}");
    world.digest
}

#[test]
fn the_same_seed_gives_the_same_game() {
    assert_eq!(play(50_000), play(50_000));
}

#[test]
#[ignore = "takes a minute even when optimised"]
fn memory_stays_flat_over_a_hundred_million_messages() {
    println!("digest {:016x}", play(100_000_000));
}
