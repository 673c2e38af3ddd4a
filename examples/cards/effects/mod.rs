//! Each of these is a part of a fighter. It only listens, and knows of no other.

mod block;
mod curl_up;
mod spores;
mod strength;
mod thorns;
mod vulnerable;
mod war_horn;

pub use block::Block;
pub use curl_up::CurlUp;
pub use spores::Spores;
pub use strength::Strength;
pub use thorns::Thorns;
pub use vulnerable::Vulnerable;
pub use war_horn::WarHorn;
