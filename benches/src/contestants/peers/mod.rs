//! Other libraries, each used as its own documentation advises.
//!
//! The two entity systems enter twice. With a handler for each listener they give what we give: a
//! listener can come and go by itself. With one query for each type they give their best speed.

mod bevy;
mod evenio;
mod signals;
mod stakker;
mod tally;
mod timers;

use super::{Contestant, names};

pub const ALL: &[Contestant] = &[
    Contestant { name: names::BEVY, enter: bevy::observers::enter },
    Contestant { name: names::BEVY_QUERY, enter: bevy::queries::enter },
    Contestant { name: "bevy_ecs Messages", enter: bevy::messages::enter },
    Contestant { name: names::EVENIO, enter: evenio::handlers::enter },
    Contestant { name: names::EVENIO_QUERY, enter: evenio::queries::enter },
    Contestant { name: names::SIGNALS, enter: signals::enter },
    Contestant { name: names::STAKKER, enter: stakker::enter },
    Contestant { name: "BinaryHeap", enter: timers::enter_heap },
    Contestant { name: names::DELAY_QUEUE, enter: timers::enter_delay_queue },
];
