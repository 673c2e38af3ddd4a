//! The reference by which a saved game names each id.
//!
//! Stale ids turn up only as values are written, and must be numbered in their own order. So if there are any, all is
//! written a second time.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::survey::Survey;
use crate::kernel::image::Image;
use crate::kernel::{ClockKind, Kernel, Role};
use crate::model::id::{ClockId, ListenerId, TimerId};
use crate::model::names::short_type_name;
use crate::save::game::diff::Ids;
use crate::save::game::format::Ref;
use crate::save::game::reference::Reference;
use crate::save::ids::{AnyId, GameCodec, IdSort, Token};
use crate::save::inventory::ListenerType;

pub(super) struct Numbers {
    /// Whether ids are spelt as reports name them, for a comparison, and not by their places, for a load.
    is_by_id: bool,
    pub(super) nodes: Rc<Survey>,
    timers: Vec<TimerId>,
    /// Those that are not transient, oldest first.
    clocks: Vec<ClockId>,
    transient_clocks: Vec<(ClockId, Rc<str>)>,
    /// Each transient listener's path, or else its type.
    transient: FxHashMap<ListenerId, Result<String, &'static str>>,
    by_path: FxHashMap<String, ListenerId>,
    pub(super) gone: Stale<ListenerId>,
    pub(super) gone_timers: Stale<TimerId>,
    pub(super) gone_clocks: Stale<ClockId>,
}

/// Stale ids, in the order met until they are sorted.
pub(super) struct Stale<I>(RefCell<(Vec<I>, BTreeMap<I, usize>)>);

impl<I: Copy + Ord> Stale<I> {
    fn new(known: impl Iterator<Item = I>) -> Self {
        let stale = Self(RefCell::new((Vec::new(), BTreeMap::new())));
        known.for_each(|id| _ = stale.place(id));
        stale
    }

    fn place(&self, id: I) -> Reference<'static> {
        let (all, places) = &mut *self.0.borrow_mut();
        Reference::Gone(*places.entry(id).or_insert_with(|| {
            all.push(id);
            all.len() - 1
        }))
    }

    fn get(&self, place: usize) -> Option<I> {
        self.0.borrow().0.get(place).copied()
    }

    pub(super) fn all(&self) -> Vec<I> {
        self.0.borrow().0.clone()
    }

    /// Says whether that has changed any place.
    fn sort(&self) -> bool {
        let (all, places) = &mut *self.0.borrow_mut();
        let was_sorted = all.is_sorted();
        all.sort_unstable();
        places.values_mut().zip(0..).for_each(|(place, sorted)| *place = sorted);
        !was_sorted
    }
}

impl Numbers {
    pub(super) fn new(image: &Image, kernel: &Kernel) -> Self {
        let nodes = kernel.nodes();
        let transient = nodes.transient().filter(|&it| nodes.role(it) != Role::Task);
        let transient: FxHashMap<_, _> = transient
            .map(|slot| (nodes.id(slot), kernel.world().path(slot).ok_or(kernel.world().type_name(slot))))
            .collect();
        let mut clocks: Vec<_> =
            image.clocks.iter().filter(|clock| !clock.is_transient()).map(|clock| clock.id).collect();
        clocks.sort_unstable();
        let transient_clocks = image.clocks.iter().filter_map(|clock| match &clock.kind {
            ClockKind::Named { name, is_transient: true } => Some((clock.id, Rc::clone(name))),
            _ => None,
        });
        Self {
            is_by_id: false,
            nodes: Survey::of(&image.structure, nodes.end_of_slots()),
            timers: image.timers.iter().map(|timer| timer.id).collect(),
            clocks,
            transient_clocks: transient_clocks.collect(),
            by_path: transient.iter().filter_map(|(&id, path)| Some((path.clone().ok()?, id))).collect(),
            transient,
            gone: Stale::new(image.ended.iter().map(|node| node.id)),
            gone_timers: Stale::new(std::iter::empty()),
            gone_clocks: Stale::new(std::iter::empty()),
        }
    }

    pub(super) fn by_id(self) -> Self {
        Self { is_by_id: true, ..self }
    }

    /// The ids that the numbers in the records stand for.
    pub(super) fn ids(&self) -> Ids {
        Ids {
            nodes: self.nodes.ids().iter().map(|id| id.stamp).collect(),
            timers: self.timers.iter().map(|timer| timer.0.stamp).collect(),
            clocks: self.clocks.iter().map(|clock| clock.stamp).collect(),
        }
    }

