//! The kernel's stores, grouped by how long their contents last, and the code that the layers above put in them.
//!
//! The stores hold users' code, and that code is given the kernel. This is the one place where the two meet.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use super::dispatch::Turn;
use super::events::{Activity, Event, Outcome};
use super::host::{Hooks, Inboxes, Watch};
use super::pending::{
    Buffers, CallCounter, Carried, Cascade, Changes, Departures, Endings, FollowUps, Frame, Fresh, LastWords, News,
    Recipient, Signals, Unreached,
};
use super::raw::{Cursor, DirectRc, Letter, Loans};
use super::value::TimerValue;
use super::world::image::StructureCache;
use super::world::{Nodes, PartIndex, Paths, Queue, RoutingStores, Tasks, Time};
use crate::collections::OneOfEach;
use crate::linking::Local;
use crate::model::address::{Address, Marks};
use crate::model::id::Family;
use crate::model::index::{RouteId, Slot, TimerSlot, WaitNumber};
use crate::model::limits::Limits;
use crate::model::message::AnyMessage;
use crate::model::origin::{CallSite, Serial, Via};
use crate::model::outcome::Delivery;

/// A handler's way to the messenger.
///
/// It has the calls of [`Messenger`](crate::Messenger) but for those that move time, save or set hooks, and it knows who
/// is running and who sent the message. What it broadcasts or sends is a *follow-up*: delivered once the current message
/// has reached everyone. To have a message delivered at once, a handler hands itself to [`resolve`](Self::resolve).
///
/// ```
/// # use messenger::prelude::*;
/// # use std::time::Duration;
/// # #[derive(Message)] struct Hit(u32);
/// # #[derive(Message)] struct Died;
/// # struct Loot;
/// # struct Orc { health: u32 }
/// #[handler]
/// impl OnHit for Orc {
///     fn _on_hit(&mut self, hit: &Hit, cx: &mut Context) {
///         self.health = self.health.saturating_sub(hit.0);
///         if self.health == 0 {
///             cx.broadcast(Died);
///             cx.register(Loot, ());
///             cx.remove(cx.id());
///         } else if let Some(attacker) = cx.sender() {
///             cx.schedule(Hit(1), Timer::after(Duration::from_secs(1)).to(attacker));
///         }
///     }
/// }
/// # let mut messenger = Messenger::new();
/// # let orc = messenger.register(Orc { health: 1 }, ());
/// # messenger.send_to(orc, Hit(1));
/// # assert!(messenger.first::<Loot>().is_some());
/// ```
pub struct Context<'a> {
    pub(crate) kernel: Local<&'a mut Kernel>,
    has_acted: bool,
}

impl<'a> Context<'a> {
    #[inline(always)]
    pub(crate) fn new(kernel: &'a mut Kernel) -> Self {
        Self { kernel: Local::new(kernel), has_acted: false }
    }

