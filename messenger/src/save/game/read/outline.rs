//! What each node of a saved game is and who owns it, before any value is read.

use std::collections::HashSet;
use std::fmt;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{find, setups};
use crate::kernel::image::Hearing;
use crate::kernel::{Kernel, Paths, Role};
use crate::model::id::ListenerId;
use crate::model::index::Kind;
use crate::save::game::format::{Game, Gone, Listeners, Place, Ref, Wire, WireCode};
use crate::save::game::reference::Reference;
use crate::save::ids::IdSort;
use crate::save::inventory::{ListenerType, TaskFunction, WireFunction};
use crate::save::problems::{At, Problems, numbered};
use crate::save::task::stored::Task;

#[derive(Clone, Copy)]
pub(super) enum What<'a> {
    /// The place of those with its setup.
    Listener(u32),
    /// A wire from a file has no function.
    Wire(&'a Wire, Option<&'static WireFunction>),
    Task(&'a Task, &'static TaskFunction),
    Gone(&'a Gone, Option<&'static ListenerType>),
    /// It is left out, by its own name or with its owner.
    Dropped,
}

/// Where a node is in the file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Entry {
    Listener(u32, u32),
    Wire(u32),
    Task(u32),
    Gone(u32),
}

impl Entry {
    pub(super) fn at(self) -> At {
        match self {
            Self::Listener(place, _) => At("listeners", place as usize),
            Self::Wire(place) => At("wires", place as usize),
            Self::Task(place) => At("tasks", place as usize),
            Self::Gone(place) => At("gone", place as usize),
        }
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Listener(_, place) => write!(f, "{}.values[{place}]", self.at()),
            _ => self.at().fmt(f),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub(super) entry: Entry,
    pub(super) what: What<'a>,
    pub(super) kind: Kind,
    pub(super) place: Option<&'a Place>,
    /// Its position among the nodes.
    pub(super) owner: Option<usize>,
}

pub(super) struct Outline<'a> {
    /// The live ones by number, and then those that are gone.
    pub(super) nodes: Vec<Node<'a>>,
    pub(super) live: usize,
    /// For each of the game's setups, unless that is dropped.
    pub(super) setups: Vec<Option<(&'static ListenerType, Rc<Hearing>)>>,
    /// Positions, with each owner before its parts. A listener that has no place and no parts is left out.
    pub(super) top_down: Vec<usize>,
}

impl Node<'_> {
    pub(super) fn key(&self) -> Option<&str> {
        let key = match self.what {
            What::Gone(gone, _) => &gone.remains.get()?.key,
            _ => &self.place?.key,
        };
        Some(key.as_str()).filter(|key| !key.is_empty())
    }

    /// The clock that it does not inherit from its owner.
    pub(super) fn clock(&self) -> Option<&Ref> {
        let clock = match self.what {
            What::Gone(gone, _) => &gone.remains.get()?.clock,
            _ => &self.place?.clock,
        };
        Some(clock).filter(|clock| !clock.is_empty())
    }

    /// Whether it is a task that starts again, because its function has a new version.
    pub(super) fn restarts(&self) -> bool {
        matches!(self.what, What::Task(task, function) if task.restarts(function))
    }
}

impl<'a> Outline<'a> {
    /// Gives `None` if nothing more can be checked.
    pub(super) fn check(game: &'a Game, kernel: &mut Kernel, problems: &mut Problems) -> Option<Self> {
        let mut outline = Self::number(game, kernel, problems)?;
        let related = outline.related(game, problems);
        outline.find_owners(&related, problems);
        outline.top_down = top_down(outline.nodes.len(), related, |it| outline.nodes[it].owner)
            .map_err(|it| problems.invalid(outline.nodes[it].entry, "it is in a cycle of owners"))
            .ok()?;
        outline.hand_down(problems);
        let wires = game.wires.iter().map(|wire| &outline.nodes[wire.number as usize]);
        for node in wires.filter(|node| matches!(node.what, What::Wire(_, None))) {
            let object = node.owner.and_then(|group| outline.nodes[group].owner);
            problems
                .need(object, node.entry, || "a wiring file's wire must be in a group that has an owner".to_owned());
        }
        let lists = [
            ("gone", game.gone.iter().map(|gone| gone.after).collect(), outline.live),
            ("gone_timers", game.gone_timers.clone(), game.timers.len()),
            ("gone_clocks", game.gone_clocks.clone(), game.clocks.len()),
        ];
        let is_wrong = |(_, gaps, live): &(_, Vec<u32>, _)| {
            !gaps.is_sorted() || gaps.last().is_some_and(|&it| it as usize > *live)
        };
        let wrong =
            lists.into_iter().filter(is_wrong).map(|it| problems.invalid(it.0, "it is out of order or out of range"));
        (wrong.count() == 0).then_some(outline)
    }