    /// Says whether what has been written must be written again.
    pub(super) fn sort(&self) -> bool {
        self.gone.sort() | self.gone_timers.sort() | self.gone_clocks.sort()
    }

    /// How many live saved nodes are older than this one.
    pub(super) fn older_nodes(&self, id: ListenerId) -> u32 {
        self.nodes.ids().partition_point(|&it| it < id) as u32
    }

    /// It is `None` unless the node is live and saved.
    pub(super) fn live_node(&self, id: ListenerId) -> Option<Ref> {
        let number = self.nodes.number(id)?;
        Some(if self.is_by_id { AnyId::Listener(id).shown().into() } else { Ref::live(IdSort::Listener, number) })
    }

    pub(super) fn node(&self, id: ListenerId) -> Result<Ref, String> {
        if let Some(found) = self.live_node(id).or_else(|| self.is_by_id.then(|| AnyId::Listener(id).shown().into())) {
            return Ok(found);
        }
        let reference = match self.transient.get(&id) {
            Some(Ok(path)) => Reference::Transient(path),
            Some(Err(name)) => {
                let name = short_type_name(name);
                return Err(format!("it names a transient `{name}`, which has no key; give that one with `set_key`"));
            }
            None => self.gone.place(id),
        };
        Ok(reference.spell(IdSort::Listener).into())
    }

    pub(super) fn clock(&self, id: ClockId) -> Ref {
        if self.is_by_id {
            return AnyId::Clock(id).shown().into();
        }
        let reference = match (self.clock_number(id), self.transient_clocks.iter().find(|it| it.0 == id)) {
            (Ok(number), _) => return Ref::live(IdSort::Clock, number),
            (_, Some((_, name))) => Reference::Transient(name),
            _ => self.gone_clocks.place(id),
        };
        reference.spell(IdSort::Clock).into()
    }

    /// How many live ones are older, as `Ok` if it is one of them.
    pub(super) fn clock_number(&self, id: ClockId) -> Result<usize, usize> {
        self.clocks.binary_search(&id)
    }

    pub(super) fn timer_number(&self, id: TimerId) -> Result<usize, usize> {
        self.timers.binary_search(&id)
    }
}

impl GameCodec for Numbers {
    fn write(&self, id: AnyId) -> Result<Token, String> {
        Ok(Token::Text(match id {
            _ if self.is_by_id => id.shown(),
            AnyId::Listener(id) | AnyId::Task(id) => self.node(id)?.into(),
            AnyId::Timer(id) => {
                self.timer_number(id).map_or_else(|_| self.gone_timers.place(id), Reference::Live).spell(IdSort::Timer)
            }
            AnyId::Clock(id) => self.clock(id).into(),
        }))
    }

    /// This serves to check that a value reads back.
    fn read(&self, sort: IdSort, text: &str) -> Result<AnyId, String> {
        let id = Reference::parse(sort, text).and_then(|reference| match (sort, reference) {
            (IdSort::Timer, Reference::Live(number)) => self.timers.get(number).copied().map(AnyId::Timer),
            (IdSort::Timer, Reference::Gone(place)) => self.gone_timers.get(place).map(AnyId::Timer),
            (IdSort::Timer, Reference::Transient(_)) => None,
            (IdSort::Clock, Reference::Live(number)) => self.clocks.get(number).copied().map(AnyId::Clock),
            (IdSort::Clock, Reference::Gone(place)) => self.gone_clocks.get(place).map(AnyId::Clock),
            (IdSort::Clock, Reference::Transient(name)) => {
                self.transient_clocks.iter().find(|it| *it.1 == *name).map(|it| AnyId::Clock(it.0))
            }
            (_, Reference::Live(number)) => self.nodes.ids().get(number).map(|&id| AnyId::node(sort, id)),
            (_, Reference::Gone(place)) => self.gone.get(place).map(|id| {
                // As in a load, a type that is not saved is forgotten.
                let kind = ListenerType::of(id.kind).map_or(ListenerId::NOBODY.kind, |_| id.kind);
                AnyId::node(sort, ListenerId { kind, ..id })
            }),
            (_, Reference::Transient(path)) => self.by_path.get(path).map(|&id| AnyId::node(sort, id)),
        });
        id.ok_or_else(|| format!("`{text}` is no id"))
    }
}
