//! Users' values as text, as a checksum and as a list of differences. Nothing here knows the rest of the crate.
//!
//! The text has JSON's shapes, so that a type which suits JSON suits it, and adds what JSON loses. `docs/formats.md`
//! lists its forms. Saves hold it, so whatever has been written must stay readable.

mod access;
mod compare;
mod depth;
mod digest;
mod error;
mod hashed;
mod list;
mod read;
mod scan;
#[cfg(test)]
mod tests;
mod tree;
mod write;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::{compare::FieldDifference, compare::differences, digest::Digest};
use compare::same_but_for_order;
pub(crate) use error::Error;
pub(crate) use list::{ListReader, ListWriter, verify_list};
use read::{Manner, Reader};
pub(crate) use scan::END_OF_VALUE;

/// Appends the text of `value`. After an error, `text` is as it was.
#[inline]
pub(crate) fn write<T: Serialize + ?Sized>(value: &T, text: &mut String) -> Result<(), Error> {
    let start = text.len();
    let mut writer = write::Writer::new(std::mem::take(text));
    let written = value.serialize(&mut writer);
    *text = writer.into_text();
    written.inspect_err(|_| text.truncate(start))
}

/// Reads a value that is the whole of `text`.
#[inline]
pub(crate) fn read<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    // A hand-written visitor may know only the calls that `serde_json` makes.
    Reader::whole(text, Manner::Exact).or_else(|error| Reader::whole(text, Manner::Json).map_err(|_| error))
}

/// Reads `text` and writes it again into `scratch`, and fails if that changes anything but the order of entries.
pub(crate) fn verify<T: Serialize + DeserializeOwned>(text: &str, scratch: &mut String) -> Result<(), Error> {
    scratch.clear();
    write(&read::<T>(text)?, scratch)?;
    same_but_for_order(text, scratch)
}
