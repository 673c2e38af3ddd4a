//! The saved part of the world as plain records, and the way back from them.
//!
//! A checkpoint, a fork, a saved game and a checksum are all made from an [`Image`]. Records name things by id and never
//! by slot, so an image can be put into any messenger of its family, beside whatever stays there.

mod capture;
mod clocks;
mod freeze;
mod news;
mod nodes;
mod put_back;
mod records;
mod standing;
mod structure;
mod succession;
mod waiting;

pub(crate) use capture::Obstacle;
pub(crate) use freeze::TransientTime;
pub(crate) use put_back::{Audience, Contents, Values};
pub(crate) use records::*;
pub(crate) use standing::{Standing, Stray};
pub(super) use structure::StructureCache;
pub(crate) use succession::Succession;
