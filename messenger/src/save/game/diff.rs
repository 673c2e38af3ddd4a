//! What differs between two saved games.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::format::{Clock, ClockKind, Game, Listeners, Message, Purpose, Setup, Timer, TimerSetup, When, WireCode};
use crate::codec::{self, FieldDifference, ListReader};
use crate::model::stamp::Stamp;
use crate::save::error::OneLine;
use crate::save::records::Span;

/// One thing that differs between two [`SavedGame`](crate::SavedGame)s. It prints as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// Whose it is, such as ``listener `orc` #3 (grunt)``, or ``timer 0 `combat.stab` ``.
    pub subject: String,
    /// The way to the field, such as `health`. It is empty if the subject is in only one of the games.
    pub field: String,
    /// What the first game has there, if anything.
    pub left: Option<String>,
    /// What the other has.
    pub right: Option<String>,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [left, right] = [&self.left, &self.right].map(|side| OneLine(side.as_deref().unwrap_or("nothing")));
        let separator = if self.field.is_empty() { "" } else { ", " };
        write!(f, "{}{separator}{}: {left} -> {right}", OneLine(&self.subject), OneLine(&self.field))
    }
}

/// The ids of a game's things, by their numbers. Where they are known, things are matched by them.
#[derive(Default)]
pub(super) struct Ids {
    pub(super) nodes: Vec<Stamp>,
    pub(super) timers: Vec<Stamp>,
    pub(super) clocks: Vec<Stamp>,
}

/// A key that sorts as the ids do.
fn key_of(id: Option<&Stamp>) -> Option<String> {
    id.map(|id| format!("{:020}", id.get()))
}

/// One thing in a game, as texts that can be compared field by field.
struct Subject {
    label: String,
    /// Each has a name for its fields to go under. The first is the user's own value.
    texts: Vec<(&'static str, String)>,
}

/// A thing's sort and name, and then its key or else its place among those with that name. So a listener that comes or
/// goes does not put those of other types out of step.
type Identity = (u8, String, Result<String, usize>, usize);

#[derive(Default)]
struct Subjects {
    all: BTreeMap<Identity, Subject>,
    counts: BTreeMap<(u8, String, Option<String>), usize>,
}

impl Subjects {
    fn add(&mut self, sort: u8, name: &str, key: Option<&str>, label: String, texts: Vec<(&'static str, String)>) {
        let count = self.counts.entry((sort, name.to_owned(), key.map(str::to_owned))).or_default();
        *count += 1;
        self.all
            .insert((sort, name.to_owned(), key.map(str::to_owned).ok_or(*count), *count), Subject { label, texts });
    }
}

fn text(value: &impl Serialize) -> String {
    let mut text = String::new();
    codec::write(value, &mut text).expect("a record can be written");
    text
}

/// Oldest first.
fn listeners(game: &Game) -> Vec<(u32, &Setup, Cow<'_, str>)> {
    let mut all = Vec::new();
    for Listeners { setup, numbers, values } in &game.listeners {
        all.extend(numbers.0.iter().zip(ListReader::new(values)).map(|(&number, value)| (number, setup, value)));
    }
    all.sort_by_key(|it| it.0);
    all
}

fn name_of<'a>(timer: &Timer, game: &'a Game) -> &'a str {
    match game.setup_of(timer).map(|setup| &setup.does) {
        Some(Purpose::Send { message, .. }) => message,
        Some(Purpose::Wake(_)) => "sleep",
        None => "",
    }
}