    /// Runs users' code, and [finishes](Self::finish).
    #[inline]
    pub(crate) fn run<R>(kernel: &mut Kernel, code: impl FnOnce(&mut Context<'_>) -> R) -> R {
        let mut cx = Context::new(kernel);
        let result = code(&mut cx);
        cx.finish();
        result
    }

    /// Must follow users' code. If that has sent or changed anything, a guard that it has dropped counts as its `remove`.
    ///
    /// Code that does neither has no last words, so the loop over a crowd of such handlers needs no test.
    #[inline(always)]
    pub(super) fn finish(&mut self) {
        if self.has_acted {
            self.kernel.see_to_guards();
        }
    }

    /// The kernel, for a call that sends or changes something.
    #[inline(always)]
    pub(crate) fn for_change(&mut self) -> &mut Kernel {
        self.has_acted = true;
        &mut self.kernel
    }
}

/// Only `dispatch` and `port` have methods that change it as a whole.
pub(crate) struct Kernel {
    pub(super) world: World,
    pub(super) frame: Frame,
    pub(super) calls: CallCounter,
    pub(super) pending: Pending,
    pub(super) host: Host,
}

/// The game. The layers above only ever have a shared reference to it.
pub(crate) struct World {
    pub(crate) nodes: Nodes,
    pub(crate) paths: Paths,
    pub(crate) tasks: Tasks<DirectRc<dyn TaskBody>, DirectRc<dyn Receiver>>,
    pub(crate) queue: Queue<Kernel>,
    pub(crate) time: Time<TimerValue>,
    /// After all else that holds users' values, so that listeners are dropped last.
    pub(crate) routing: Routing,
    /// Caches.
    pub(super) part_index: PartIndex,
    pub(super) structure: StructureCache,
}

/// Who hears what.
pub(crate) type Routing = RoutingStores<Kernel, DirectRc<dyn WireBody>, Rc<TapBody>>;

/// The work that waits for the end of a message, or for the next call that delivers.
#[derive(Default)]
pub(super) struct Pending {
    pub(super) signals: Rc<Signals>,
    pub(super) changes: Changes,
    pub(super) endings: Endings,
    pub(super) carried: Carried,
    pub(super) follow_ups: FollowUps<Kernel>,
    pub(super) cascade: Cascade,
    pub(super) last_words: LastWords,
    pub(super) departures: Departures,
    pub(super) unreached: Unreached,
    pub(super) fresh: Fresh,
    pub(super) news: News,
    pub(super) recipients: Buffers<Recipient>,
    /// The places of the members that a walk in runs passes over.
    pub(super) gaps: Buffers<Cursor>,
}

/// What the program has asked for.
#[derive(Default)]
pub(super) struct Host {
    pub(super) limits: Limits,
    pub(super) hooks: Hooks,
    pub(super) watch: Watch<dyn Monitor>,
    pub(super) supervisors: Vec<Rc<dyn Supervisor>>,
    pub(super) inboxes: Inboxes<dyn Inbox>,
    pub(super) loans: Loans,
    /// The state of the layers above.
    pub(super) extensions: OneOfEach,
}

impl Kernel {
    pub(crate) fn new(family: Family) -> Self {
        let world = World {
            nodes: Nodes::default(),
            paths: Paths::default(),
            tasks: Tasks::default(),
            queue: Queue::default(),
            time: Time::new(family),
            routing: Routing::new(),
            part_index: PartIndex::default(),
            structure: StructureCache::default(),
        };
        let (frame, calls, pending, host) = Default::default();
        Self { world, frame, calls, pending, host }
    }
}

impl AsMut<Loans> for Kernel {
    fn as_mut(&mut self) -> &mut Loans {
        &mut self.host.loans
    }
}

/// The code of a tap, which is given no `Delivery`, or of an observer. It is borrowed while it runs.
pub(crate) type TapBody = RefCell<dyn FnMut(&dyn AnyMessage, Delivery, &mut Context<'_>)>;

/// The code of a wire. It may be entered again while it is acting.
pub(crate) trait WireBody: Any {
    fn conduct(&self, message: Letter<'_>, turn: &mut Turn<'_>);

    /// Spares the kernel a second indirect call.
    fn conduct_if_it_hears(&self, message: Letter<'_>, turn: &mut Turn<'_>) {
        if self.hears(turn.view(), turn.wire()) {
            self.conduct(message, turn);
        }
    }

    /// Whether it hears the current message, which has passed the test of its source.
    fn hears(&self, _: &Kernel, _wire: Slot) -> bool {
        true
    }

    /// Whether its target in the kernel is the listener that it acts on, and not only one that it ends with.
    fn acts_on_target(&self) -> bool {
        true
    }

    /// Whether it can ever act, and so belongs in the graph.
    fn can_act(&self) -> bool {
        true
    }

    /// The name of the type that it maps its message to.
    fn output(&self) -> Option<&'static str>;

    /// Where the program made it.
    fn line(&self) -> Option<CallSite>;

    /// What a layer above needs to make it again.
    fn recipe(&self) -> Option<&Rc<dyn Any>>;

    /// Its line, if it comes from a file.
    fn file_line(&self) -> Option<usize> {
        None
    }

    /// Its source and its target as they now stand, if it finds them anew for each message.
    fn present_ends(&self, _: &World, _wire: Slot) -> Option<[Option<Slot>; 2]> {
        None
    }
}

/// The code of a task.
pub(crate) trait TaskBody: Any {
    /// Runs it until it has to wait.
    fn step(&self, kernel: &mut Kernel, task: Slot);
    /// What takes the message for a wait that it has begun.
    fn receiver(&self, wait: WaitNumber) -> Option<Rc<dyn Receiver>>;
    fn fulfil(&self, kernel: &mut Kernel, wait: WaitNumber, outcome: Outcome, cause: Option<Serial>);
    /// Drops the future of a task that has ended.
    fn finish(&self, kernel: &mut Kernel);
    /// Whether a record is kept from which it can be built again.
    fn is_recorded(&self) -> bool;
}

/// The part of a task that waits for a message. Dropping it runs no user's code.
pub(crate) trait Receiver {
    /// Fulfils the wait if it takes this message, and says whether it has. It runs the task's predicate and the message's `Clone`.
    fn offer(&self, kernel: &mut Kernel, message: Letter<'_>) -> bool;
}

/// Messages on their way from other threads.
pub(crate) trait Inbox {
    fn has_mail(&self) -> bool;
    /// Queues what has arrived so far, and no more, so that a sender cannot keep a `process` from ending.
    fn unload(&self, kernel: &mut Kernel);
    /// One that will never have mail again is forgotten.
    fn is_open(&self) -> bool {
        true
    }
}

/// Watches deliveries without taking part, as the history and probes do.
pub(crate) trait Monitor {
    /// Whether it takes this message as a transient listener would.
    fn hears(&self, _: RouteId) -> bool {
        false
    }

    fn see(&self, kernel: &Kernel, event: Event<'_>);

    /// A timer is about to end unfired: with a listener, or else because a newer one has its key.
    fn see_timer_end(&self, _: &World, _: &Frame, _: TimerSlot, _with: Option<Slot>) {}

    /// One that is no longer wanted is dropped as the next delivery begins.
    fn is_wanted(&self) -> bool;

    /// Whether it must be told of the turn of each listener, which can then not be called in runs.
    fn needs_turns(&self) -> bool {
        true
    }

    /// Whether waiting messages must carry their causes and lines for it.
    fn needs_origins(&self) -> bool {
        false
    }
}

/// Follows a game, decides who hears, and adds messages of its own, as a rollback and a tape do.
pub(crate) trait Supervisor {
    /// One that is no longer wanted is dropped as the next outer call begins.
    fn is_wanted(&self) -> bool {
        true
    }

    fn see(&self, kernel: &Kernel, activity: Activity);

    fn see_new_node(&self, nodes: &Nodes, made: Slot);

    /// Something outside the game is about to change what is saved.
    fn see_meddling(&self) {}

    /// The marks that keep the current message from transient things, or from all others.
    fn screen(&self, kernel: &Kernel, message: &dyn AnyMessage, via: Via) -> Marks;

    /// Whether something transient is to have its turn with the current message. A probe has no slot.
    fn shows(&self, _: &Kernel, _recipient: Option<Slot>, _: &dyn AnyMessage) -> bool {
        true
    }

    /// Whether the `stop` that something transient has just called is to stand.
    fn admits_stop(&self, _: &Kernel, _: &dyn AnyMessage) -> bool {
        true
    }

    /// The marks to add to a message that is about to be queued, or `None` to drop it.
    fn queueing(&self, kernel: &mut Kernel, address: Address, message: &dyn AnyMessage) -> Option<Marks>;

    /// Whether something transient may set a timer that is part of the game.
    fn admits_timers(&self) -> bool {
        true
    }

    /// Called whenever a follow-up would be next. Says whether it delivered one of its own first.
    fn interject(&self, _: &mut Kernel) -> bool {
        false
    }

    /// Whether a sticky broadcast that is about to be delivered must leave the kept value as it is.
    fn bars_keeping(&self, _kernel: &Kernel, _address: Address, _message: &dyn AnyMessage, _via: Via) -> bool {
        false
    }
}
