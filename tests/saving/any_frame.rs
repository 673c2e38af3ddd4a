//! A run that is saved and restored at any frame delivers exactly what the unbroken run does.

use std::time::Duration;

use messenger::prelude::*;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde::{Deserialize, Serialize};

use crate::cast::*;
use crate::formats::{FORMATS, GameSave};

const PATHS: [&str; 4] = ["warrior", "orc", "orc/sword", "troll"];
const CLOCKS: [&str; 3] = ["main", "haste", "menu"];

/// Has whoever hears it act, so that acts also happen inside timers and batches.
#[derive(Clone, Debug, Message, Serialize, Deserialize)]
#[message(save)]
struct Order(Box<Act>);

#[handler]
impl OnOrder for Fighter {
    fn _on_order(&mut self, order: &Order, cx: &mut Context) {
        self.0.push(format!("{}: {order:?} at {:?}, {} periods", name(cx, cx.id()), cx.now(), cx.periods()));
        order.0.perform(cx);
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Letter {
    Stab(u32),
    Moved(u32),
    Shout(u32),
    Weather(u32),
    Taunt(usize),
    Order(Order),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct When {
    ms: u64,
    /// How often, and whether it skips missed periods.
    repeat: Option<(Option<u32>, bool)>,
    /// With none, it takes its clock by default.
    clock: Option<usize>,
    first: Option<u64>,
    key: Option<u8>,
    unowned: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Act {
    /// To whom, and through a timer or else the queue.
    Send(Letter, Option<usize>, Option<When>),
    Cancel(usize, u8),
    PauseTimers(usize, bool),
    ResetFirst(u64),
    PauseClock(usize, bool),
    Stun(usize, u64),
    Speed(usize, u32),
    Remove(usize),
}

impl When {
    fn timer(&self, cx: &mut Context) -> Timer {
        let mut timer = match self.repeat {
            None => Timer::after(ms(self.ms)),
            Some((times, skips)) => {
                let timer = Timer::every(ms(self.ms + 50)).missed(if skips { Missed::Once } else { Missed::CatchUp });
                times.into_iter().fold(timer, Timer::times)
            }
        };
        timer = self.first.filter(|_| self.repeat.is_some()).map(ms).into_iter().fold(timer, Timer::first_after);
        timer = self.clock.map(|which| clock(which, cx)).into_iter().fold(timer, Timer::on);
        timer = self.key.iter().map(u8::to_string).fold(timer, Timer::key);
        if self.unowned { timer.unowned() } else { timer }
    }
}

/// A named clock, or else a listener's own.
fn clock(which: usize, cx: &mut Context) -> ClockId {
    match CLOCKS.get(which) {
        Some(&"haste") => cx.add_clock_in(ClockId::MAIN, "haste"),
        Some(name) => cx.add_clock(name),
        None => cx.own_clock(cx.find(PATHS[which - CLOCKS.len()]).unwrap_or(cx.id())),
    }
}

fn send(message: impl Message, to: Option<ListenerId>, when: Option<&When>, cx: &mut Context) {
    match (when.map(|when| when.timer(cx)), to) {
        (Some(timer), _) => _ = cx.schedule(message, to.into_iter().fold(timer, Timer::to)),
        (None, Some(to)) => cx.enqueue_to(to, message),
        (None, None) => cx.enqueue(message),
    }
}

impl Act {
    fn perform(&self, cx: &mut Context) {
        let find = |cx: &Context, who: usize| cx.find(PATHS[who]).unwrap_or(cx.id());
        match *self {
            Self::Send(ref letter, to, ref when) => {
                let (to, when) = (to.map(|to| find(cx, to)), when.as_ref());
                match *letter {
                    Letter::Stab(number) => send(Stab(number), to, when, cx),
                    // A dead sender loads as nobody, so two of them would coalesce. The warrior never dies.
                    Letter::Moved(_) if cx.id() != find(cx, 0) => {}
                    Letter::Moved(number) => send(Moved(number), to, when, cx),
                    Letter::Shout(number) => send(Shout(number), to, when, cx),
                    Letter::Weather(number) => send(Weather(number), to, when, cx),
                    Letter::Taunt(whom) => send(Taunt { whom: find(cx, whom), backer: None }, to, when, cx),
                    Letter::Order(ref order) => send(order.clone(), to.or(Some(find(cx, 0))), when, cx),
                }
            }
            Self::Cancel(whose, key) => _ = cx.cancel(Timers::of(find(cx, whose)).key(key.to_string())),
            Self::PauseTimers(whose, true) => _ = cx.pause(Timers::of(find(cx, whose))),
            Self::PauseTimers(whose, false) => _ = cx.resume(Timers::of(find(cx, whose))),
            Self::ResetFirst(span) => _ = cx.timers(Timers::all()).next().map(|it| cx.reset(it.id, ms(span))),
            Self::PauseClock(which, paused) => {
                let clock = clock(which, cx);
                if paused { cx.clock_mut(clock).pause() } else { cx.clock_mut(clock).resume() }
            }
            Self::Stun(which, span) => {
                let clock = clock(which, cx);
                cx.clock_mut(clock).pause_for(ms(span));
            }
            Self::Speed(which, thirds) => {
                let clock = clock(which, cx);
                cx.clock_mut(clock).set_speed(f64::from(thirds) / 3.0).unwrap();
            }
            Self::Remove(who) => _ = cx.find(PATHS[who]).map(|id| cx.remove(id)),
        }
    }
}

fn acts(letters: impl Strategy<Value = Letter> + 'static) -> impl Strategy<Value = Act> {
    let (who, clock) = (|| 0..PATHS.len(), || 0..CLOCKS.len() + PATHS.len());
    let repeat = option::weighted(0.3, (option::of(1..4_u32), any::<bool>()));
    let when = (0..8_u64, repeat, option::of(clock()), option::of(0..400_u64), option::of(0..3_u8), any::<bool>());
    let when = when.prop_map(|(steps, repeat, clock, first, key, unowned)| When {
        ms: steps * 50,
        repeat,
        clock,
        first,
        key,
        unowned,
    });
    prop_oneof![
        30 => (letters, option::of(who()), option::of(when)).prop_map(|(letter, to, when)| Act::Send(letter, to, when)),
        2 => (who(), 0..3_u8).prop_map(|(whose, key)| Act::Cancel(whose, key)),
        4 => (who(), any::<bool>()).prop_map(|(whose, paused)| Act::PauseTimers(whose, paused)),
        2 => (50..300_u64).prop_map(Act::ResetFirst),
        4 => (clock(), prop::bool::weighted(0.3)).prop_map(|(clock, paused)| Act::PauseClock(clock, paused)),
        3 => (clock(), 0..300_u64).prop_map(|(clock, span)| Act::Stun(clock, span)),
        3 => (clock(), 0..8_u32).prop_map(|(clock, thirds)| Act::Speed(clock, thirds)),
        1 => (1..PATHS.len()).prop_map(Act::Remove),
    ]
}

fn plain_letters() -> impl Strategy<Value = Letter> {
    prop_oneof![
        (0..99_u32).prop_map(Letter::Stab),
        (0..99_u32).prop_map(Letter::Moved),
        (0..99_u32).prop_map(Letter::Shout),
        (0..99_u32).prop_map(Letter::Weather),
        (0..PATHS.len()).prop_map(Letter::Taunt),
    ]
}

#[derive(Clone, Debug)]
struct Frame {
    acts: Vec<(usize, Act)>,
    time: Duration,
    /// How many messages may be heard.
    budget: usize,
}

fn frames() -> impl Strategy<Value = Frame> {
    let orders = acts(plain_letters()).prop_map(|act| Letter::Order(Order(Box::new(act))));
    let acts = vec((0..PATHS.len(), acts(prop_oneof![2 => plain_letters(), 1 => orders])), 0..7);
    (acts, 0..5_u64, 0..2_u64, 1..4_usize).prop_map(|(acts, steps, nanos, budget)| Frame {
        acts,
        time: ms(steps * 50) + Duration::from_nanos(nanos),
        budget,
    })
}

struct Game {
    messenger: Messenger,
    log: Log,
}

impl Game {
    /// `padding` gives the listeners other ids and slots.
    fn new(padding: usize, is_alive: impl Fn(&str) -> bool) -> Self {
        let (mut messenger, log) = (Messenger::new(), Log::default());
        messenger.on_fault(|fault| assert!(matches!(fault, Fault::Lost { .. }), "{fault}"));
        for path in PATHS.into_iter().filter(|path| is_alive(path)) {
            (0..padding).for_each(|_| _ = messenger.group());
            let fighter = messenger.register(Fighter(log.clone()), All);
            let (owner, key) = path.split_once('/').unwrap_or(("", path));
            messenger.find(owner).map(|owner| messenger.set_owner(fighter, owner)).transpose().unwrap();
            messenger.set_key(fighter, key).unwrap();
        }
        Self { messenger, log }
    }

    fn play(&mut self, frame: &Frame) -> Vec<String> {
        for (who, act) in &frame.acts {
            let fighter = self.messenger.find(PATHS[*who]).and_then(ListenerId::typed::<Fighter>);
            fighter.and_then(|fighter| self.messenger.with(fighter, |_, cx| act.perform(cx)));
        }
        // A message whose target is gone is transient, so it must not count towards the budget.
        let (mut heard, mut batches) = (self.log.take(), 0);
        self.messenger.process_within(Budget::until(|| {
            let lines = self.log.take();
            batches += usize::from(!lines.is_empty());
            heard.extend(lines);
            batches >= frame.budget
        }));
        self.messenger.advance(frame.time);
        heard.extend(self.log.take());
        // A dead sender loads as nobody.
        heard.iter().map(|line| line.replace(" from stale", "")).collect()
    }
}

fn seeded() -> Config {
    Config { cases: 200, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_restored_run_delivers_what_the_unbroken_run_does(frames in vec(frames(), 1..12)) {
        let (mut unbroken, mut restored) = (Game::new(0, |_| true), Vec::new());
        for (frame, format) in frames.iter().zip(FORMATS.iter().cycle()) {
            let save = (format.read)(&(format.write)(&GameSave::of(&unbroken.messenger))).unwrap();
            let mut game = Game::new(3, |path| unbroken.messenger.find(path).is_some());
            game.messenger.restore(&save.messenger).unwrap();
            game.messenger.run(|_| ());
            prop_assert_eq!(game.log.take(), NOTHING);
            restored.push(game);

            let expected = unbroken.play(frame);
            for game in &mut restored {
                prop_assert_eq!(&game.play(frame), &expected);
            }
        }
        for game in &restored {
            prop_assert_eq!(game.messenger.save(), unbroken.messenger.save());
        }
    }
}
