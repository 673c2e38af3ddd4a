//! `messenger`, through its public API alone.

mod asking;
mod cliffs;
#[cfg(feature = "serde")]
mod followed;
#[cfg(feature = "serde")]
mod game;
mod life_cycle;
mod listeners;
mod many_types;
pub mod population;
mod queue;
mod reactions;
mod timers;

use crate::workload::{Mix, Round, Size, Workload, timing};
use timers::MessengerTimers;

pub fn enter(workload: Workload, size: Size) -> Option<Round> {
    Some(match workload {
        Workload::Broadcast(mix @ Mix::ByType(_)) => listeners::by_type(size, mix),
        Workload::Broadcast(mix) => listeners::broadcast(size, mix),
        Workload::SendTo => listeners::send_to(size),
        Workload::Replace => listeners::replace(size),
        Workload::Objects => listeners::objects(size),
        Workload::ManyTypes => many_types::many_types(size),
        Workload::Queue { listeners } => queue::queue(size, listeners),
        Workload::Chain => reactions::chain(size),
        Workload::Ask(asker) => asking::ask(size, asker),
        Workload::Disturbed(change) => cliffs::disturbed(size, change),
        Workload::Sticky => cliffs::sticky(size),
        #[cfg(feature = "serde")]
        Workload::Followed(follower) => followed::followed(size, follower),
        Workload::Beside(crowd) => cliffs::beside(size, crowd),
        Workload::Neighbours => reactions::neighbours(size),
        Workload::Wire => reactions::wire(size),
        Workload::Task => reactions::task(size),
        #[cfg(feature = "serde")]
        Workload::Game(call) => game::enter(size, call),
        Workload::FireTimers => timing::fire::<MessengerTimers>(size),
        Workload::CancelTimers => timing::cancel::<MessengerTimers>(size),
        Workload::IdleFrames => timing::idle::<MessengerTimers>(size),
        #[cfg(feature = "serde")]
        Workload::SaveTimers => timing::save::<MessengerTimers>(size),
        #[cfg(feature = "serde")]
        Workload::RestoreTimers => timing::restore::<MessengerTimers>(size),
        Workload::LifeCycle(item, phase) => life_cycle::life_cycle(size, item, phase),
    })
}
