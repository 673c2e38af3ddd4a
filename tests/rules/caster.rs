//! A listener like a probe, whose reactions are given the listener itself and so can nest.

use std::any::Any;
use std::fmt::Debug;
use std::rc::Rc;

use crate::common::*;

type Reaction = Rc<dyn Fn(&mut Caster, &dyn Any, &mut Context)>;

/// Notes lines such as `caster: Ping(1)`.
#[derive(Default)]
pub struct Caster {
    reactions: Vec<Reaction>,
}

impl Caster {
    /// Reacts to every `M`, after noting it.
    pub fn on_each<M: Message, R>(&mut self, react: impl Fn(&mut Self, &M, &mut Context) -> R + 'static) {
        self.reactions.push(Rc::new(move |me, message, cx| {
            if let Some(message) = message.downcast_ref() {
                react(me, message, cx);
            }
        }));
    }

    /// Reacts to every message that equals `cue`, after noting it.
    pub fn on<M: Message + PartialEq, R>(&mut self, cue: M, react: impl Fn(&mut Self, &mut Context) -> R + 'static) {
        self.on_each(move |me, message: &M, cx| (*message == cue).then(|| react(me, cx)));
    }

    fn hear<M: Message + Debug>(&mut self, message: &M, cx: &mut Context) {
        note(format!("caster: {message:?}"));
        self.reactions.clone().iter().for_each(|react| react(self, message, cx));
    }
}

/// A new messenger with a caster, and after it a probe for each name.
pub fn with_caster<const N: usize>(names: [&'static str; N]) -> (Messenger, Id<Caster>, [Id<Probe>; N]) {
    let mut messenger = Messenger::new();
    let caster = messenger.register(Caster::default(), All);
    let probes = probes(&mut messenger, names);
    (messenger, caster, probes)
}

#[handler]
impl OnPing for Caster {
    fn _on_ping(&mut self, ping: &Ping, cx: &mut Context) {
        self.hear(ping, cx);
    }
}

#[handler]
impl OnVote for Caster {
    fn _on_vote(&mut self, vote: &mut Vote, cx: &mut Context) {
        self.hear(vote, cx);
        vote.0 += 100;
    }
}

#[handler]
impl OnWeather for Caster {
    fn _on_weather(&mut self, weather: &Weather, cx: &mut Context) {
        self.hear(weather, cx);
    }
}
