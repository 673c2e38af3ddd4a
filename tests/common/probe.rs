//! A listener that notes what it hears, and reacts as a test tells it to.

use std::any::Any;
use std::fmt::Debug;

use messenger::prelude::*;

use super::*;

type Reaction = Box<dyn FnMut(&dyn Any, &mut Context)>;

pub struct Probe {
    pub name: &'static str,
    notes_time: bool,
    reactions: Vec<Reaction>,
}

impl Probe {
    /// Notes lines such as `a: Ping(1)`.
    pub fn new(name: &'static str) -> Self {
        Self { name, notes_time: false, reactions: Vec::new() }
    }

    /// Notes lines such as `a: Ping(1) at 5ms`, by its own clock.
    pub fn timed(name: &'static str) -> Self {
        Self { notes_time: true, ..Self::new(name) }
    }

    /// Reacts to every `M`, after noting it.
    pub fn on_each<M: Message, R>(&mut self, mut react: impl FnMut(&M, &mut Context) -> R + 'static) {
        self.reactions.push(Box::new(move |message, cx| {
            if let Some(message) = message.downcast_ref() {
                react(message, cx);
            }
        }));
    }

    /// Reacts to every message that equals `cue`, after noting it.
    pub fn on<M: Message + PartialEq, R>(&mut self, cue: M, mut react: impl FnMut(&mut Context) -> R + 'static) {
        self.on_each(move |message: &M, cx| (*message == cue).then(|| react(cx)));
    }

    pub fn panic_on<M: Message + PartialEq>(&mut self, cue: M) {
        self.on::<M, ()>(cue, |_| panic!("boom"));
    }

    fn hear<M: Message + Debug>(&mut self, message: &M, cx: &mut Context) {
        let time = if self.notes_time { format!(" at {:?}", cx.now()) } else { String::new() };
        note(format!("{}: {message:?}{time}", self.name));
        for react in &mut self.reactions {
            react(message, cx);
        }
    }
}

/// Registers a probe for each name, listening to everything.
pub fn probes<const N: usize>(messenger: &mut Messenger, names: [&'static str; N]) -> [Id<Probe>; N] {
    names.map(|name| messenger.register(Probe::new(name), All))
}

/// A new messenger with a probe for each name.
pub fn with_probes<const N: usize>(names: [&'static str; N]) -> (Messenger, [Id<Probe>; N]) {
    let mut messenger = Messenger::new();
    let ids = probes(&mut messenger, names);
    (messenger, ids)
}

/// A new messenger with a timed probe for each name.
pub fn with_timed_probes<const N: usize>(names: [&'static str; N]) -> (Messenger, [Id<Probe>; N]) {
    let mut messenger = Messenger::new();
    let ids = names.map(|name| messenger.register(Probe::timed(name), All));
    (messenger, ids)
}

macro_rules! hears {
    ($($handler:ident::$method:ident($message:ty);)*) => {$(
        #[handler]
        impl $handler for Probe {
            fn $method(&mut self, message: &$message, cx: &mut Context) {
                self.hear(message, cx);
            }
        }
    )*};
}

hears! {
    OnPing::_on_ping(Ping);
    OnPong::_on_pong(Pong);
    OnRoar::_on_roar(Roar);
    OnStab::_on_stab(Stab);
    OnWeather::_on_weather(Weather);
    OnSeason::_on_season(Season);
    OnMoved::_on_moved(Moved);
    OnSpark::_on_spark(Spark);
}

#[handler]
impl OnVote for Probe {
    fn _on_vote(&mut self, vote: &mut Vote, cx: &mut Context) {
        self.hear(vote, cx);
        vote.0 += 1;
    }
}
