//! Mermaid's flowcharts.

use std::fmt;

use super::model::{Graph, GraphEdgeKind, GraphNodeKind, Step};
use crate::inspect::text::{is_inside_word, one_line};

pub(super) fn write(f: &mut fmt::Formatter<'_>, graph: &Graph) -> fmt::Result {
    writeln!(f, "flowchart LR")?;
    for (step, depth) in graph.outline() {
        f.write_str(&"  ".repeat(depth))?;
        match step {
            // Mermaid leaves room for one line above a frame.
            Step::Open(at) => writeln!(f, "subgraph f{at}[\"{}\"]", text(&graph.nodes[at].lines().join(", ")))?,
            Step::Node(at) => {
                let lines: Vec<_> = graph.nodes[at].lines().iter().map(|line| text(line)).collect();
                let (open, close) = match graph.nodes[at].kind {
                    GraphNodeKind::Category | GraphNodeKind::Message => ("(", ")"),
                    GraphNodeKind::Listeners => ("[", "]"),
                    GraphNodeKind::Outside => ("([", "])"),
                };
                writeln!(f, "n{at}{open}\"{}\"{close}", lines.join("<br>"))?;
            }
            Step::Close => writeln!(f, "end")?,
        }
    }
    for edge in &graph.edges {
        // It has fewer kinds of line than DOT, so words tell the dotted ones apart.
        let (arrow, label) = match edge.kind {
            GraphEdgeKind::Listens => ("-->", edge.label.as_str()),
            GraphEdgeKind::Handles => ("-.->", "direct"),
            GraphEdgeKind::Wire => ("==>", edge.label.as_str()),
            GraphEdgeKind::Sends => ("-.->", "sends"),
        };
        match label {
            "" => writeln!(f, "  n{} {arrow} n{}", edge.from, edge.to)?,
            _ => writeln!(f, "  n{} {arrow}|\"{}\"| n{}", edge.from, text(label), edge.to)?,
        }
    }
    Ok(())
}

/// Writes all but the harmless as Mermaid's entities, such as `#34;`.
///
/// Quotes alone do not protect a label. Mermaid looks in it for HTML, Markdown, formulas, icons and directives, and
/// takes any line that holds `direction LR` for that statement.
fn text(source: &str) -> String {
    let line = one_line(source);
    let mut escaped = String::with_capacity(line.len());
    for (at, letter) in line.char_indices() {
        let before = &line[..at];
        let is_harmless = match letter {
            ' ' => !before.is_empty() && !before.ends_with(' ') && !before.ends_with("direction"),
            // After a number these would begin a list, and after `www` a link.
            '.' | ')' => !before.bytes().all(|byte| byte.is_ascii_digit()) && !before.ends_with("www"),
            '_' | '-' | '/' => is_inside_word(&line, at),
            _ => letter.is_alphanumeric() || "(,×→…".contains(letter),
        };
        if is_harmless {
            escaped.push(letter);
        } else {
            escaped += &format!("#{};", u32::from(letter));
        }
    }
    escaped
}