fn subjects((game, ids): (&Game, &Ids)) -> BTreeMap<Identity, Subject> {
    let places: BTreeMap<_, _> = game.places.iter().map(|place| (place.number, place)).collect();
    let mut subjects = Subjects::default();
    let mut node = |sort, noun, name: &str, number: u32, mut texts: Vec<_>| {
        let place = places.get(&number);
        let key = place.map(|place| place.key.as_str()).filter(|key| !key.is_empty());
        texts.push(("place", text(&place.map(|&place| super::format::Place { number: 0, ..place.clone() }))));
        let keyed = key.map(|key| format!(" ({key})")).unwrap_or_default();
        let id = ids.nodes.get(number as usize);
        let label = format!("{noun} `{name}` #{}{keyed}", id.map_or(number.into(), |id| id.serial()));
        subjects.add(sort, name, key_of(id).as_deref().or(key), label, texts);
    };
    for (number, setup, value) in listeners(game) {
        node(0, "listener", &setup.listener, number, vec![("", value.into_owned()), ("hears", text(setup))]);
    }
    for wire in &game.wires {
        let (name, value) = match &wire.code {
            WireCode::Function { name, arguments } => (name.as_str(), arguments.clone()),
            WireCode::File { file, position, source, target, .. } => {
                ("file", text(&(game.files.get(*file as usize), position, source, target)))
            }
        };
        node(1, "wire", name, wire.number, vec![("", value), ("listens", text(&wire.listens))]);
    }
    for task in &game.tasks {
        let record = text(&(task.in_loop, &task.record));
        node(
            2,
            "task",
            &task.function,
            task.number,
            vec![("", task.arguments.clone()), ("record", record), ("name", text(&task.name))],
        );
    }
    let mut waiting = |sort, noun: &str, id: Option<&Stamp>, name: &str, texts| {
        let label = format!("{noun} `{name}`{}", id.map(|id| format!(" {id:?}")).unwrap_or_default());
        subjects.add(sort, name, key_of(id).as_deref(), label, texts);
    };
    let mut values = ListReader::new(&game.timer_values);
    for (number, timer) in game.timers.iter().enumerate() {
        let setup = game.setup_of(timer);
        let value = setup.filter(|it| matches!(it.does, Purpose::Send { .. })).and_then(|_| values.next());
        let texts = vec![
            ("", value.map_or_else(|| text(&()), Cow::into_owned)),
            ("", text(&setup.map(|setup| TimerSetup { due: When::In, ..setup.clone() }))),
            ("sender", text(&timer.sender)),
            ("target", text(&timer.target)),
            ("owner", text(&timer.owner)),
            ("key", text(&timer.key)),
            ("clock", text(&timer.clock)),
            ("span", text(&Span::from(timer.span))),
            ("due", text(&setup.map(|setup| setup.due(timer)))),
        ];
        waiting(3, "timer", ids.timers.get(number), name_of(timer, game), texts);
    }
    let mut held =
        |sort, noun, Message(name, value), rest| waiting(sort, noun, None, &name, vec![("", value), ("", rest)]);
    let take = |message: &mut Message| std::mem::replace(message, Message(String::new(), String::new()));
    game.queue.iter().cloned().for_each(|mut it| held(4, "queued", take(&mut it.message), text(&it)));
    game.sticky.iter().cloned().for_each(|mut it| held(5, "sticky", take(&mut it.message), text(&it)));
    for clock in &game.clocks {
        let name = match &clock.kind {
            ClockKind::Main => "main",
            ClockKind::Named { name, .. } => name,
            ClockKind::Own(listener) => &listener.to_string(),
        };
        let id = ids.clocks.get(clock.number as usize);
        let record = text(&Clock { number: if id.is_some() { 0 } else { clock.number }, ..clock.clone() });
        subjects.add(6, name, key_of(id).as_deref(), format!("clock `{name}`"), vec![("", record)]);
    }
    let pending = [
        ("waits", text(&game.waits)),
        ("ready", text(&game.ready)),
        ("notices", text(&game.notices)),
        ("gone", text(&game.gone)),
    ];
    subjects.add(7, "", None, "the game".to_owned(), pending.into());
    subjects.all
}

/// The order of things that are otherwise alike in both.
fn orders(game: &Game) -> [(&'static str, Vec<&str>); 3] {
    [
        ("listeners", listeners(game).into_iter().map(|it| &*it.1.listener).collect()),
        ("timers", game.timers.iter().map(|it| name_of(it, game)).collect()),
        ("queue", game.queue.iter().map(|it| &*it.message.0).collect()),
    ]
}

pub(super) fn diff(left: (&Game, &Ids), right: (&Game, &Ids)) -> Vec<Difference> {
    let (mut all, mut differences) = (BTreeMap::<_, [Option<Subject>; 2]>::new(), Vec::new());
    for (side, game) in [left, right].into_iter().enumerate() {
        subjects(game).into_iter().for_each(|(identity, it)| all.entry(identity).or_default()[side] = Some(it));
    }
    for sides in all.into_values() {
        let subject = sides.iter().flatten().next().map(|it| it.label.clone()).unwrap_or_default();
        let [Some(left), Some(right)] = sides else {
            let [left, right] = sides.map(|side| side.map(|mut it| it.texts.swap_remove(0).1));
            differences.push(Difference { subject, field: String::new(), left, right });
            continue;
        };
        for ((under, left), (_, right)) in left.texts.iter().zip(&right.texts) {
            differences.extend(codec::differences(left, right).into_iter().map(
                |FieldDifference { path, left, right }| {
                    let field = [under, path.as_str()]
                        .into_iter()
                        .filter(|part| !part.is_empty())
                        .collect::<Vec<_>>()
                        .join(".");
                    Difference {
                        subject: subject.clone(),
                        field: if field.is_empty() { "value".to_owned() } else { field },
                        left: Some(left),
                        right: Some(right),
                    }
                },
            ));
        }
    }
    let reordered = orders(left.0).into_iter().zip(orders(right.0)).filter_map(|((list, left), (_, right))| {
        let (place, (left, right)) =
            left.into_iter().zip(right).enumerate().find(|(_, (left, right))| left != right)?;
        Some(Difference {
            subject: format!("the order of the {list}"),
            field: format!("[{place}]"),
            left: Some(left.to_owned()),
            right: Some(right.to_owned()),
        })
    });
    if differences.is_empty() { reordered.collect() } else { differences }
}
