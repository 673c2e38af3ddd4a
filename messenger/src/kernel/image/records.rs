//! What an image is made of. None of it is a user's value: those travel beside it.

use std::any::Any;
use std::cell::OnceCell;
use std::rc::Rc;

use crate::collections::Table;
use crate::kernel::WireBody;
use crate::kernel::handler::HandlerSpec;
use crate::kernel::world::{ClockKind, ClockState, Flags, Interest, Outcomes, Phase, Role, Round, Terms};
use crate::model::address::Marks;
use crate::model::category::CategoryRules;
use crate::model::id::{ClockId, Family, Handle, ListenerId, TimerId};
use crate::model::index::{Kind, RouteId, WaitNumber, WaitSlot};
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

/// The live saved nodes. Images share it for as long as none of those changes.
#[derive(Default)]
pub(crate) struct Structure {
    /// Oldest first.
    pub(crate) nodes: Vec<NodeImage>,
    /// The listeners of each type, oldest first.
    pub(crate) kinds: Vec<(Kind, Rc<[ListenerId]>)>,
    pub(crate) tasks: Vec<ListenerId>,
    /// The position of each node that has been given a clock, and that clock.
    pub(crate) clocked: Vec<(usize, ClockId)>,
    /// The owners and sources of its wires that have ended.
    pub(crate) ended: Vec<ListenerId>,
    /// Whatever a layer above has worked out from it.
    pub(crate) derived: OnceCell<Rc<dyn Any>>,
}

pub(crate) struct NodeImage {
    pub(crate) id: ListenerId,
    pub(crate) role: Role,
    /// `OFF` and `UNLISTENED` for a live node. For an ended one, `DROPPED` unless its value travels with the image.
    pub(crate) flags: Flags,
    pub(crate) owner: Option<ListenerId>,
    pub(crate) key: Option<Rc<str>>,
    pub(crate) priority: Option<i32>,
    /// The one that `set_clock` gave it.
    pub(crate) clock: Option<ClockId>,
    pub(crate) body: Body,
}

#[derive(Clone)]
pub(crate) enum Body {
    Listener(Rc<Hearing>),
    Wire(Rc<WireImage>),
    Task(Rc<TaskImage>),
    Ended,
}

/// What a listener has asked for. Those of one type mostly share one.
#[derive(Default)]
pub(crate) struct Hearing {
    /// Where it stands towards each handler that it has.
    pub(crate) interests: Vec<(RouteId, Interest)>,
    pub(crate) categories: Option<Rc<CategoryRules>>,
    /// Those of its handlers that only `subscribe` can attach.
    pub(crate) manual: Vec<HandlerSpec>,
}

pub(crate) struct WireImage {
    pub(crate) message: MessageType,
    pub(crate) source: Option<ListenerId>,
    pub(crate) target: Option<ListenerId>,
    pub(crate) once: bool,
    /// A saved wire has no state of its own, so its code is shared.
    pub(crate) code: Rc<dyn WireBody>,
}

pub(crate) struct TaskImage {
    pub(crate) listener: Option<ListenerId>,
    pub(crate) name: Option<Rc<str>>,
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

impl Structure {
    /// The nodes must be oldest first.
    pub(crate) fn new(nodes: Vec<NodeImage>, ended: Vec<ListenerId>) -> Self {
        let (mut kinds, mut tasks) = (Vec::<(Kind, Vec<_>)>::new(), Vec::new());
        let mut places = Table::<Kind, Option<usize>>::default();
        for node in &nodes {
            match node.role {
                Role::Listener => {
                    let place = *places.entry(node.id.kind).get_or_insert(kinds.len());
                    if place == kinds.len() {
                        kinds.push((node.id.kind, Vec::new()));
                    }
                    kinds[place].1.push(node.id);
                }
                Role::Task => tasks.push(node.id),
                Role::Wire | Role::Tap | Role::Observer => {}
            }
        }
        let kinds = kinds.into_iter().map(|(kind, ids)| (kind, ids.into())).collect();
        let clocked = nodes.iter().enumerate().filter_map(|(position, node)| Some((position, node.clock?))).collect();
        Self { nodes, kinds, tasks, clocked, ended, derived: OnceCell::new() }
    }

    /// How many of its nodes are older than `id`, as `Ok` if that is one of them.
    pub(crate) fn position(&self, id: ListenerId) -> Result<usize, usize> {
        self.nodes.binary_search_by_key(&id, |node| node.id)
    }
}

impl Image {
    pub(crate) fn node(&self, id: ListenerId) -> Option<&NodeImage> {
        let ended = || self.ended.binary_search_by_key(&id, |node| node.id).ok().map(|at| &self.ended[at]);
        self.structure.position(id).ok().map(|at| &self.structure.nodes[at]).or_else(ended)
    }

    /// The time on its main clock.
    pub(crate) fn now(&self) -> Nanos {
        self.clocks.iter().find(|clock| clock.id == ClockId::MAIN).map_or(Nanos::ZERO, |main| main.state.now)
    }
}
