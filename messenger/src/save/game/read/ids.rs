//! New ids for all that a saved game names, in the order that the old ones had.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use super::clocks::LoadedClocks;
use super::outline::{Outline, What};
use crate::kernel::image::{Numbering, Succession};
use crate::kernel::{self, Kernel, Role};
use crate::model::id::{ClockId, Family, Handle, ListenerId, TimerId};
use crate::model::index::ClockSlot;
use crate::model::stamp::{Stamp, Stamps};
use crate::save::game::format::{ClockKind, Game, Ref};
use crate::save::game::reference::Reference;
use crate::save::ids::{AnyId, GameCodec, IdSort, Token};

/// The live ones by number, and then those that are gone.
struct Listed<I> {
    all: Vec<I>,
    live: usize,
}

impl<I: Copy> Listed<I> {
    fn get(&self, reference: Reference<'_>) -> Option<I> {
        match reference {
            Reference::Live(number) => self.all[..self.live].get(number).copied(),
            Reference::Gone(place) => self.all[self.live..].get(place).copied(),
            Reference::Transient(_) => None,
        }
    }
}

pub(super) struct Ids {
    /// Each with whether it is a task, if that is known.
    nodes: Listed<(ListenerId, Option<bool>)>,
    timers: Listed<TimerId>,
    clocks: Listed<ClockId>,
    clock_outline: LoadedClocks,
    family: Family,
    clock_stamps: RefCell<Stamps>,
    /// The messenger's transient listeners by path, and its clocks by name.
    by_path: HashMap<String, ListenerId>,
    by_name: HashMap<Rc<str>, ClockId>,
    new_transient_clocks: RefCell<BTreeMap<Rc<str>, ClockId>>,
    missing_paths: RefCell<BTreeSet<String>>,
}

/// For each of `live` things and those that are gone, oldest first, its position: the live ones come first in that.
fn by_age(live: usize, gaps: impl Iterator<Item = u32>) -> Vec<usize> {
    let (mut order, mut next) = (Vec::with_capacity(live), 0);
    for (gap, position) in gaps.map(|gap| gap as usize).zip(live..) {
        order.extend((next..gap).chain([position]));
        next = gap;
    }
    order.extend(next..live);
    order
}

/// Stamps from before all others, by position.
fn earliest(order: Vec<usize>) -> Vec<Stamp> {
    let mut stamps = vec![Stamp::NOBODY; order.len()];
    Stamps::draw_earliest(order.len()).zip(order).for_each(|(stamp, position)| stamps[position] = stamp);
    stamps
}

impl Ids {
    pub(super) fn draw(
        game: &Game,
        outline: &Outline<'_>,
        clock_outline: LoadedClocks,
        kernel: &Kernel,
        succession: &Succession,
    ) -> Self {
        let mut renewable = kernel.world().renewable(succession);
        let (nodes, clocks) = (kernel.nodes(), kernel.clocks());
        let (stamps, mut homes) =
            (earliest(by_age(outline.live, game.gone.iter().map(|gone| gone.after))), nodes.vacant());
        let node_ids = outline.nodes.iter().zip(stamps).map(|(node, stamp)| {
            let (has_node, is_task) = match node.what {
                What::Gone(gone, _) => (gone.remains.get().is_some(), None),
                What::Dropped => (false, None),
                _ => (true, Some(matches!(node.what, What::Task(..)))),
            };
            let renewed = matches!(node.what, What::Listener(..)).then(|| renewable.take(node.kind)).flatten();
            let home = renewed.or_else(|| has_node.then(|| homes.next())?).unwrap_or(ListenerId::NOBODY.home);
            (ListenerId { stamp, home, kind: node.kind }, is_task)
        });
        let timers = earliest(by_age(game.timers.len(), game.gone_timers.iter().copied()))
            .into_iter()
            .zip(kernel.timers().vacant());
        let keyed = kernel
            .paths()
            .keyed()
            .filter(|&it| nodes.is_transient(it) && !nodes.has_ended(it) && nodes.role(it) != Role::Task);
        let name = |slot| {
            if let kernel::ClockKind::Named { name, .. } = clocks.kind(slot) { Some(Rc::clone(name)) } else { None }
        };
        let mut ids = Self {
            nodes: Listed { all: node_ids.collect(), live: outline.live },
            timers: Listed {
                all: timers.map(|(stamp, home)| TimerId(Handle { stamp, home })).collect(),
                live: game.timers.len(),
            },
            clocks: Listed { all: Vec::new(), live: game.clocks.len() },
            clock_outline,
            family: clocks.family(),
            clock_stamps: RefCell::default(),
            by_path: keyed.filter_map(|slot| Some((kernel.world().path(slot)?, nodes.id(slot)))).collect(),
            by_name: clocks.in_order().into_iter().filter_map(|slot| Some((name(slot)?, clocks.id(slot)))).collect(),
            new_transient_clocks: RefCell::default(),
            missing_paths: RefCell::default(),
        };
        ids.draw_clocks(game, kernel, succession.keeps_clocks);
        ids
    }

