//! Prints the results as Markdown tables, a line at a time as they come in.

use crate::contestants::OURS;
use crate::memory::{self, Weights};
use crate::options::Options;
use crate::race::Cost;
use crate::rows::Row;

const ABSENT: &str = "-";

pub fn print_features() {
    let features = [
        ("nats", cfg!(feature = "nats")),
        ("peers", cfg!(feature = "peers")),
        ("serde", cfg!(feature = "serde")),
        ("tracing", cfg!(feature = "tracing")),
        ("wiring", cfg!(feature = "wiring")),
    ];
    let states = features.map(|(name, on)| format!("{name} {}", if on { "on" } else { "off" }));
    println!("Features: {}.", states.join(", "));
}

pub fn print_time_header(options: &Options) {
    let (unit, last) = if options.instructions { ("Instructions", "most") } else { ("Nanoseconds", "others") };
    print_header(
        &format!("{unit} per operation, in the best round. Allocations are messenger's."),
        &["row", "messenger", "baseline", "ratio", "target", "verdict", "allocations", last],
    );
}

pub fn print_times(row: &Row, costs: &[Cost], options: &Options) {
    let ours = costs.iter().find(|cost| cost.contestant == OURS.name);
    let baselines = costs.iter().filter(|cost| row.baseline.names().contains(&cost.contestant));
    let baseline = baselines.min_by(|one, other| one.figure.total_cmp(&other.figure));
    let ratio = ours.zip(baseline).map(|(ours, baseline)| ours.figure / baseline.figure);
    let (target, most) = row.targets(options.instructions);
    let verdicts = [ratio.zip(target), ours.map(|ours| ours.figure).zip(most)];
    let met = verdicts.into_iter().flatten().map(|(figure, limit)| figure <= limit).reduce(|one, other| one && other);
    let is_shown = |cost: &&Cost| [ours, baseline].into_iter().flatten().any(|it| it.contestant == cost.contestant);
    let others: Vec<_> = costs.iter().filter(|cost| !is_shown(cost)).map(named_time).collect();
    print_line(&[
        row.name.clone(),
        cell(ours, time),
        cell(baseline, named_time),
        cell(ratio, |ratio| format!("{ratio:.2}")),
        cell(target, |target| target.to_string()),
        cell(met.filter(|_| !options.quick), verdict),
        cell(ours, |ours| significant(ours.allocations)),
        if options.instructions { cell(most, |most| most.to_string()) } else { others.join("; ") },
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
    significant(cost.figure)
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
