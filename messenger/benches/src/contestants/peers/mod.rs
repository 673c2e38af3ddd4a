//! Other libraries, each used as its own documentation advises.
//!
//! The two entity systems enter twice. With a handler for each listener they give what we give: a
//! listener can come and go by itself. With one query for each type they give their best speed.

mod bevy;
mod evenio;
mod signals;
mod tally;
mod timers;

use super::{BEVY_NAME, Contestant};

pub const ALL: &[Contestant] = &[
    Contestant { name: BEVY_NAME, enter: bevy::observers::enter },
    Contestant { name: "bevy_ecs query", enter: bevy::queries::enter },
    Contestant { name: "bevy_ecs Messages", enter: bevy::messages::enter },
    Contestant { name: "evenio", enter: evenio::handlers::enter },
    Contestant { name: "evenio query", enter: evenio::queries::enter },
    Contestant { name: "signals2", enter: signals::enter },
    Contestant { name: "BinaryHeap", enter: timers::enter_heap },
    Contestant { name: "DelayQueue", enter: timers::enter_delay_queue },
];
