//! The code that a user would write without a library, and so with none of its guarantees.

#[cfg(feature = "serde")]
mod game;
mod listeners;
mod queue;
mod reactions;
mod timers;

#[cfg(feature = "peers")]
pub use listeners::{Listener, counter};

use crate::workload::{Round, Size, Workload, timing};
use timers::TreeTimers;

pub fn enter(workload: Workload, size: Size) -> Option<Round> {
    Some(match workload {
        Workload::Broadcast(mix) => listeners::broadcast(size, mix),
        Workload::SendTo => listeners::send_to(size),
        Workload::Replace => listeners::replace(size),
        Workload::Objects => listeners::objects(size),
        Workload::ManyTypes => listeners::many_types(size),
        Workload::Queue { listeners } => queue::queue(size, listeners),
        Workload::Chain => reactions::chain(size),
        Workload::Neighbours => reactions::neighbours(size),
        Workload::Wire => reactions::wire(size),
        Workload::Task => reactions::task(size),
        #[cfg(feature = "serde")]
        Workload::Game(call) => game::enter(size, call),
        Workload::FireTimers => timing::fire::<TreeTimers>(size),
        Workload::CancelTimers => timing::cancel::<TreeTimers>(size),
        #[cfg(feature = "serde")]
        Workload::SaveTimers => timing::save::<TreeTimers>(size),
        #[cfg(feature = "serde")]
        Workload::RestoreTimers => timing::restore::<TreeTimers>(size),
        _ => return None,
    })
}
