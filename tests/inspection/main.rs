//! The catalogue, explanations, the history, the graph, probes, spans and `Debug` output.

mod catalog;
mod causes;
#[path = "../support/counting.rs"]
mod counting;
mod debug;
mod escaping;
mod explain;
mod game;
mod graph;
mod history;
mod listing;
mod probe;
#[cfg(feature = "serde")]
mod shown;
mod sizes;
#[cfg(feature = "tracing")]
mod spans;
mod timers;
mod trace;
