//! Valid programs that the macros must accept, without a warning, and the names that they make up.

#![deny(warnings)]

mod failing;
mod generics;
mod imports;
mod names;
mod options;
mod shapes;
mod surroundings;
mod visible;
