//! What a messenger knows of each message type, listener type and handler.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ptr;
use std::rc::Rc;

use crate::category::CategoryInfo;
use crate::collections::Table;
use crate::id::ListenerId;
use crate::index::{Berth, BindingId, RouteId, Slot};
use crate::message::{AnyMessage, MessageType};
use crate::origin::Origin;
use crate::stamp::Stamp;
use crate::time::Nanos;

/// A place in the one order of delivery: by priority, higher first, then by registration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank {
    pub(crate) priority: Reverse<i64>,
    pub(crate) stamp: Stamp,
}

impl Rank {
    pub(crate) const FIRST: Self = Self { priority: Reverse(i64::MAX), stamp: Stamp::NOBODY };
}

/// One message type.
pub(crate) struct Route {
    /// How many wires hear it from one source.
    pub(crate) sourced: usize,
    pub(crate) message: MessageType,
    pub(crate) category: &'static CategoryInfo,
    pub(crate) bindings: Vec<BindingId>,
    /// No member of the roster ranks after this.
    pub(crate) last: Rank,
    /// The roster is in order up to this rank.
    pub(crate) disorder: Option<Rank>,
    pub(crate) sweep_due: bool,
    /// `None` until they are worked out again.
    pub(crate) taps: Option<Rc<[ListenerId]>>,
    pub(crate) kept: Option<Kept>,
}

impl Route {
    pub(crate) fn new(message: MessageType) -> Self {
        Self {
            sourced: 0,
            message,
            category: (message.info.category)(),
            bindings: Vec::new(),
            last: Rank::FIRST,
            disorder: None,
            sweep_due: false,
            taps: None,
            kept: None,
        }
    }

    pub(crate) fn name(&self) -> &'static str {
        self.message.info.stable_name()
    }
}

/// The latest broadcast of a sticky message.
pub(crate) struct Kept {
    pub(crate) value: Rc<dyn AnyMessage>,
    pub(crate) sender: Option<Slot>,
    pub(crate) sent_at: Nanos,
    pub(crate) origin: Origin,
    /// Listeners that are owed a replay.
    pub(crate) late: BTreeSet<ListenerId>,
    /// Listeners that have had it and do not listen at present, so are owed none when they come back.
    pub(crate) served: BTreeSet<ListenerId>,
}

/// One listener type.
pub(crate) struct KindInfo {
    pub(crate) type_name: &'static str,
    pub(crate) bindings: Table<RouteId, Option<BindingId>>,
}

/// One listener type's handler for one message type.
pub(crate) struct Binding {
    pub(crate) route: RouteId,
    pub(crate) role: Role,
    pub(crate) priority: i32,
    pub(crate) interests: Table<Berth, Interest>,
}

impl Binding {
    #[inline(always)]
    pub(crate) fn serves(&self, berth: Berth) -> bool {
        self.role == Role::Registered || self.interests.get(berth) != Interest::None
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Found through `inventory`, so every listener of the type has it.
    Registered,
    /// Attached to one listener at a time: a `manual` handler, or a wire.
    Attached,
    /// A task's `next`, which hears after all listeners and is never late.
    Waiter,
}

/// Where one listener stands towards one of its type's handlers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Interest {
    /// It has never listened.
    #[default]
    None,
    Listening,
    /// It listened, and stopped.
    CarvedOut,
}

/// The categories of a tap, which unlike a listener's must also cover message types that have not been seen yet.
#[derive(Default)]
pub(crate) struct TapRules(Vec<(&'static CategoryInfo, bool)>);

impl TapRules {
    pub(crate) fn covers(&self, category: &'static CategoryInfo) -> bool {
        let nearest = |ancestor: &CategoryInfo| self.0.iter().find(|(ruled, _)| ptr::eq(*ruled, ancestor));
        category.lineage().find_map(nearest).is_some_and(|&(_, on)| on)
    }

    /// Says whether anything changed.
    pub(crate) fn set(&mut self, category: &'static CategoryInfo, on: bool) -> bool {
        let differs_below = self.0.iter().any(|&(ruled, was)| was != on && ruled.is_within(category));
        let changed = differs_below || self.covers(category) != on;
        self.0.retain(|(ruled, _)| !ruled.is_within(category));
        self.0.push((category, on));
        changed
    }
}
