//! What an image is made of. None of it is a user's value: those travel beside it.

use std::rc::Rc;

use super::node::NodeImage;
use super::structure::Structure;
use crate::kernel::world::{ClockKind, ClockState, Outcomes, Phase, Round, Terms};
use crate::model::address::Marks;
use crate::model::id::{ClockId, Family, Handle, ListenerId, TimerId};
use crate::model::index::{RouteId, WaitNumber, WaitSlot};
use crate::model::lifecycle::LifeEvent;
use crate::model::message::MessageType;
use crate::model::origin::Origin;
use crate::model::stamp::Progress;
use crate::model::time::Nanos;

/// An id in a record may also name something transient, which is not in the image and may be gone when that is put back.
pub(crate) struct Image {
    pub(crate) family: Family,
    pub(crate) numbering: Numbering,
    pub(crate) structure: Rc<Structure>,
    /// Nodes that have ended, and that a message or a wire still names. Oldest first.
    pub(crate) ended: Vec<NodeImage>,
    /// In the order of their turns.
    pub(crate) clocks: Vec<ClockImage>,
    /// Oldest first.
    pub(crate) timers: Vec<TimerImage>,
    /// Oldest first.
    pub(crate) waits: Vec<WaitImage>,
    /// Tasks that run in the next delivering call.
    pub(crate) ready: Vec<ListenerId>,
    pub(crate) outcomes: Outcomes,
    pub(crate) queue: Vec<QueuedImage>,
    pub(crate) sticky: Vec<StickyImage>,
    /// The `Added` and `Removed` that saved things have yet to hear.
    pub(crate) notices: Vec<(ListenerId, LifeEvent)>,
    /// Those that are about to be removed, because a guard has been dropped.
    pub(crate) unguarded: Vec<ListenerId>,
    /// Whether there are such, or removals have yet to take their full effect. Putting the image back completes them.
    pub(crate) is_unsettled: bool,
}

/// How far each source of ids had got.
#[derive(Clone, Copy, Default)]
pub(crate) struct Numbering {
    pub(crate) nodes: Progress,
    pub(crate) timers: Progress,
    pub(crate) clocks: Progress,
    pub(crate) waits: Progress,
}

/// A transient named clock is listed too, but is only made if it is missing.
pub(crate) struct ClockImage {
    pub(crate) id: ClockId,
    pub(crate) kind: ClockKind<ListenerId>,
    pub(crate) parent: Option<ClockId>,
    pub(crate) state: ClockState,
    /// See [`Clocks::arrears`](crate::kernel::world::Clocks::arrears).
    pub(crate) arrears: (u128, Nanos),
}

impl ClockImage {
    pub(crate) fn is_transient(&self) -> bool {
        matches!(self.kind, ClockKind::Named { is_transient: true, .. })
    }
}

pub(crate) struct TimerImage {
    pub(crate) id: TimerId,
    pub(crate) terms: Terms<ListenerId, ClockId>,
    pub(crate) key: Option<Rc<str>>,
    pub(crate) phase: Phase,
    pub(crate) remaining: Nanos,
    pub(crate) round: Round,
    pub(crate) frames_waited: u64,
    pub(crate) is_paused: bool,
    pub(crate) has_default_clock: bool,
    pub(crate) origin: Origin,
}

#[derive(Clone, Copy)]
pub(crate) struct WaitImage {
    pub(crate) handle: Handle<WaitSlot>,
    pub(crate) task: ListenerId,
    pub(crate) number: WaitNumber,
    pub(crate) awaited: AwaitedImage,
}

#[derive(Clone, Copy)]
pub(crate) enum AwaitedImage {
    Message(MessageType),
    Task(ListenerId),
}

pub(crate) struct QueuedImage {
    pub(crate) sender: Option<ListenerId>,
    pub(crate) target: Option<ListenerId>,
    pub(crate) marks: Marks,
    pub(crate) sent_at: Nanos,
}

pub(crate) struct StickyImage {
    pub(crate) route: RouteId,
    pub(crate) sender: Option<ListenerId>,
    pub(crate) sent_at: Nanos,
    pub(crate) origin: Origin,
    /// Those who are owed a replay.
    pub(crate) late: Vec<ListenerId>,
    /// Those who have had it, and do not listen at present.
    pub(crate) served: Vec<ListenerId>,
}

/// The messages of an image, each list in the order of its records. A sleep has none, and is passed over.
pub(crate) struct Messages<T, M> {
    pub(crate) timers: Vec<T>,
    pub(crate) queue: Vec<M>,
    pub(crate) sticky: Vec<M>,
}

impl<T, M> Default for Messages<T, M> {
    fn default() -> Self {
        Self { timers: Vec::new(), queue: Vec::new(), sticky: Vec::new() }
    }
}

impl Image {
    pub(crate) fn node(&self, id: ListenerId) -> Option<&NodeImage> {
        let ended = || self.ended.binary_search_by_key(&id, |node| node.id).ok().map(|at| &self.ended[at]);
        self.structure.nodes.get(id).or_else(ended)
    }

    /// The time on its main clock.
    pub(crate) fn now(&self) -> Nanos {
        self.clocks.iter().find(|clock| clock.id == ClockId::MAIN).map_or(Nanos::ZERO, |main| main.state.now)
    }
}
