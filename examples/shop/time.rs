//! The time of day. The main clock starts at midnight.

use std::fmt::Display;
use std::time::Duration;

pub const MINUTE: Duration = Duration::from_secs(60);

pub const fn at(hour: u64, minute: u64) -> Duration {
    Duration::from_secs((hour * 60 + minute) * 60)
}

/// Prints one line of the story.
pub fn tell(time: Duration, line: impl Display) {
    let minutes = time.as_secs() / 60;
    println!("{:02}:{:02}  {line}", minutes / 60, minutes % 60);
}
