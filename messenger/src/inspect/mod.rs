//! Seeing what is going on: what can be heard, who would hear it, what has happened, and how it all connects.
//!
//! Every result is a snapshot of plain data. Its order comes from names and from the order of registration, so a
//! program prints the same on every run.

mod catalog;
mod clock_name;
mod explain;
mod graph;
mod history;
mod listener_name;
mod listing;
mod probe;
mod text;
mod trace;

pub use catalog::{Catalog, CatalogEntry, CatalogProblem, catalog};
pub use clock_name::ClockName;
pub use explain::{Absence, AbsenceReason, Explanation, Hearer, PendingTimer};
pub use graph::{Graph, GraphEdge, GraphEdgeKind, GraphNode, GraphNodeKind};
pub use history::{EndedTimer, History, HistoryEntry, Refusal, SentVia, TimerEnd};
pub use listener_name::ListenerName;
pub use listing::{ListenerInfo, TaskInfo, TaskWait};
pub use probe::Probe;
pub use trace::{HandlerTime, Trace, Tracer};
