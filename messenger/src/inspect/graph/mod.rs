//! How it all connects, as a picture.

mod dot;
mod draft;
mod folds;
mod layout;
mod mermaid;
mod model;

use std::fmt;

pub use model::{Graph, GraphEdge, GraphEdgeKind, GraphNode, GraphNodeKind};

use crate::api::on_messenger_and_context;

on_messenger_and_context! {
    "Drawing who hears what"

    /// Draws the listeners, the messages that they handle, the wires between them and, while
    /// [recording](crate::Messenger::record), who has been seen sending what.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # #[derive(Message)] struct Dawn;
    /// # struct Orc;
    /// # #[handler]
    /// # impl OnDawn for Orc { fn _on_dawn(&mut self, _: &Dawn, _: &mut Context) {} }
    /// let mut messenger = Messenger::new();
    /// for _ in 0..1000 {
    ///     messenger.register(Orc, All);
    /// }
    /// assert!(messenger.graph().to_dot().contains("Orc ×1000"));
    /// ```
    /// ```
    /// println!("{}", cx.graph().to_dot());
    /// ```
    #[must_use]
    pub fn graph(&self) -> Graph {
        draft::draw(&self.kernel)
    }
}

impl Graph {
    /// A Mermaid flowchart, to put in a `mermaid` block of a Markdown page.
    #[must_use]
    pub fn to_mermaid(&self) -> String {
        self.to_string()
    }

    /// Graphviz's DOT, for `dot -Tsvg`.
    #[must_use]
    pub fn to_dot(&self) -> String {
        dot::Dot(self).to_string()
    }
}

/// Writes Mermaid.
impl fmt::Display for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        mermaid::write(f, self)
    }
}
