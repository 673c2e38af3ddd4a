//! One number for a whole game. Each id counts as its place among the live things of its sort.

use std::any::{Any, TypeId};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::checkpoint::Checkpoint;
use crate::codec::{self, Digest};
use crate::collections::Table;
use crate::hints::cold;
use crate::kernel::image::{AwaitedImage, Body, Hearing, Image, NodeImage, Structure, TimerImage};
use crate::kernel::{ClockKind, Interest, Kernel, Role, Round};
use crate::model::address::Marks;
use crate::model::id::{ClockId, ListenerId, TimerId};
use crate::model::index::{Kind, Slot};
use crate::model::message::AnyMessage;
use crate::model::stamp::Stamp;
use crate::save::calls::TextCalls;
use crate::save::copy::calls_of;
use crate::save::error::{SaveError, unwritable};
use crate::save::ids::{AnyId, GameCodec, Token, with_game_codec};
use crate::save::inventory::{ListenerType, WireRecipe};
use crate::save::names::Named;
use crate::save::task::record::{Entry, Record, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Checksums {
    pub(crate) whole: u64,
    /// The same with the saved wires that have a transient end. It can be compared only within one messenger.
    pub(crate) local: u64,
    /// Of the values of each listener type, by stable name.
    pub(crate) by_type: Vec<(&'static str, u64)>,
}

/// What holds for as long as a structure does.
struct Derived {
    /// The stamp and the place of the node whose id has each slot as its home.
    by_home: Table<Slot, Option<(Stamp, u32)>>,
    /// The places of nodes that share a home with another.
    others: FxHashMap<ListenerId, u32>,
    digest: std::cell::OnceCell<u64>,
    /// That of the wires that have no place, by their ids.
    unplaced: u64,
}

/// Places count from 1. What is stale or transient is 0, since a fork could not tell the two apart.
struct Places {
    nodes: Rc<Derived>,
    timers: Vec<TimerId>,
    clocks: FxHashMap<ClockId, u64>,
    /// That of the main clock, which most timers are on.
    main: u64,
}

impl Places {
    fn of(image: &Image, kernel: &Kernel) -> Self {
        let nodes = image.structure.derived.find_or_add(|| {
            let (mut by_home, mut others) = (Table::with_room(kernel.nodes().end_of_slots()), FxHashMap::default());
            let (mut unplaced, mut place) = (Digest::new(), 0);
            image.structure.nodes.iter().for_each(|node| {
                if has_transient_end(node, image) {
                    let ids = [node.id, node.owner.unwrap_or(ListenerId::NOBODY)].map(|id| id.stamp.get());
                    let wire = (ids, node.flags.bits(), node.priority(), node.key().map(|key| &**key));
                    return unplaced.add(&wire).expect("it is plain data");
                }
                place += 1;
                match by_home.entry(node.id.home) {
                    Some(_) => drop(others.insert(node.id, place)),
                    vacant => *vacant = Some((node.id.stamp, place)),
                }
            });
            Derived { by_home, others, digest: std::cell::OnceCell::new(), unplaced: unplaced.finish() }
        });
        let name = |clock: &ClockKind<ListenerId>, place| match clock {
            ClockKind::Named { name, .. } => hash(name),
            ClockKind::Main | ClockKind::Own(_) => place,
        };
        let (saved, transient): (Vec<_>, Vec<_>) = image.clocks.iter().partition(|clock| !clock.is_transient());
        let clocks: FxHashMap<_, _> =
            saved.iter().chain(&transient).zip(1..).map(|(it, place)| (it.id, name(&it.kind, place))).collect();
        Self {
            nodes,
            timers: image.timers.iter().map(|timer| timer.id).collect(),
            main: clocks.get(&ClockId::MAIN).copied().unwrap_or(0),
            clocks,
        }
    }

    #[inline]
    fn node(&self, id: Option<ListenerId>) -> u64 {
        let place = id.and_then(|id| match self.nodes.by_home.find(id.home)? {
            (stamp, place) if *stamp == id.stamp => Some(place),
            _ => self.nodes.others.get(&id),
        });
        place.map_or(0, |&place| place.into())
    }

    #[inline]
    fn clock(&self, id: Option<ClockId>) -> u64 {
        if id == Some(ClockId::MAIN) { self.main } else { id.and_then(|id| self.clocks.get(&id).copied()).unwrap_or(0) }
    }
}

impl GameCodec for Places {
    #[inline]
    fn write(&self, id: AnyId) -> Result<Token, String> {
        Ok(Token::Number(match id {
            AnyId::Listener(id) | AnyId::Task(id) => self.node(Some(id)),
            AnyId::Timer(id) => self.timers.binary_search(&id).map_or(0, |at| at as u64 + 1),
            AnyId::Clock(id) => self.clock(Some(id)),
        }))
    }
}

/// Such a wire is saved, but lasts only as long as that end does, so a fork is without it.
#[inline]
fn has_transient_end(node: &NodeImage, image: &Image) -> bool {
    let Body::Wire(wire) = &node.body else { return false };
    wire.source.into_iter().chain(wire.target).any(|end| image.node(end).is_none())
}

fn hash(text: &str) -> u64 {
    let mut digest = Digest::new();
    digest.text(text);
    digest.finish()
}

impl Checkpoint {
    /// `kernel` is the one that it was taken from.
    pub(crate) fn checksums(&self, kernel: &Kernel) -> Result<Checksums, SaveError> {
        let places = Rc::new(Places::of(&self.image, kernel));
        with_game_codec(places.clone(), || {
            let (mut sum, mut by_type) = (Sum::new(&places), Vec::new());
            for (of, column) in &self.values {
                let (mut digest, name) = (Digest::new(), of.naming().name);
                digest.word(column.ids().len() as u64);
                column.digest(&mut digest).map_err(unwritable(name))?;
                by_type.push((name, digest.finish()));
                sum.digest.word(digest.finish());
            }
            sum.game(self, kernel)?;
            let whole = sum.digest.finish();
            Ok(Checksums { whole, local: whole ^ places.nodes.unplaced, by_type })
        })
    }
}

struct Sum<'a> {
    digest: Digest,
    places: &'a Places,
    /// The type of the last message and the hash of its name, which the next is likely to have too.
    last: Option<(TypeId, u64, &'static TextCalls)>,
}

impl<'a> Sum<'a> {
    fn new(places: &'a Places) -> Self {
        Self { digest: Digest::new(), places, last: None }
    }

    fn words<const N: usize>(&mut self, words: [u64; N]) {
        words.into_iter().for_each(|word| self.digest.word(word));
    }

    /// Gives the length first, so that no item can pass for one of the next list.
    fn nodes(&mut self, ids: &[ListenerId]) {
        let places = ids.iter().map(|&id| self.places.node(Some(id))).filter(|&place| place != 0);
        self.digest.word(places.clone().count() as u64);
        places.for_each(|place| self.digest.word(place));
    }

    #[inline]
    fn name(&mut self, name: Option<&str>) {
        self.words([name.is_some().into()]);
        name.into_iter().for_each(|name| self.digest.text(name));
    }

    fn message(&mut self, message: &dyn AnyMessage) -> Result<(), SaveError> {
        let type_id = (message as &dyn Any).type_id();
        let (_, name, calls) = match self.last {
            Some(last) if last.0 == type_id => last,
            _ => *self.last.insert((type_id, hash(message.name()), calls_of(message)?)),
        };
        let added = self.digest.add_apart(|one| {
            one.word(name);
            (calls.digest)(message, one)
        });
        added.map_err(|error| unwritable(message.name())(error))
    }

    fn game(
        &mut self,
        Checkpoint { image, messages, records, .. }: &Checkpoint,
        kernel: &Kernel,
    ) -> Result<(), SaveError> {
        let (places, now) = (self.places, image.now());
        let structure = match places.nodes.digest.get() {
            Some(&known) => known,
            None => Sum::new(places).structure(&image.structure, kernel)?,
        };
        _ = places.nodes.digest.set(structure);
        self.words([structure, image.timers.len() as u64, image.waits.len() as u64, image.queue.len() as u64]);
        for clock in image.clocks.iter().filter(|clock| !clock.is_transient()) {
            let (own, state, (offered, owed)) =
                (if let ClockKind::Own(own) = clock.kind { Some(own) } else { None }, clock.state, clock.arrears);
            self.words([places.clock(Some(clock.id)), places.node(own), places.clock(clock.parent)]);
            self.words([state.now.0, state.remainder, state.speed, state.paused.into(), state.pause_left.0]);
            self.words([offered as u64, (offered >> 64) as u64, owed.0]);
        }
        // A clock's place can change while the structure stands.
        for &(node, clock) in &image.structure.clocked {
            if let Some(place) = places.node(Some(node)).checked_sub(1) {
                self.words([place, places.clock(Some(clock))]);
            }
        }
        image.timers.iter().for_each(|timer| self.digest.add_apart(|one| add_timer(one, timer, places)));
        messages.timers.iter().try_for_each(|value| self.message(value.message()))?;
        for wait in &image.waits {
            let awaited = match wait.awaited {
                AwaitedImage::Message(message) => hash(message.info.stable_name()),
                AwaitedImage::Task(other) => places.node(Some(other)),
            };
            self.words([places.node(Some(wait.task)), wait.number.0.into(), awaited]);
        }
        self.nodes(&image.ready);
        records.iter().try_for_each(|record| self.record(record).map_err(unwritable(record.function.naming().name)))?;
        for (queued, message) in image.queue.iter().zip(&messages.queue) {
            let expires =
                if message.message_type().info.options.max_age.is_some() { Marks::WAITED } else { Marks::empty() };
            let marks = queued.marks & (Marks::WAY | expires);
            self.words([
                places.node(queued.sender),
                places.node(queued.target),
                marks.bits().into(),
                (now - queued.sent_at).0,
            ]);
            self.message(&**message)?;
        }
        for (sticky, message) in image.sticky.iter().zip(&messages.sticky) {
            self.words([places.node(sticky.sender), (now - sticky.sent_at).0]);
            self.nodes(&sticky.late);
            self.nodes(&sticky.served);
            self.message(&**message)?;
        }
        image.notices.iter().for_each(|&(id, event)| self.words([places.node(Some(id)), event as u64]));
        Ok(())
    }

    #[inline(never)]
    fn structure(mut self, structure: &Structure, kernel: &Kernel) -> Result<u64, SaveError> {
        let (places, mut hearings) = (self.places, FxHashMap::default());
        // The last of each kind, which the next is likely to share.
        let mut latest = Table::<Kind, Option<(*const Hearing, u64)>>::default();
        for node in structure.nodes.iter() {
            if node.role == Role::Wire && places.node(Some(node.id)) == 0 {
                continue;
            }
            let priority = node.priority().map_or(u64::MAX, |it| it.cast_unsigned().into());
            self.words([node.flags.bits().into(), places.node(node.owner), priority]);
            self.name(node.key().map(|key| &**key));
            match &node.body {
                Body::Listener(hearing) => {
                    let (latest, address) = (latest.entry(node.id.kind), Rc::as_ptr(hearing));
                    let look_up = || {
                        let name = ListenerType::of(node.id.kind).map_or("", |of| of.naming().name);
                        (address, *hearings.entry(address).or_insert_with(|| hash_hearing(name, hearing, kernel)))
                    };
                    let (_, hash) =
                        latest.filter(|it| it.0 == address).unwrap_or_else(|| *latest.insert(cold(look_up)));
                    self.words([hash]);
                }
                Body::Wire(wire) => {
                    self.words([places.node(wire.source), places.node(wire.target), wire.once.into()]);
                    self.digest.text(wire.message.info.stable_name());
                    self.recipe(wire.code.recipe().map(|recipe| &**recipe))?;
                }
                Body::Task(task) => {
                    self.words([places.node(task.listener)]);
                    self.name(task.name.as_deref());
                }
                Body::Ended => {}
            }
        }
        Ok(self.digest.finish())
    }

    fn recipe(&mut self, recipe: Option<&dyn Any>) -> Result<(), SaveError> {
        #[cfg(feature = "wiring")]
        if let Some(file) = recipe.and_then(|it| it.downcast_ref::<crate::wiring::FileWire>()) {
            self.words([file.position as u64, file.digest]);
        }
        let Some(WireRecipe { function, arguments }) = recipe.and_then(|it| it.downcast_ref()) else { return Ok(()) };
        self.digest.text(function.naming().name);
        // The places of timers and clocks change while the structure stands, so those ids must not count here.
        let nodes =
            Places { nodes: Rc::clone(&self.places.nodes), timers: Vec::new(), clocks: FxHashMap::default(), main: 0 };
        with_game_codec(Rc::new(nodes), || arguments.digest(&mut self.digest))
            .map_err(unwritable(function.naming().name))
    }

    fn record(&mut self, record: &Record) -> Result<(), codec::Error> {
        self.digest.text(record.function.naming().name);
        self.words([record.is_in_loop.into(), record.entries.len() as u64]);
        record.arguments.digest(&mut self.digest)?;
        record.entries.iter().try_for_each(|entry| {
            let (sort, wait, value) = match entry {
                Entry::Poll => (0, 0, &Value::Unit),
                Entry::Ended(wait, _, value) => (1, *wait, value),
                Entry::AtOnce(wait, value) => (2, *wait, value),
                Entry::Step(value) => (3, 0, value),
            };
            self.words([u64::from(wait) << 2 | sort]);
            if let Value::Held(value) = value { value.digest(&mut self.digest) } else { Ok(()) }
        })
    }
}

#[inline]
fn add_timer(digest: &mut Digest, timer: &TimerImage, places: &Places) {
    let terms = &timer.terms;
    let (sender, owner) = (places.node(terms.sender), places.node(terms.owner));
    let target = if terms.target == terms.owner { owner } else { places.node(terms.target) };
    let repeat = terms.repeat.map_or(0, |missed| missed as u8 + 1);
    let ways = [repeat, terms.reach as u8, timer.phase as u8, timer.is_paused.into(), timer.has_default_clock.into()];
    let ways = ways.into_iter().fold(u64::from(terms.count), |all, way| all << 4 | u64::from(way));
    let clock = places.clock(Some(terms.clock));
    for word in [sender << 32 | owner, target, clock, ways, terms.span.0, timer.remaining.0, timer.frames_waited] {
        digest.word(word);
    }
    match timer.round {
        Round::Plain => {}
        Round::First(delay) => [1, delay.0].into_iter().for_each(|word| digest.word(word)),
        Round::Overdue(by) => [2, by.0].into_iter().for_each(|word| digest.word(word)),
    }
    if let Some(key) = timer.key.as_deref().filter(|_| owner != 0 || terms.owner.is_none()) {
        digest.text(key);
    }
}

/// The order of handlers depends on when each was attached, so their hashes are added up.
fn hash_hearing(listener: &str, hearing: &Hearing, kernel: &Kernel) -> u64 {
    let heard = hearing
        .interests
        .iter()
        .filter(|&&(route, it)| it == Interest::Listening && kernel.registry().knows_route(route));
    heard.map(|&(route, _)| hash(kernel.registry().name(route))).fold(hash(listener).rotate_left(1), u64::wrapping_add)
}
