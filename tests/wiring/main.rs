//! Wiring files, as a designer writes them.

#![cfg(feature = "wiring")]

#[path = "../common/mod.rs"]
mod common;

mod as_in_rust;
mod as_typed;
mod attributes;
mod cast;
mod components;
mod crowds;
mod expressions;
mod faults;
mod fields;
mod fixture;
mod ids;
mod keys;
mod limits;
mod long_loops;
mod loops;
mod mistakes;
mod numbers;
mod objects;
mod reloading;
mod respawning;
mod sandbox;
mod spans;
mod syntax;
mod upward;