    fn number(game: &'a Game, kernel: &mut Kernel, problems: &mut Problems) -> Option<Self> {
        let setups: Vec<_> = game.listeners.iter().map(|it| setups::check(&it.setup, game, kernel, problems)).collect();
        let live =
            game.listeners.iter().map(|it| it.numbers.0.len()).sum::<usize>() + game.wires.len() + game.tasks.len();
        // No live node is among those that are gone.
        const VACANT: Entry = Entry::Gone(0);
        let node = |entry, found: Option<_>| {
            let (what, kind) = found.unwrap_or((What::Dropped, ListenerId::NOBODY.kind));
            Node { entry, what, kind, place: None, owner: None }
        };
        let (mut nodes, mut is_whole) = (Vec::with_capacity(live + game.gone.len()), true);
        nodes.resize(live, node(VACANT, None));
        let mut put = |entry, number: u32, found, problems: &mut Problems| match nodes.get_mut(number as usize) {
            Some(vacant @ Node { entry: VACANT, .. }) => *vacant = node(entry, found),
            _ => {
                misnumbered(entry, number, live, problems);
                is_whole = false;
            }
        };
        for ((Listeners { numbers, .. }, setup), group) in game.listeners.iter().zip(&setups).zip(0..) {
            let kind = setup.as_ref().map(|(of, _)| of.kind());
            for (&number, place) in numbers.0.iter().zip(0..) {
                put(Entry::Listener(group, place), number, kind.map(|it| (What::Listener(group), it)), problems);
            }
        }
        for (wire, place) in game.wires.iter().zip(0..) {
            let function = match &wire.code {
                WireCode::Function { name, .. } => find(WireFunction::names(), name, game, problems).map(Some),
                WireCode::File { .. } => Some(None),
            };
            let found = function.map(|it| (What::Wire(wire, it), kernel.editor().kind_of_role(Role::Wire)));
            put(Entry::Wire(place), wire.number, found, problems);
        }
        for (task, place) in game.tasks.iter().zip(0..) {
            let function = find(TaskFunction::names(), &task.function, game, problems);
            let found = function.map(|it| (What::Task(task, it), kernel.editor().kind_of_role(Role::Task)));
            put(Entry::Task(place), task.number, found, problems);
        }
        nodes.extend(game.gone.iter().zip(0..).map(|(gone, place)| {
            // It is no loss if its type is.
            let of = ListenerType::names().find(&gone.listener).ok().filter(|_| !game.is_without(&gone.listener));
            let kind = of.map_or(ListenerId::NOBODY.kind, |of| (of.introduce)(kernel));
            node(Entry::Gone(place), Some((What::Gone(gone, of), kind)))
        }));
        is_whole.then(|| Self { nodes, live, setups, top_down: Vec::new() })
    }

    /// The position of the node that a reference names, if the saved game has a record of it.
    pub(super) fn position(&self, reference: &Ref) -> Option<usize> {
        match reference.parse(IdSort::Listener)? {
            Reference::Live(number) => Some(number).filter(|&number| number < self.live),
            Reference::Gone(place) => place.checked_add(self.live).filter(|&position| position < self.nodes.len()),
            Reference::Transient(_) => None,
        }
    }

