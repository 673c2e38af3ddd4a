//! Graphviz's DOT.

use std::fmt;

use super::model::{Graph, GraphEdgeKind, GraphNodeKind, Step};
use crate::inspect::text::one_line;

const HEAD: &str = r#"digraph messenger {
  graph [rankdir=LR, fontname=Helvetica, fontsize=12, style=rounded, labeljust=l]
  node [shape=box, fontname=Helvetica, fontsize=11]
  edge [fontname=Helvetica, fontsize=10]
"#;

pub(super) struct Dot<'a>(pub(super) &'a Graph);

impl fmt::Display for Dot<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(graph) = self;
        f.write_str(HEAD)?;
        for (step, depth) in graph.outline() {
            f.write_str(&"  ".repeat(depth))?;
            match step {
                Step::Open(at) => {
                    let (label, node) = (label(&graph.nodes[at].lines()), &graph.nodes[at]);
                    let color = if node.kind == GraphNodeKind::Category { "goldenrod" } else { "steelblue" };
                    writeln!(f, "subgraph cluster_{at} {{ label={label}; color={color}")?;
                }
                Step::Node(at) => {
                    let node = &graph.nodes[at];
                    writeln!(f, "n{at} [label={}, {}]", label(&node.lines()), node_style(node.kind))?;
                }
                Step::Close => writeln!(f, "}}")?,
            }
        }
        for edge in &graph.edges {
            write!(f, "  n{} -> n{} [{}", edge.from, edge.to, edge_style(edge.kind))?;
            if !edge.label.is_empty() {
                write!(f, ", label={}", label(&[&edge.label]))?;
            }
            writeln!(f, "]")?;
        }
        writeln!(f, "}}")
    }
}

fn node_style(kind: GraphNodeKind) -> &'static str {
    match kind {
        GraphNodeKind::Category | GraphNodeKind::Message => r#"style="filled,rounded", fillcolor=cornsilk"#,
        GraphNodeKind::Listeners => "style=filled, fillcolor=aliceblue",
        GraphNodeKind::Outside => "shape=ellipse",
    }
}

fn edge_style(kind: GraphEdgeKind) -> &'static str {
    match kind {
        GraphEdgeKind::Listens => "style=solid",
        GraphEdgeKind::Handles => "style=dotted",
        GraphEdgeKind::Wire => "style=bold, color=firebrick, fontcolor=firebrick",
        GraphEdgeKind::Sends => "style=dashed, color=gray45",
    }
}

/// In a quoted label a quote would end it, a backslash would begin an escape such as `\N`, and `&` an entity.
fn label(lines: &[impl AsRef<str>]) -> String {
    let escape = |line: &str| one_line(line).replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;");
    let lines: Vec<_> = lines.iter().map(|line| escape(line.as_ref())).collect();
    format!("\"{}\"", lines.join(r"\n"))
}
