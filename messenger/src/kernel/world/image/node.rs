//! The record of one listener, wire or task.

use std::rc::Rc;

use crate::kernel::WireBody;
use crate::kernel::handler::HandlerSpec;
use crate::kernel::world::{Flags, Interest, Role};
use crate::model::category::CategoryRules;
use crate::model::id::{ClockId, ListenerId};
use crate::model::index::RouteId;
use crate::model::message::MessageType;

#[derive(Clone, PartialEq)]
pub(crate) struct NodeImage {
    pub(crate) id: ListenerId,
    pub(crate) role: Role,
    /// `OFF` and `UNLISTENED` for a live node. For an ended one, `DROPPED` unless its value travels with the image.
    pub(crate) flags: Flags,
    pub(crate) owner: Option<ListenerId>,
    pub(crate) settings: Option<Rc<Settings>>,
    pub(crate) body: Body,
}

/// What most nodes lack. Kept apart, it leaves the record of each a third shorter.
#[derive(PartialEq)]
pub(crate) struct Settings {
    key: Option<Rc<str>>,
    priority: Option<i32>,
    clock: Option<ClockId>,
}

impl Settings {
    #[inline]
    pub(crate) fn of(key: Option<Rc<str>>, priority: Option<i32>, clock: Option<ClockId>) -> Option<Rc<Self>> {
        (key.is_some() || priority.is_some() || clock.is_some()).then(|| Rc::new(Self { key, priority, clock }))
    }
}

impl NodeImage {
    #[inline]
    pub(crate) fn key(&self) -> Option<&Rc<str>> {
        self.settings.as_ref()?.key.as_ref()
    }

    #[inline]
    pub(crate) fn priority(&self) -> Option<i32> {
        self.settings.as_ref()?.priority
    }

    /// The one that `set_clock` gave it. For an ended node that owns a wire, the one that it had, inherited or not.
    #[inline]
    pub(crate) fn clock(&self) -> Option<ClockId> {
        self.settings.as_ref()?.clock
    }

    pub(super) fn is_live(&self) -> bool {
        !matches!(self.body, Body::Ended)
    }
}

#[derive(Clone)]
pub(crate) enum Body {
    Listener(Rc<Hearing>),
    Wire(Rc<WireImage>),
    Task(Rc<TaskImage>),
    Ended,
}

/// Only copies of one are equal.
impl PartialEq for Body {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Listener(one), Self::Listener(other)) => Rc::ptr_eq(one, other),
            (Self::Wire(one), Self::Wire(other)) => Rc::ptr_eq(one, other),
            (Self::Task(one), Self::Task(other)) => Rc::ptr_eq(one, other),
            _ => matches!((self, other), (Self::Ended, Self::Ended)),
        }
    }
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
