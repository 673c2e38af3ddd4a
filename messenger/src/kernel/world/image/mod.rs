//! The saved part of the world as plain records, and the way back from them.
//!
//! A checkpoint, a fork, a saved game and a checksum are all made from an [`Image`]. Records name things by id and never
//! by slot, so an image can be put into any messenger of its family, beside whatever stays there.

mod cache;
mod capture;
mod capture_nodes;
mod clocks;
mod doomed;
mod freeze;
mod news;
mod node;
mod node_list;
mod put_back;
mod put_nodes;
mod records;
mod recycling;
mod renewal;
mod standing;
mod structure;
mod succession;
mod waiting;

pub(in crate::kernel) use cache::StructureCache;
pub(crate) use capture::{Borrowed, Obstacle};
pub(crate) use freeze::TransientTime;
pub(crate) use node::{Body, Hearing, NodeImage, Settings, TaskImage, WireImage};
pub(crate) use put_back::{Audience, Contents, Values};
pub(crate) use records::*;
pub(crate) use standing::{Standing, Stray};
pub(crate) use structure::{Structure, StructureBuilder};
pub(crate) use succession::Succession;

#[cfg(test)]
mod tests;
