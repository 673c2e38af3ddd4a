//! Registering, reaching, owning and removing listeners.

#[path = "../common/mod.rs"]
mod common;

mod acting;
mod categories;
mod crowded_owners;
mod enabling;
mod guards;
mod ids;
mod mistakes;
mod owners;
mod paths;
mod reaching;
mod removal;
