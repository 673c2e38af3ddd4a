//! What each node of a saved game is and who owns it, before any value is read.

use std::collections::HashSet;
use std::rc::Rc;

use super::{find, setups};
use crate::kernel::image::Hearing;
use crate::kernel::{Kernel, Role};
use crate::model::id::ListenerId;
use crate::model::index::Kind;
use crate::save::game::format::{Game, Gone, Place, Wire, WireCode};
use crate::save::game::reference::Reference;
use crate::save::ids::IdSort;
use crate::save::inventory::{ListenerType, TaskFunction, WireFunction};
use crate::save::problems::{At, Problems, numbered};
use crate::save::task::stored::Task;

pub(super) enum What<'a> {
    Listener(&'static ListenerType, Rc<Hearing>, &'a str),
    /// A wire from a file has no function.
    Wire(&'a Wire, Option<&'static WireFunction>),
    Task(&'a Task, &'static TaskFunction),
    Gone(&'a Gone, Option<&'static ListenerType>),
    /// It is left out, by its own name or with its owner.
    Dropped,
}

pub(super) struct Node<'a> {
    pub(super) at: At,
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
    /// Positions, with each owner before its parts.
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

    /// Whether it is a task that starts again, because its function has a new version.
    pub(super) fn restarts(&self) -> bool {
        matches!(self.what, What::Task(task, function) if task.restarts(function))
    }
}