    /// The tasks' positions, oldest first.
    pub(super) fn tasks(game: &Game) -> Vec<usize> {
        let mut tasks: Vec<_> = game.tasks.iter().map(|task| task.number as usize).collect();
        tasks.sort_unstable();
        tasks
    }

    /// Gives the nodes their places, and lists those that may have an owner or a key, and the tasks.
    fn related(&mut self, game: &'a Game, problems: &mut Problems) -> Vec<usize> {
        let mut related = Self::tasks(game);
        for (at, place) in numbered("places", &game.places) {
            match self.nodes[..self.live].get_mut(place.number as usize) {
                Some(node) if node.place.is_none() => {
                    node.place = Some(place);
                    related.push(place.number as usize);
                }
                _ => problems.invalid(at, format!("the number {} names nothing, or is used twice", place.number)),
            }
        }
        related.extend(self.live..self.nodes.len());
        related
    }

    fn find_owners(&mut self, related: &[usize], problems: &mut Problems) {
        for &position in related {
            let node = &self.nodes[position];
            let (reference, may_outlive_it) = match node.what {
                What::Gone(gone, _) => (gone.remains.get().map(|remains| &remains.owner), true),
                _ => (node.place.map(|place| &place.owner), matches!(node.what, What::Wire(..) | What::Dropped)),
            };
            let Some(reference) = reference.filter(|reference| !reference.is_empty()) else { continue };
            let can_own = |&owner: &usize| match self.nodes[owner].what {
                What::Gone(gone, _) => may_outlive_it && gone.remains.get().is_some(),
                _ => true,
            };
            let owner = self.position(reference).filter(can_own);
            self.nodes[position].owner =
                problems.need(owner, node.entry, || format!("`{reference}` cannot be its owner"));
        }
    }

    /// Drops the parts of what is dropped or restarts, and checks the keys of the rest.
    fn hand_down(&mut self, problems: &mut Problems) {
        let mut scopes = FxHashMap::default();
        for &position in &self.top_down {
            let owner = self.nodes[position].owner.map(|owner| &self.nodes[owner]);
            if owner.is_some_and(|owner| matches!(owner.what, What::Dropped) || owner.restarts()) {
                self.nodes[position].what = What::Dropped;
            }
        }
        let mut taken = HashSet::new();
        for &position in &self.top_down {
            let node = &self.nodes[position];
            let scope = node.owner.and_then(|owner| scopes.get(&owner).copied());
            scopes.extend(node.key().map_or(scope, |_| Some(position)).map(|scope| (position, scope)));
            match node.key().filter(|_| !matches!(node.what, What::Dropped)) {
                Some(key) if !Paths::is_valid_key(key) => {
                    problems.invalid(node.entry, format!("`{key}` cannot be a key"))
                }
                Some(key) if position < self.live && !taken.insert((scope, key)) => {
                    problems.invalid(node.entry, format!("another has its path, which ends in `{key}`"));
                }
                _ => {}
            }
        }
    }
}

#[cold]
fn misnumbered(entry: Entry, number: u32, live: usize, problems: &mut Problems) {
    match (number as usize) < live {
        true => problems.invalid(entry, format!("the number {number} is used twice")),
        false => problems.invalid(entry, format!("its number is {number}, and there are only {live}")),
    }
}

/// Orders some of `count` things and their ancestors so that each comes after its parent, or gives one that is in a cycle.
pub(super) fn top_down(
    count: usize,
    some: impl IntoIterator<Item = usize>,
    parent: impl Fn(usize) -> Option<usize>,
) -> Result<Vec<usize>, usize> {
    // For each, the walk upwards that first came to it.
    let (mut order, mut reached_by) = (Vec::new(), vec![0; count]);
    for (start, walk) in some.into_iter().zip(1_u32..) {
        let (first, mut next) = (order.len(), Some(start));
        while let Some(it) = next.filter(|&it| reached_by[it] == 0) {
            reached_by[it] = walk;
            order.push(it);
            next = parent(it);
        }
        if let Some(it) = next.filter(|&it| reached_by[it] == walk) {
            return Err(it);
        }
        order[first..].reverse();
    }
    Ok(order)
}
