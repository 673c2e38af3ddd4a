//! During a playback: bringing in what came from outside, each at its place, and keeping out all else.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use super::cast::{Cast, Opened};
use super::course::{Course, OUTSIDE, Source, reaches_the_game};
use super::format::Arrival;
use crate::kernel::image::Standing;
use crate::kernel::{Activity, Kernel, Nodes, Supervisor};
use crate::model::address::{Address, Marks};
use crate::model::index::Slot;
use crate::model::message::AnyMessage;
use crate::model::origin::{CallSite, Via};
use crate::save::error::RestoreError;
use crate::save::problems::At;

pub(super) struct Player {
    pub(super) cast: Rc<Cast>,
    course: Course,
    /// Those of the call that is being played, with its place on the tape.
    arrivals: RefCell<VecDeque<(Arrival, At)>>,
    /// The next message is the tape's own.
    is_bringing: Cell<bool>,
    is_stepping: Cell<bool>,
    is_wanted: Cell<bool>,
    failure: RefCell<Option<RestoreError>>,
    /// Where the playback began.
    pub(super) line: CallSite,
}

impl Player {
    pub(super) fn new(line: CallSite) -> Self {
        let (cast, course, arrivals, failure) = Default::default();
        Self {
            cast,
            course,
            arrivals,
            failure,
            is_bringing: Cell::new(false),
            is_stepping: Cell::new(false),
            is_wanted: Cell::new(true),
            line,
        }
    }

    pub(super) fn dismiss(&self) {
        self.is_wanted.set(false);
    }

    pub(super) fn set_stepping(&self, is_stepping: bool) {
        self.is_stepping.set(is_stepping);
    }

    pub(super) fn expect(&self, arrivals: &[Arrival], at: At) {
        self.arrivals.replace(arrivals.iter().map(|arrival| (arrival.clone(), at)).collect());
    }

    /// Ends a call, and fails if one of its arrivals could not be read.
    pub(super) fn conclude(&self) -> Result<(), RestoreError> {
        self.arrivals.take();
        self.failure.take().map_or(Ok(()), Err)
    }

    pub(super) fn bring(&self, kernel: &mut Kernel, Opened { message, sender, target }: Opened, is_queued: bool) {
        let address = kernel.address(message.message_type().route, target);
        let address = Address { sender: sender.and_then(|sender| kernel.nodes().live(sender)), ..address };
        self.is_bringing.set(true);
        if is_queued {
            kernel.enqueue_boxed(address, message, self.line)
        } else {
            kernel.deliver_as_follow_up(address, message)
        }
    }

    /// Brings in the next arrival if it is due and `wanted`, and says whether it was.
    fn bring_next(&self, kernel: &mut Kernel, wanted: impl FnOnce(&Arrival) -> bool) -> bool {
        let is_due =
            self.arrivals.borrow().front().is_some_and(|(it, _)| it.after <= self.course.position() && wanted(it));
        let Some((arrival, at)) = is_due.then(|| self.arrivals.borrow_mut().pop_front()).flatten() else {
            return false;
        };
        match self.cast.read(kernel, &arrival.letter, at) {
            Ok(opened) => self.bring(kernel, opened, arrival.queued),
            Err(error) => drop(self.failure.borrow_mut().get_or_insert(error)),
        }
        true
    }
}

fn is_from_transient(kernel: &Kernel, address: Address) -> bool {
    address.marks.contains(Marks::FROM_TRANSIENT) || address.sender.is_some_and(|it| kernel.nodes().is_transient(it))
}

impl Supervisor for Player {
    fn is_wanted(&self) -> bool {
        self.is_wanted.get()
    }

    fn see(&self, kernel: &Kernel, activity: Activity) {
        self.course.see(kernel, activity);
    }

    fn see_new_node(&self, nodes: &Nodes, made: Slot) {
        self.cast.note_made(nodes, made);
    }

    fn screen(&self, kernel: &Kernel, message: &dyn AnyMessage, via: Via) -> Marks {
        let address = kernel.frame().address();
        if self.is_bringing.take() || matches!(self.course.delivering(kernel, via), Source::Given | Source::Game) {
            return Marks::empty();
        }
        let is_on_the_tape = via == Via::FollowUp
            && kernel.frame().depth() == 0
            && message.message_type().info.options.save
            && reaches_the_game(kernel, message.message_type(), address);
        match (is_from_transient(kernel, address), is_on_the_tape) {
            (false, _) => Marks::empty(),
            (true, false) => Marks::TO_TRANSIENT,
            // Transient listeners hear the tape's copy.
            (true, true) => Marks::TO_TRANSIENT | Marks::NOT_TO_TRANSIENT,
        }
    }

    fn bars_keeping(&self, kernel: &Kernel, address: Address, message: &dyn AnyMessage, via: Via) -> bool {
        message.message_type().info.options.save
            && !self.is_bringing.get()
            && matches!(self.course.source(kernel, address, via), Source::Outside | Source::Unrepeatable)
            && is_from_transient(kernel, address)
    }

    fn queueing(&self, kernel: &mut Kernel, address: Address, _: &dyn AnyMessage) -> Option<Marks> {
        if self.is_bringing.take() || kernel.world().standing_of_queued(address) != Standing::Saved {
            return Some(Marks::empty());
        }
        // Outside a delivery it comes from the game loop, or else during a step from a remote or a bridge.
        if address.marks.intersects(OUTSIDE) || !kernel.frame().is_delivering() {
            return (!address.marks.contains(Marks::FROM_TRANSIENT) && !self.is_stepping.get()).then(Marks::empty);
        }
        while self.bring_next(kernel, |arrival| arrival.queued) {}
        self.course.queueing(address);
        Some(Marks::empty())
    }

    /// Where a `stop` kept a message from the recorded game, the tape has a saved game next.
    fn admits_stop(&self, kernel: &Kernel, message: &dyn AnyMessage) -> bool {
        let address = kernel.frame().address();
        !self.is_stepping.get()
            || address.marks.contains(Marks::TO_TRANSIENT)
            || !reaches_the_game(kernel, message.message_type(), address)
    }

    fn admits_timers(&self) -> bool {
        false
    }

    fn interject(&self, kernel: &mut Kernel) -> bool {
        // What is delivered waits for the nested calls to be over, as it did when it was a follow-up.
        let is_nested = kernel.frame().depth() > 0;
        self.bring_next(kernel, |arrival| arrival.queued || !is_nested)
    }
}
