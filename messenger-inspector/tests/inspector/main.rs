//! The inspector, through its socket and through a browser. The browser's tests run with `--ignored`.

mod commands;
#[path = "../common/mod.rs"]
mod common;
mod farm;
mod page;
mod requests;
