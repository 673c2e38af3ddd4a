//! How far a call has got, by what the game alone has done in it. Recording and playback must count alike.

use std::cell::Cell;

use crate::kernel::image::Standing;
use crate::kernel::{Activity, Kernel};
use crate::model::address::{Address, Marks};
use crate::model::message::MessageType;
use crate::model::origin::Via;
use crate::model::target::Reach;

pub(super) const OUTSIDE: Marks = Marks::FROM_TRANSIENT.union(Marks::FROM_LOOP);

/// Where a message comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    /// The messenger itself, or the call's own argument.
    Given,
    Game,
    /// It is a follow-up from outside the game, which a tape can hold.
    Outside,
    /// It is from outside too, and comes in a way that a tape cannot repeat.
    Unrepeatable,
}

#[derive(Default)]
pub(super) struct Course {
    position: Cell<u64>,
    /// A transient timer has fired last, at a moment at which playback may not stop.
    is_off_beat: Cell<bool>,
}

impl Course {
    pub(super) fn position(&self) -> u64 {
        self.position.get()
    }

    fn count(&self) -> Source {
        self.position.set(self.position() + 1);
        Source::Game
    }

    fn outside(&self) -> Source {
        if self.is_off_beat.get() { Source::Unrepeatable } else { Source::Outside }
    }

    pub(super) fn see(&self, kernel: &Kernel, activity: Activity) {
        match activity {
            Activity::Calling(_) => {
                self.position.set(0);
                self.is_off_beat.set(false);
            }
            Activity::Firing(timer) => self.is_off_beat.set(kernel.world().standing_of_timer(timer) != Standing::Saved),
            Activity::Stepping(task) if !kernel.nodes().is_transient(task) => _ = self.count(),
            _ => {}
        }
    }

    /// For the message whose delivery begins.
    pub(super) fn delivering(&self, kernel: &Kernel, via: Via) -> Source {
        match self.source(kernel, kernel.frame().address(), via) {
            Source::Game => self.count(),
            source => source,
        }
    }

    pub(super) fn source(&self, kernel: &Kernel, address: Address, via: Via) -> Source {
        match via {
            _ if address.marks.contains(Marks::TO_TRANSIENT) => Source::Given,
            _ if address.marks.contains(Marks::NOTICE) => {
                let is_heard = address.route.is_some_and(|route| kernel.world().is_heard_by_the_game(route));
                if is_heard { Source::Game } else { Source::Given }
            }
            Via::Call | Via::Replay => Source::Given,
            Via::Queue if kernel.world().standing_of_queued(address) != Standing::Saved => Source::Unrepeatable,
            Via::Timer if self.is_off_beat.get() => Source::Unrepeatable,
            Via::FollowUp if address.marks.intersects(OUTSIDE) && kernel.frame().depth() == 0 => self.outside(),
            // A position does not say how deep a nested call had gone.
            Via::FollowUp | Via::Nested if address.marks.intersects(OUTSIDE) => Source::Unrepeatable,
            Via::Queue | Via::Timer | Via::FollowUp | Via::Nested => Source::Game,
        }
    }

    /// For a saved message that is about to be queued during a call.
    pub(super) fn queueing(&self, address: Address) -> Source {
        if address.marks.intersects(OUTSIDE) { self.outside() } else { self.count() }
    }
}

/// Whether delivering a message could change what is saved. It errs towards yes.
pub(super) fn reaches_the_game(kernel: &Kernel, message: MessageType, address: Address) -> bool {
    let (route, options) = (message.route, message.info.options);
    match address.target {
        _ if address.marks.contains(Marks::UNDELIVERABLE) => false,
        None => options.sticky && options.save || kernel.world().is_heard_by_the_game(route),
        Some(target) if address.reach() == Reach::Upward => {
            kernel.nodes().lineage(target).any(|it| !kernel.nodes().is_transient(it))
        }
        Some(target) => !kernel.nodes().is_transient(target) && kernel.world().is_handled_by_the_game(route),
    }
}
