//! What a new listener gets from its type and its categories. It is worked out once for each such pair.

use super::interests::Interest;
use crate::model::category::CategorySet;
use crate::model::index::{BindingId, Kind};
use crate::model::rank::Rank;

/// What a listener type's `#[listener]` says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Persistence {
    Undeclared,
    Saved,
    Transient,
    /// Saved unless it is under something transient.
    Group,
}

pub(in crate::kernel::world) struct Setup {
    pub(in crate::kernel::world) kind: Kind,
    pub(in crate::kernel::world) categories: CategorySet,
    pub(in crate::kernel::world) persistence: Persistence,
    /// One for each handler of the type.
    pub(super) interests: Box<[(BindingId, Interest)]>,
    /// The handlers through which it listens, each with its rank but for the listener's stamp.
    pub(super) lists: Box<[(BindingId, Rank)]>,
    /// Whether it only has to join their dispatch lists.
    pub(in crate::kernel::world) is_plain: bool,
}