    /// A clock whose id may be held outside the game keeps it. The others come before the first such, or else after all.
    /// Without `keeps_clocks`, even those that are held give way to the order.
    fn draw_clocks(&mut self, game: &Game, kernel: &Kernel, keeps_clocks: bool) {
        let (clocks, order) = (kernel.clocks(), by_age(game.clocks.len(), game.gone_clocks.iter().copied()));
        let (mut early, mut homes) = (Stamps::draw_earliest(order.len()), clocks.vacant());
        let (mut last_kept, mut is_late) = (None, false);
        self.clocks.all = vec![ClockId::MAIN; order.len()];
        for position in order.into_iter().filter(|&position| position != 0) {
            let namesake = self.clock_outline.places.get(position).and_then(|&place| match &game.clocks[place].kind {
                ClockKind::Named { name, .. } => Some((clocks.named(name)?, kernel.time().is_named_from_outside(name))),
                ClockKind::Main | ClockKind::Own(_) => None,
            });
            let may_keep = |id| keeps_clocks || !is_late && last_kept < Some(id);
            self.clocks.all[position] = match namesake {
                Some((slot, is_held))
                    if kernel.clocks().is_transient(kernel.nodes(), slot) || is_held && may_keep(clocks.id(slot)) =>
                {
                    *last_kept.insert(clocks.id(slot))
                }
                _ => {
                    is_late = last_kept.is_some();
                    let stamp = early.next().filter(|_| !is_late).unwrap_or_else(|| self.clock_stamps.get_mut().draw());
                    let home = namesake.map(|(slot, _)| slot).or_else(|| homes.next()).unwrap_or_default();
                    ClockId::new(Handle { stamp, home }, self.family)
                }
            };
        }
    }

    pub(super) fn numbering(&self) -> Numbering {
        Numbering { clocks: self.clock_stamps.borrow().progress(), ..Numbering::default() }
    }

    pub(super) fn node(&self, position: usize) -> ListenerId {
        self.nodes.all[position].0
    }

    pub(super) fn transient(&self, path: &str) -> Option<ListenerId> {
        self.by_path.get(path).copied()
    }

    pub(super) fn timer(&self, number: usize) -> TimerId {
        self.timers.all[number]
    }

    pub(super) fn clock(&self, number: usize) -> ClockId {
        self.clocks.all[number]
    }

    pub(super) fn clock_outline(&self) -> &LoadedClocks {
        &self.clock_outline
    }

    pub(super) fn live_clock(&self, reference: &Ref) -> Option<ClockId> {
        match self.clock_outline.standing_for(reference).parse(IdSort::Clock)? {
            Reference::Gone(_) => None,
            reference => self.any_clock(reference),
        }
    }

    /// A transient clock that the messenger lacks is made.
    fn any_clock(&self, reference: Reference<'_>) -> Option<ClockId> {
        let Reference::Transient(name) = reference else { return self.clocks.get(reference) };
        let new = || {
            ClockId::new(Handle { stamp: self.clock_stamps.borrow_mut().draw(), home: ClockSlot::MAIN }, self.family)
        };
        let made = || *self.new_transient_clocks.borrow_mut().entry(Rc::from(name)).or_insert_with(new);
        Some(self.by_name.get(name).copied().unwrap_or_else(made))
    }

    pub(super) fn new_transient_clocks(&self) -> BTreeMap<Rc<str>, ClockId> {
        self.new_transient_clocks.take()
    }

    /// The paths that values have named, and that no transient listener has.
    pub(super) fn missing_paths(&self) -> BTreeSet<String> {
        self.missing_paths.take()
    }
}

impl GameCodec for Ids {
    fn write(&self, _: AnyId) -> Result<Token, String> {
        Err("no id can be written during a load".to_owned())
    }

    fn read(&self, sort: IdSort, text: &str) -> Result<AnyId, String> {
        let id = Reference::parse(sort, text).and_then(|reference| match (sort, reference) {
            (IdSort::Timer, _) => self.timers.get(reference).map(AnyId::Timer),
            (IdSort::Clock, _) => self.any_clock(reference).map(AnyId::Clock),
            // It reads as stale, so that every missing path is found.
            (IdSort::Listener, Reference::Transient(path)) => {
                Some(AnyId::Listener(self.transient(path).unwrap_or_else(|| {
                    self.missing_paths.borrow_mut().insert(path.to_owned());
                    ListenerId::NOBODY
                })))
            }
            _ => {
                let (id, is_task) = self.nodes.get(reference)?;
                is_task.is_none_or(|is_task| is_task == (sort == IdSort::Task)).then_some(AnyId::node(sort, id))
            }
        });
        id.ok_or_else(|| format!("`{text}` is not the id of a {}", format!("{sort:?}").to_lowercase()))
    }
}
