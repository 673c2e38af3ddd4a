//! Types that only lend their names and kinds to the nodes that have no value.

pub(super) struct Wire;
pub(super) struct Tap;
pub(super) struct Observer;
pub(super) struct Task;
