//! The inspector, through its socket and through a browser. The browser's tests run with `--ignored`.

mod browser;
mod client;
mod commands;
mod farm;
mod page;
mod requests;
mod rig;
