//! Reading clocks, and how they are nested.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Display;
use std::rc::Rc;

use super::Reader;
use super::outline::{Outline, What, top_down};
use crate::kernel::image::ClockImage;
use crate::kernel::{self, ClockState, FASTEST, NORMAL_SPEED};
use crate::model::id::ClockId;
use crate::model::time::Nanos;
use crate::save::game::format::{Clock, ClockKind, DEEPEST_CLOCK, Game, Ref};
use crate::save::game::reference::Reference;
use crate::save::ids::IdSort;
use crate::save::problems::{At, Problems, numbered};

/// A saved game's clocks, by number.
pub(super) struct LoadedClocks {
    /// Where each is in the file.
    pub(super) places: Vec<usize>,
    /// Each one's parent, as the file would spell it.
    parents: Vec<Ref>,
    /// The own clocks of listeners that are dropped, each with the one that takes its timers.
    pub(super) heirs: Vec<Option<Ref>>,
}

fn number_of(reference: &Ref) -> Option<usize> {
    if let Some(Reference::Live(number)) = reference.parse(IdSort::Clock) { Some(number) } else { None }
}

impl LoadedClocks {
    /// Gives `None` if nothing more can be checked.
    pub(super) fn check(game: &Game, outline: &Outline<'_>, problems: &mut Problems) -> Option<Self> {
        let (count, mut names) = (game.clocks.len(), HashSet::from(["main"]));
        let (mut places, mut own) = (vec![None; count.max(1)], BTreeMap::new());
        for (at, clock) in numbered("clocks", &game.clocks) {
            check_numbers(clock, at, problems);
            let is_new = match &clock.kind {
                ClockKind::Main => clock.number == 0,
                ClockKind::Named { name, .. } => clock.number != 0 && names.insert(name),
                ClockKind::Own(listener) => {
                    let listener = outline.position(listener).filter(|&it| it < outline.live && clock.number != 0);
                    listener.is_some_and(|listener| own.insert(listener, clock.number as usize).is_none())
                }
            };
            match places.get_mut(clock.number as usize) {
                Some(vacant @ None) if is_new => *vacant = Some(at.1),
                _ => problems.invalid(at, "its number, its name or its listener is wrong, or is used twice"),
            }
        }
        let places: Vec<_> = problems.need(places.into_iter().collect(), "clocks", || "one is missing".to_owned())?;
        let parent = |&place: &usize| match &game.clocks[place].kind {
            ClockKind::Named { parent, .. } => parent.clone(),
            ClockKind::Main | ClockKind::Own(_) => Ref::default(),
        };
        let (mut parents, mut heirs): (Vec<_>, _) = (places.iter().map(parent).collect(), vec![None; count]);
        // An own clock is nested in the one that its listener would have without it.
        let spelt: Vec<_> = (0..count).map(|number| Ref::live(IdSort::Clock, number)).collect();
        let mut defaults = vec![&spelt[0]; outline.nodes.len()];
        let unrelated = own.keys().filter(|&&position| outline.nodes[position].place.is_none());
        for &position in unrelated.chain(&outline.top_down) {
            let node = &outline.nodes[position];
            let assigned = node.clock();
            defaults[position] = assigned.or(node.owner.map(|owner| defaults[owner])).unwrap_or(&spelt[0]);
            if let Some(&number) = own.get(&position) {
                parents[number].clone_from(defaults[position]);
                heirs[number] = matches!(node.what, What::Dropped).then(Ref::default);
                defaults[position] = &spelt[number];
            }
        }
        let parent_of = |number: usize| number_of(&parents[number]).filter(|&parent| parent < count);
        let order = top_down(count, 0..count, parent_of)
            .map_err(|it| problems.invalid(At("clocks", places[it]), "it is nested in itself"));
        let mut depths = vec![0; count];
        for number in order.ok()? {
            depths[number] = parent_of(number).map_or(0, |parent| depths[parent] + 1);
            let inherited = parent_of(number).and_then(|parent| heirs[parent].clone());
            heirs[number] = heirs[number].take().map(|_| inherited.unwrap_or_else(|| parents[number].clone()));
        }
        let is_shallow = depths.iter().all(|&depth| depth <= DEEPEST_CLOCK).then_some(Self { places, parents, heirs });
        problems.need(is_shallow, "clocks", || format!("they are nested more than {DEEPEST_CLOCK} deep"))
    }

    /// The clock that stands for the one named, which is another if that is dropped.
    pub(super) fn standing_for<'a>(&'a self, reference: &'a Ref) -> &'a Ref {
        number_of(reference).and_then(|number| self.heirs.get(number)?.as_ref()).unwrap_or(reference)
    }
}

fn check_numbers(clock: &Clock, at: At, problems: &mut Problems) {
    let Clock { remainder, speed_billionths: speed, .. } = *clock;
    if speed > FASTEST as u64 * NORMAL_SPEED {
        problems.invalid(at, format!("it has a speed of {speed} billionths, and the highest is {FASTEST}"));
    }
    if remainder >= NORMAL_SPEED {
        problems.invalid(at, format!("it has a remainder of {remainder}, which must be below {NORMAL_SPEED}"));
    }
    problems.need(clock.owed_billionths.parse::<u128>().ok(), at, || "what it is owed is not a number".to_owned());
}

impl Reader<'_> {
    /// The clock that a record names, or `None` if it names none.
    pub(super) fn clock(&mut self, reference: &Ref, at: impl Display) -> Option<ClockId> {
        let clock = Some(reference).filter(|it| !it.is_empty()).map(|it| self.ids.live_clock(it))?;
        self.problems.need(clock, at, || format!("there is no clock `{reference}`"))
    }

    pub(super) fn clocks(&mut self) -> Vec<ClockImage> {
        let (mut images, clocks) = (Vec::new(), self.ids.clock_outline());
        for (at, clock) in
            numbered("clocks", &self.game.clocks).filter(|it| clocks.heirs[it.1.number as usize].is_none())
        {
            let kind = match &clock.kind {
                ClockKind::Main => Some(kernel::ClockKind::Main),
                ClockKind::Named { name, .. } => {
                    Some(kernel::ClockKind::Named { name: Rc::from(&**name), is_transient: false })
                }
                ClockKind::Own(listener) => self.live(listener, at).map(kernel::ClockKind::Own),
            };
            let state = ClockState {
                now: clock.now.into(),
                remainder: clock.remainder,
                speed: clock.speed_billionths,
                paused: clock.paused,
                pause_left: clock.paused_for.into(),
                frozen: false,
            };
            let (id, parent) =
                (self.ids.clock(clock.number as usize), self.clock(&clocks.parents[clock.number as usize], at));
            let arrears = (clock.owed_billionths.parse().unwrap_or_default(), clock.owed.into());
            images.extend(kind.map(|kind| ClockImage { id, kind, parent, state, arrears }));
        }
        images.extend(self.ids.new_transient_clocks().into_iter().map(|(name, id)| ClockImage {
            id,
            kind: kernel::ClockKind::Named { name, is_transient: true },
            parent: None,
            state: ClockState::NEW,
            arrears: (0, Nanos::ZERO),
        }));
        images
    }
}
