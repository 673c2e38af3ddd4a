//! The bridge, against a real `nats-server` that each test starts and stops.

#![cfg(feature = "nats")]

mod attaching;
mod closing;
mod crossing;
mod demo;
mod game;
mod outages;
mod panics;
mod peer;
mod permissions;
mod refusing_exports;
mod refusing_imports;
mod relay;
mod security;
mod server;
mod slow_link;
mod tls;
mod versions;
