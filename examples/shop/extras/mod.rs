//! What was added later. Each of these only listens, and none knows of another.

mod achievements;
mod score;
mod sound;
mod story;

pub use achievements::Achievements;
pub use score::Score;
pub use sound::Sound;
pub use story::Story;
