//! An entry that no code refers to. If it is missing, the linker has dropped such entries, and so perhaps handlers.
//!
//! Only a crate is sure to get an object file of its own: the compiler merges small modules with others.

#![no_std]

inventory::submit!(messenger_markers::Marker::Unreferenced);
