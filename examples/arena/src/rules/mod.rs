//! The fight itself. It hears [`orders`], tells [`news`], and knows nothing of keys, pictures or who is listening.
//!
//! Every listener here is saved. One [`Fight`] owns the fighters, so removing it ends them all, with their timers and tasks.

pub mod news;
pub mod orders;

mod body;
mod bolt;
mod boss;
mod combat;
mod countdown;
mod fight;
mod kinds;
mod orc;
mod pickup;
mod referee;
mod slow_motion;
mod warrior;

pub use body::{Body, FLOOR_MAX, FLOOR_MIN};
pub use bolt::Bolt;
pub use boss::{Boss, Phase};
pub use combat::{Sweep, Tick};
pub use countdown::Countdown;
pub use fight::Fight;
pub use kinds::{Breed, Loot};
pub use orc::{Action, Orc};
pub use pickup::Pickup;
pub use referee::{is_paused, register};
pub use slow_motion::SlowMotion;
pub use warrior::Warrior;
