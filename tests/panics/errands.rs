//! The strands of the game. Each has a listener and messages of its own, and they share the queue and the clock.

use std::time::Duration;

use messenger::prelude::*;

use crate::fuse::{Errand, Point, Token};

#[derive(Message, Clone)]
pub struct Note(pub Token, pub &'static str);

#[derive(Message)]
#[message(mutable)]
struct Question(Token);

#[derive(Message)]
#[message(coalesce)]
struct Move(Token, u8);

#[derive(Message)]
#[message(max_age_ms = 1)]
struct Spark(Token);

#[derive(Message)]
#[message(sticky, transient)]
struct Weather(Token, u8);

#[derive(Message)]
pub struct Rumour(pub Token);

/// Acts only on its own errand's messages.
pub struct Clerk(pub Token);

#[handler]
impl OnNote for Clerk {
    fn _on_note(&mut self, Note(token, text): &Note, cx: &mut Context) {
        if token.errand != self.0.errand {
            return;
        }
        match *text {
            "answer" => (1..=2).for_each(|it| cx.send_to(cx.id(), Note(token.another(), ["", "echo", "again"][it]))),
            "ask" => cx.ask_then(Question(token.another()), |answer, _| answer.0.does(Point::Answer, "answered")),
            "resign" => drop(cx.remove(cx.id())),
            _ => {}
        }
        token.does(Point::Handler, if *text == "tick" { format!("{:?}", cx.now()) } else { (*text).to_owned() });
    }
}

#[handler]
impl OnQuestion for Clerk {
    fn _on_question(&mut self, Question(token): &mut Question, _: &mut Context) {
        if token.errand == self.0.errand {
            token.does(Point::Handler, "asked");
        }
    }
}

#[handler]
impl OnMove for Clerk {
    fn _on_move(&mut self, Move(token, step): &Move, _: &mut Context) {
        token.does(Point::Handler, format!("moved to {step}"));
    }
}

#[handler]
impl OnSpark for Clerk {
    fn _on_spark(&mut self, Spark(token): &Spark, _: &mut Context) {
        // Whether it expires depends on when the others' panics cut a batch short.
        crate::fuse::pass(Point::Handler, token.errand);
    }
}

struct Farmer(Token, u8);

#[handler]
impl OnWeather for Farmer {
    fn _on_weather(&mut self, Weather(token, day): &Weather, _: &mut Context) {
        self.0.does(Point::Handler, format!("farmer {} sees day {day} of {:?}", self.1, token.errand));
    }
}

pub const fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// One call from the game loop.
pub type Call = Box<dyn FnOnce(&mut Messenger)>;

/// The calls that set every errand going, for one of the copies that run side by side.
pub fn calls(messenger: &mut Messenger, copy: u8) -> Vec<Call> {
    let mut calls = Vec::<Call>::new();
    let mut errand = |name, steps: &[fn(&mut Messenger, Id<Clerk>, Token)]| {
        let errand = Errand(name, copy);
        let clerk = messenger.register(Clerk(Token::new(errand)), General);
        for &step in steps {
            calls.push(Box::new(move |messenger| step(messenger, clerk, Token::new(errand))));
        }
    };
    errand("queue", &[|messenger, _, token| messenger.enqueue(Note(token, "answer"))]);
    errand("broadcast", &[|messenger, _, token| _ = messenger.broadcast(Note(token, "answer"))]);
    errand("direct", &[|messenger, clerk, token| _ = messenger.send_to(clerk, Note(token, "answer"))]);
    errand("remote", &[|messenger, _, token| drop(messenger.remote().enqueue(Note(token, "answer")))]);
    errand("question", &[|messenger, clerk, token| messenger.enqueue_to(clerk, Note(token, "ask"))]);
    errand("expiry", &[|messenger, clerk, token| messenger.enqueue_to(clerk, Spark(token))]);
    errand("unheard", &[|messenger, _, token| messenger.enqueue(Rumour(token))]);
    errand("timer", &[|messenger, _, token| _ = messenger.schedule(Note(token, "answer"), Timer::after(ms(3)))]);
    errand(
        "repeat",
        &[|messenger, _, token| _ = messenger.schedule(Note(token, "tick"), Timer::every(ms(2)).times(3))],
    );
    errand("coalescing", &[coalesce::<1>, coalesce::<2>]);
    errand("cancelling", &[schedule_keyed, schedule_keyed, schedule_owned, schedule_owned, cancel]);
    errand("removal", &[furnish, |messenger, clerk, token| messenger.enqueue_to(clerk, Note(token, "resign"))]);
    errand("guard", &[furnish, bequeath]);
    errand(
        "wire",
        &[connect, |messenger, clerk, token| _ = messenger.with(clerk, |_, cx| cx.enqueue(Note(token, "in")))],
    );
    errand("tap", &[tap, |messenger, _, token| messenger.enqueue(Note(token, "seen"))]);
    errand("task", &[spawn, |messenger, _, token| _ = messenger.schedule(Note(token, "wake"), Timer::after(ms(4)))]);
    if copy == 0 {
        errand("sticky", &[farm::<1>, forecast::<1>, farm::<2>, forecast::<2>, farm::<3>]);
    }
    calls
}

fn coalesce<const STEP: u8>(messenger: &mut Messenger, clerk: Id<Clerk>, token: Token) {
    messenger.enqueue_to(clerk, Move(token, STEP));
}

fn schedule_keyed(messenger: &mut Messenger, clerk: Id<Clerk>, token: Token) {
    messenger.schedule(Note(token, "replaced"), Timer::after(ms(1000)).owner(clerk).key("one"));
}

fn schedule_owned(messenger: &mut Messenger, clerk: Id<Clerk>, token: Token) {
    messenger.schedule(Note(token, "cancelled"), Timer::after(ms(1000)).owner(clerk));
}

fn cancel(messenger: &mut Messenger, clerk: Id<Clerk>, _token: Token) {
    messenger.cancel(Timers::of(clerk));
}

/// Gives a clerk one of each thing that ends with it.
fn furnish(messenger: &mut Messenger, clerk: Id<Clerk>, token: Token) {
    let (part, timer, wire) = (token.another(), token.another(), token.another());
    messenger.register_in(clerk, part, ());
    messenger.schedule(Note(timer, "orphaned"), Timer::after(ms(1000)).owner(clerk));
    messenger.connect(Wire::on::<Rumour>().from(clerk).run(move |_, _| wire.does(Point::Action, "rumoured")));
    messenger.with(clerk, |_, cx| {
        cx.spawn_transient(async move |task| {
            task.sleep(ms(1000)).await;
            token.does(Point::Task, "outlived its listener");
        })
    });
}

/// Its `Drop` removes a listener and sends through a remote.
#[derive(Message)]
struct Testament {
    token: Token,
    remote: Remote,
    _guard: Guard,
}

impl Drop for Testament {
    fn drop(&mut self) {
        drop(self.remote.enqueue(Rumour(self.token.another())));
    }
}

fn bequeath(messenger: &mut Messenger, clerk: Id<Clerk>, token: Token) {
    let testament = Testament { token, remote: messenger.remote(), _guard: messenger.guard(clerk) };
    messenger.schedule(testament, Timer::after(ms(1)));
}

fn connect(messenger: &mut Messenger, clerk: Id<Clerk>, token: Token) {
    let wire = Wire::on::<Note>().from(clerk).once().map(|note| {
        note.0.does(Point::Map, "mapped");
        Note(note.0.another(), "out")
    });
    let wire = wire.filter(|note| {
        note.0.does(Point::Filter, "filtered");
        true
    });
    let wire = wire.post(move |_, _| token.does(Point::Post, "posted"));
    messenger.connect(wire.call(clerk, |_, note, _| note.0.does(Point::Action, "acted")));
}

fn tap(messenger: &mut Messenger, _: Id<Clerk>, token: Token) {
    messenger.tap(All, move |message, _| {
        if message.downcast_ref::<Note>().is_some_and(|note| note.0.errand == token.errand) {
            token.does(Point::Tap, "tapped");
        }
    });
}

fn spawn(messenger: &mut Messenger, clerk: Id<Clerk>, token: Token) {
    let errand = token.errand;
    messenger.with(clerk, |_, cx| {
        cx.spawn_transient(async move |task| {
            token.does(Point::Task, "began");
            task.sleep(ms(1)).await;
            task.with(clerk, |clerk, _| clerk.0.does(Point::Task, "stepped")).await;
            let is_wanted = move |note: &Note| {
                let is_ours = note.0.errand == errand;
                is_ours.then(|| note.0.does(Point::Predicate, "chose")).is_some()
            };
            let _note = task.next_where(is_wanted).await;
            task.next_frame().await;
            token.does(Point::Task, "ended");
        })
    });
}

fn farm<const NUMBER: u8>(messenger: &mut Messenger, _: Id<Clerk>, token: Token) {
    messenger.register(Farmer(token, NUMBER), General);
}

fn forecast<const DAY: u8>(messenger: &mut Messenger, _: Id<Clerk>, token: Token) {
    messenger.broadcast(Weather(token, DAY));
}
