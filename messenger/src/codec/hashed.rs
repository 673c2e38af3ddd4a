//! Recognising collections whose order is an accident of hashing.

use std::any::type_name;

/// Whether `C` is a `HashMap`, a `HashSet` or an iterator over one.
///
/// Serde presents a set as a list, and only the type that it hands to `collect_seq` tells them apart. A test fails if a
/// compiler comes to name these types otherwise.
#[inline]
pub(super) fn is_hashed<C>() -> bool {
    let name = type_name::<C>();
    let name = name.strip_prefix('&').unwrap_or(name);
    name.starts_with("std::collections::hash") || name.starts_with("hashbrown::")
}
