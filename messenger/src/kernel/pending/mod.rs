//! What lasts no longer than an outer call, unless a panic cuts that short. None of it runs users' code.

mod cascade;
mod changes;
mod departures;
mod follow_ups;
mod frame;
mod fresh;
mod last_words;
mod news;
mod recipients;
mod signals;

pub(super) use cascade::{Cascade, Edge};
pub(super) use changes::{Change, Changes, Notice, OuterChange, Stranded};
pub(super) use departures::{Departures, Moment};
pub(super) use follow_ups::FollowUps;
pub(crate) use frame::Trail;
pub(super) use frame::{Actor, Call, Calls, Cause, Failures, Frame};
pub(super) use fresh::{Fresh, Made};
pub(super) use last_words::LastWords;
pub(super) use news::{Item, News};
pub(super) use recipients::{Recipient, Recipients, Way};
pub(crate) use signals::Signals;
pub(super) use signals::Work;
