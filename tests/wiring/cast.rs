//! The messages and listeners that the files name, and short ways to try a file.

use std::cell::RefCell;
use std::fmt::Debug;
use std::rc::Rc;

pub use messenger::WiringError;
pub use messenger::prelude::*;
pub use serde::{Deserialize, Serialize};
pub use serde_json::{Value as Json, json};

pub use crate::common::{Combat, assert_log, assert_mentions, collect_faults, note, take_log};

#[derive(Clone, Debug, Default, Message, Serialize, Deserialize)]
#[message(category = Combat, save, alias = "old.blow")]
pub struct Hit {
    pub damage: u32,
    pub speed: f32,
    pub key: char,
    pub note: String,
}

pub fn hit(damage: u32) -> Hit {
    Hit { damage, speed: 0.1, key: 'W', note: "Aïe".to_owned() }
}

#[derive(Clone, Debug, Message, Serialize, Deserialize)]
#[message(category = Combat, save)]
pub struct Hurt {
    pub damage: u8,
}

/// Each fighter that hears it adds one.
#[derive(Debug, Message, Serialize, Deserialize)]
#[message(category = Combat, save, mutable)]
pub struct Boost(pub u32);

#[derive(Clone, Debug, Message, Serialize, Deserialize)]
#[message(save)]
pub struct Seen {
    pub used: bool,
}

#[derive(Debug, Message, Serialize, Deserialize)]
#[message(save)]
pub struct Tick;

#[derive(Debug, Message, Serialize, Deserialize)]
#[message(save, sticky)]
pub struct Wind(pub f32);

/// Takes whatever an expression gives.
#[derive(Clone, Debug, Message, Serialize, Deserialize)]
#[message(save)]
pub struct Show {
    pub value: Json,
}

/// Notes lines such as `hero: Tick`, and `hero: Tick from orc/sword` if the sender has a path.
pub struct Fighter;

impl Fighter {
    fn hear(message: &dyn Debug, cx: &Context) {
        let from = cx.sender().and_then(|sender| cx.path(sender)).map(|path| format!(" from {path}"));
        note(format!("{}: {message:?}{}", cx.path(cx.id()).unwrap_or_default(), from.unwrap_or_default()));
    }
}

macro_rules! hears {
    ($($handler:ident::$method:ident($message:ty);)*) => {$(
        #[handler]
        impl $handler for Fighter {
            fn $method(&mut self, message: &$message, cx: &mut Context) {
                Self::hear(message, cx);
            }
        }
    )*};
}

hears! {
    OnHit::_on_hit(Hit);
    OnHurt::_on_hurt(Hurt);
    OnSeen::_on_seen(Seen);
    OnTick::_on_tick(Tick);
    OnWind::_on_wind(Wind);
}

#[handler]
impl OnBoost for Fighter {
    fn _on_boost(&mut self, boost: &mut Boost, cx: &mut Context) {
        Self::hear(boost, cx);
        boost.0 += 1;
    }
}

/// The fighters `hero` and `orc/sword`, and the group `orc`. They listen to nothing, so only wires reach them.
pub struct Scene {
    pub messenger: Messenger,
    pub hero: Id<Fighter>,
    pub orc: Id<Group>,
    pub sword: Id<Fighter>,
}

pub fn scene() -> Scene {
    let mut messenger = Messenger::new();
    let (hero, orc) = (messenger.register(Fighter, ()), messenger.group());
    messenger.set_key(hero, "hero").unwrap();
    messenger.set_key(orc, "orc").unwrap();
    let sword = part(&mut messenger, orc, "sword");
    Scene { messenger, hero, orc, sword }
}

pub fn part(messenger: &mut Messenger, owner: impl Into<ListenerId>, key: &str) -> Id<Fighter> {
    let part = messenger.register_in(owner, Fighter, ());
    messenger.set_key(part, key).unwrap();
    part
}

/// The scene with `file` loaded.
#[track_caller]
pub fn wired(file: &str) -> Scene {
    let mut scene = scene();
    if let Err(error) = scene.messenger.load_wiring(file) {
        panic!("{error}");
    }
    scene
}

/// A file of one wire, whose `keys` are parted by semicolons.
pub fn wire(keys: &str) -> String {
    format!("[[wire]]\n{}\n", keys.replace("; ", "\n"))
}

pub fn broadcast_as<L: 'static>(messenger: &mut Messenger, sender: Id<L>, message: impl Message) {
    messenger.with(sender, |_, cx| cx.broadcast(message)).unwrap();
}

/// Keeps every `M` that is broadcast.
pub fn collect<M: Message + Clone>(messenger: &mut Messenger) -> Rc<RefCell<Vec<M>>> {
    let heard = Rc::new(RefCell::new(Vec::new()));
    let sink = Rc::clone(&heard);
    messenger.connect(Wire::on::<M>().run(move |message, _| sink.borrow_mut().push(message.clone())));
    heard
}

/// The one `M` that `file` makes of `message`, or the text of the one fault.
#[track_caller]
pub fn made<M: Message + Clone + Debug>(file: &str, message: impl Message) -> Result<M, String> {
    let mut messenger = wired(file).messenger;
    let (heard, faults) = (collect::<M>(&mut messenger), collect_faults(&mut messenger));
    messenger.broadcast(message);
    match (&heard.take()[..], &faults.take()[..]) {
        ([made], []) => Ok(made.clone()),
        ([], [Fault::Wiring { text, .. }]) => Err(text.clone()),
        other => panic!("expected one message or one fault, not {other:?}"),
    }
}

/// A wire that shows the value of `expression` for each message called `on`.
pub fn showing(on: &str, expression: &str) -> String {
    format!("[[wire]]\non = '{on}'\nsend = 'general.show'\nmap.value = '''{expression}'''")
}

/// The value of `expression` for `hit(7)`.
#[track_caller]
pub fn value_of(expression: &str) -> Result<Json, String> {
    made::<Show>(&showing("combat.hit", expression), hit(7)).map(|show| show.value)
}

/// Each `§` in `marked` stands just before a mistake, whose text must contain the phrase in its turn.
#[track_caller]
pub fn assert_mistakes<const N: usize>(marked: &str, phrases: [&str; N]) {
    let error = scene().messenger.load_wiring(&marked.replace('§', "")).expect_err(marked);
    let places = marked.match_indices('§').map(|(at, _)| {
        let before = marked[..at].replace(['§', '\u{feff}'], "");
        (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1)
    });
    let found: Vec<_> = error.mistakes().iter().map(|mistake| (mistake.line, mistake.column)).collect();
    assert_eq!((found.len(), found), (N, places.collect()), "{marked}\n{error}");
    for (mistake, phrase) in error.mistakes().iter().zip(phrases) {
        assert_mentions(&mistake.text, [phrase]);
    }
}
