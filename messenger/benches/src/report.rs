//! Prints the results as Markdown tables, a line at a time as they come in.

use crate::contestants::OURS;
use crate::memory::{self, Weights};
use crate::race::Cost;
use crate::rows::Row;

const ABSENT: &str = "-";

pub fn print_features() {
    let features = [
        ("peers", cfg!(feature = "peers")),
        ("serde", cfg!(feature = "serde")),
        ("tracing", cfg!(feature = "tracing")),
        ("wiring", cfg!(feature = "wiring")),
    ];
    let states = features.map(|(name, on)| format!("{name} {}", if on { "on" } else { "off" }));
    println!("Features: {}.", states.join(", "));
}

pub fn print_time_header() {
    print_header(
        "Nanoseconds per operation, in the best round. Allocations are messenger's.",
        &["row", "messenger", "baseline", "ratio", "target", "verdict", "allocations", "others"],
    );
}

pub fn print_times(row: &Row, costs: &[Cost], quick: bool) {
    let cost_of = |name| costs.iter().find(|cost| cost.contestant == name);
    let ours = cost_of(OURS.name);
    let baseline = cost_of(row.baseline.name());
    let ratio = ours.zip(baseline).map(|(ours, baseline)| ours.nanoseconds / baseline.nanoseconds);
    let met = ratio.zip(row.target).map(|(ratio, target)| ratio <= target);
    let others: Vec<_> = costs
        .iter()
        .filter(|cost| ![OURS.name, row.baseline.name()].contains(&cost.contestant))
        .map(named_time)
        .collect();
    print_line(&[
        row.name.clone(),
        cell(ours, time),
        cell(baseline, named_time),
        cell(ratio, |ratio| format!("{ratio:.2}")),
        cell(row.target, |target| target.to_string()),
        cell(met.filter(|_| !quick), verdict),
        cell(ours, |ours| significant(ours.allocations)),
        others.join("; "),
    ]);
}

pub fn print_memory_header() {
    print_header(
        "Bytes per item beyond the user's own value. Under churn, the most seen between frames.",
        &["row", "items", "filled", "early churn", "late churn", "target", "verdict", "growth"],
    );
}

pub fn print_memory(row: &memory::Row, count: usize, weights: &Weights, quick: bool) {
    print_line(&[
        row.name.to_owned(),
        count.to_string(),
        format!("{:.1}", weights.filled),
        format!("{:.1}", weights.early_churn),
        format!("{:.1}", weights.late_churn),
        row.target.to_string(),
        cell((!quick).then(|| weights.most() <= row.target), verdict),
        if weights.grows() { "grows" } else { "none" }.to_owned(),
    ]);
}

fn print_header(caption: &str, columns: &[&str]) {
    println!("\n{caption}\n");
    println!("| {} |", columns.join(" | "));
    println!("|{}", "---|".repeat(columns.len()));
}

fn print_line(cells: &[String]) {
    println!("| {} |", cells.join(" | "));
}

fn cell<T>(value: Option<T>, show: impl FnOnce(T) -> String) -> String {
    value.map_or_else(|| ABSENT.to_owned(), show)
}

fn verdict(met: bool) -> String {
    if met { "met" } else { "**missed**" }.to_owned()
}

fn time(cost: &Cost) -> String {
    significant(cost.nanoseconds)
}

fn named_time(cost: &Cost) -> String {
    format!("{} {}", cost.contestant, time(cost))
}

/// Shows about three digits, and never rounds a rare allocation down to none.
fn significant(value: f64) -> String {
    match value {
        0.0 => "0".to_owned(),
        ..0.01 => "<0.01".to_owned(),
        ..10.0 => format!("{value:.2}"),
        ..100.0 => format!("{value:.1}"),
        _ => format!("{value:.0}"),
    }
}