impl<'a> Outline<'a> {
    /// Gives `None` if nothing more can be checked.
    pub(super) fn check(game: &'a Game, kernel: &mut Kernel, problems: &mut Problems) -> Option<Self> {
        let mut outline = Self::number(game, kernel, problems)?;
        outline.find_owners(game, problems);
        outline.top_down = top_down(outline.nodes.len(), |it| outline.nodes[it].owner)
            .map_err(|it| problems.invalid(outline.nodes[it].at, "it is in a cycle of owners"))
            .ok()?;
        outline.hand_down(problems);
        for node in outline.nodes.iter().filter(|node| matches!(node.what, What::Wire(_, None))) {
            let object = node.owner.and_then(|group| outline.nodes[group].owner);
            problems.need(object, node.at, || "a wiring file's wire must be in a group that has an owner".to_owned());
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
        let setups: Vec<_> = game.setups.iter().map(|setup| setups::check(setup, game, kernel, problems)).collect();
        let live = game.listeners.len() + game.wires.len() + game.tasks.len();
        let (mut nodes, mut is_whole) = (Vec::from_iter((0..live).map(|_| None)), true);
        let mut put = |at, number: u32, found: Option<(What<'a>, Kind)>, problems: &mut Problems| {
            let (what, kind) = found.unwrap_or((What::Dropped, ListenerId::NOBODY.kind));
            match nodes.get_mut(number as usize) {
                Some(vacant @ None) => return *vacant = Some(Node { at, what, kind, place: None, owner: None }),
                Some(_) => problems.invalid(at, format!("the number {number} is used twice")),
                None => problems.invalid(at, format!("its number is {number}, and there are only {live}")),
            }
            is_whole = false;
        };
        let kinds: Vec<_> = setups.iter().map(|setup| setup.as_ref().map(|(of, _)| of.kind())).collect();
        for (at, (number, setup, value)) in numbered("listeners", &game.listeners) {
            let found = problems.need(setups.get(*setup as usize), at, || format!("there is no setup {setup}"));
            let what =
                found.and_then(Option::as_ref).map(|(of, hearing)| What::Listener(of, Rc::clone(hearing), value));
            put(at, *number, what.zip(kinds.get(*setup as usize).copied().flatten()), problems);
        }
        for (at, wire) in numbered("wires", &game.wires) {
            let function = match &wire.code {
                WireCode::Function { name, .. } => find(WireFunction::names(), name, game, problems).map(Some),
                WireCode::File { .. } => Some(None),
            };
            put(at, wire.number, function.map(|it| (What::Wire(wire, it), kernel.kind_of_role(Role::Wire))), problems);
        }
        for (at, task) in numbered("tasks", &game.tasks) {
            let function = find(TaskFunction::names(), &task.function, game, problems);
            put(at, task.number, function.map(|it| (What::Task(task, it), kernel.kind_of_role(Role::Task))), problems);
        }
        let gone = numbered("gone", &game.gone).map(|(at, gone)| {
            // It is no loss if its type is.
            let of = ListenerType::names().find(&gone.listener).ok().filter(|_| !game.is_without(&gone.listener));
            let kind = of.map_or(ListenerId::NOBODY.kind, |of| (of.introduce)(kernel));
            Node { at, what: What::Gone(gone, of), kind, place: None, owner: None }
        });
        is_whole.then(|| Self { nodes: nodes.into_iter().flatten().chain(gone).collect(), live, top_down: Vec::new() })
    }

    /// The position of the node that a reference names, if the saved game has a record of it.
    pub(super) fn position(&self, reference: &str) -> Option<usize> {
        match Reference::parse(IdSort::Listener, reference)? {
            Reference::Live(number) => Some(number).filter(|&number| number < self.live),
            Reference::Gone(place) => place.checked_add(self.live).filter(|&position| position < self.nodes.len()),
            Reference::Transient(_) => None,
        }
    }

    fn find_owners(&mut self, game: &'a Game, problems: &mut Problems) {
        for (at, place) in numbered("places", &game.places) {
            match self.nodes[..self.live].get_mut(place.number as usize) {
                Some(node) if node.place.is_none() => node.place = Some(place),
                _ => problems.invalid(at, format!("the number {} names nothing, or is used twice", place.number)),
            }
        }
        for position in 0..self.nodes.len() {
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
            self.nodes[position].owner = problems.need(owner, node.at, || format!("`{reference}` cannot be its owner"));
        }
    }

    /// Drops the parts of what is dropped or restarts, and checks the keys of the rest.
    fn hand_down(&mut self, problems: &mut Problems) {
        let mut scopes = vec![None; self.nodes.len()];
        for &position in &self.top_down {
            let owner = self.nodes[position].owner.map(|owner| &self.nodes[owner]);
            if owner.is_some_and(|owner| matches!(owner.what, What::Dropped) || owner.restarts()) {
                self.nodes[position].what = What::Dropped;
            }
        }
        let mut taken = HashSet::new();
        for &position in &self.top_down {
            let node = &self.nodes[position];
            let scope = node.owner.and_then(|owner| scopes[owner]);
            scopes[position] = node.key().map_or(scope, |_| Some(position));
            match node.key().filter(|_| !matches!(node.what, What::Dropped)) {
                Some(key) if !Kernel::is_valid_key(key) => {
                    problems.invalid(node.at, format!("`{key}` cannot be a key"))
                }
                Some(key) if position < self.live && !taken.insert((scope, key)) => {
                    problems.invalid(node.at, format!("another has its path, which ends in `{key}`"));
                }
                _ => {}
            }
        }
    }
}

/// Orders `count` things so that each comes after its parent, or gives one that is in a cycle.
pub(super) fn top_down(count: usize, parent: impl Fn(usize) -> Option<usize>) -> Result<Vec<usize>, usize> {
    // For each, the one whose walk upwards first came to it.
    let (mut order, mut reached_from) = (Vec::with_capacity(count), vec![None; count]);
    for start in 0..count {
        let (first, mut next) = (order.len(), Some(start));
        while let Some(it) = next.filter(|&it| reached_from[it].is_none()) {
            reached_from[it] = Some(start);
            order.push(it);
            next = parent(it);
        }
        if let Some(it) = next.filter(|&it| reached_from[it] == Some(start)) {
            return Err(it);
        }
        order[first..].reverse();
    }
    Ok(order)
}
