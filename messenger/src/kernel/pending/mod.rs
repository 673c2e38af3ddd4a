//! The current delivery, and the work that waits for its end or for the next call that delivers. None of it runs users' code.

mod carried;
mod cascade;
mod changes;
mod departures;
mod endings;
mod follow_ups;
mod frame;
mod fresh;
mod last_words;
mod news;
mod recipients;
mod signals;
mod unreached;

pub(super) use carried::{Carried, Notice, Stranded};
pub(super) use cascade::{Cascade, Edge};
pub(super) use changes::{Change, Changes, OuterChange, Replaced};
pub(super) use departures::{Departures, Moment};
pub(super) use endings::Endings;
pub(super) use follow_ups::FollowUps;
pub(super) use frame::{Actor, Call, CallCounter, Cause, Failures};
pub(crate) use frame::{Frame, Sent, Trail};
pub(super) use fresh::{Fresh, Made};
pub(super) use last_words::LastWords;
pub(super) use news::{News, NewsItem};
pub(super) use recipients::{Buffers, Recipient, Way};
pub(crate) use signals::Signals;
pub(super) use signals::Work;
pub(super) use unreached::Unreached;
