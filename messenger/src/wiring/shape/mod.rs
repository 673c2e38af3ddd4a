//! What a message's type wants, learned from its `Deserialize` so that serde's renames and defaults are respected.

mod finder;
mod required;

pub(super) use finder::{Shape, shape_at};
pub(super) use required::{missing_fields, same_field};
