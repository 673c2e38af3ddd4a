//! Valid programs that the macros must accept, without a warning, and the names that they make up.

#![deny(warnings)]

mod failing;
mod generics;
mod imports;
mod names;
mod options;
#[cfg(feature = "serde")]
mod saved_names;
#[cfg(feature = "serde")]
mod saved_surroundings;
#[cfg(feature = "serde")]
mod saved_tasks;
#[cfg(feature = "serde")]
mod saved_wires;
mod shapes;
mod surroundings;
mod visible;
