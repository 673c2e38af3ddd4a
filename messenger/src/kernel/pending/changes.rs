//! Work that must wait until the current message has reached everyone.

use std::any::Any;
use std::collections::VecDeque;

use super::frame::Call;
use crate::kernel::value::TimerValue;
use crate::model::address::Marks;
use crate::model::fault::Fault;
use crate::model::id::ListenerId;
use crate::model::index::{RouteId, Slot};
use crate::model::lifecycle::LifeEvent;
use crate::model::message::AnyMessage;
use crate::model::origin::CallSite;
use crate::model::target::Target;

/// Done before the next message, even a nested one.
pub(crate) enum Change {
    Prioritise(ListenerId, i32),
    /// Tells those who wait for a task that has ended, and drops its future.
    FinishTask(Slot),
    /// That of a listener which has ended, ahead of the rest of it.
    DropValue(ListenerId),
    /// Users' values are dropped only when the world is whole, since their `Drop` may panic.
    Discard(#[expect(dead_code, reason = "held only to be dropped")] Box<dyn Any>),
    DiscardTimer(#[expect(dead_code, reason = "held only to be dropped")] TimerValue),
}

/// Done only when no message at all is on its way.
pub(crate) enum OuterChange {
    /// Adds those who are joining to a dispatch list.
    Join(RouteId),
    Refresh(RouteId),
    /// Ends a wire that has lost its owner in this call, unless it may yet hear a source that has ended too.
    EndIfOrphan {
        wire: ListenerId,
        owner: Slot,
        by: Option<Call>,
    },
    /// Ends the wires from those that have ended, unless they wait for queued broadcasts.
    EndIdleWires,
    /// A fault, unless the listener has ended.
    Report(Box<Fault>, Option<ListenerId>),
}

/// An `Added` or a `Removed` that waits for a delivering call.
pub(crate) struct Notice {
    /// The listener that it tells of.
    pub(crate) about: (ListenerId, LifeEvent),
    pub(crate) marks: Marks,
}

/// A message from the game loop whose call unwound before its turn came, because the work ahead of it panicked.
pub(crate) struct Stranded {
    pub(crate) message: Box<dyn AnyMessage>,
    pub(crate) target: Option<Target>,
    pub(crate) line: CallSite,
}

/// Each list is first in, first out, and independent of the others.
#[derive(Default)]
pub(crate) struct Changes {
    pub(in crate::kernel) next: VecDeque<Change>,
    pub(in crate::kernel) outer: VecDeque<OuterChange>,
    pub(in crate::kernel) notices: VecDeque<Notice>,
    pub(in crate::kernel) stranded: VecDeque<Stranded>,
    /// Nodes that have ended, and may now be dropped or released.
    pub(in crate::kernel) ended: VecDeque<Slot>,
    /// Ended nodes that must stay readable until the notices have been delivered.
    pub(in crate::kernel) announced: Vec<Slot>,
    /// Those that are about to end, with the one that is ending now.
    pub(in crate::kernel) ending: VecDeque<Slot>,
    /// Tasks that outside futures have woken, and that the current `process` or `advance` will run.
    pub(in crate::kernel) woken: VecDeque<ListenerId>,
}
