//! The variables, fields and functions that an expression names, so that they can be checked before it runs.

use super::tree::{Access, Node, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::wiring) enum Variable {
    Message,
    Mapped,
    Acted,
}

impl Variable {
    pub(in crate::wiring) const ALL: [Self; 3] = [Self::Message, Self::Mapped, Self::Acted];

    pub(in crate::wiring) fn name(self) -> &'static str {
        match self {
            Self::Message => "message",
            Self::Mapped => "mapped",
            Self::Acted => "acted",
        }
    }
}

/// A variable, and the fields that are read from it for as long as they are known: `message.at.x`.
pub(in crate::wiring) struct FieldPath {
    pub(in crate::wiring) variable: Word,
    pub(in crate::wiring) fields: Vec<Word>,
}

impl FieldPath {
    /// The field path with which `node` starts.
    pub(super) fn of(node: &Node) -> Option<Self> {
        let (start, steps) =
            if let Node::Steps(start, steps) = node { (&**start, &steps[..]) } else { (node, &[][..]) };
        let Node::Variable(variable) = start else { return None };
        let fields = steps.iter().map_while(|step| match &step.access {
            Access::Field(field) => Some(field.clone()),
            _ => None,
        });
        Some(Self { variable: variable.clone(), fields: fields.collect() })
    }

    pub(in crate::wiring) fn path(&self) -> Vec<&str> {
        self.fields.iter().map(|field| &*field.text).collect()
    }
}

#[derive(Default)]
pub(super) struct Names<'a> {
    pub(super) field_paths: Vec<FieldPath>,
    /// Each with the number of values that it is given.
    pub(super) calls: Vec<(&'a Word, usize)>,
    pub(super) spells_fields: bool,
}

impl<'a> Names<'a> {
    pub(super) fn of(tree: &'a Node) -> Self {
        let mut names = Self::default();
        tree.walk(&mut |node| {
            // A field path is met before the variable with which it starts.
            let is_new = |field_path: &FieldPath| {
                names.field_paths.last().is_none_or(|last| last.variable.at != field_path.variable.at)
            };
            names.field_paths.extend(FieldPath::of(node).filter(is_new));
            match node {
                Node::Map(_) => names.spells_fields = true,
                Node::Call(function, arguments) => names.calls.push((function, arguments.len())),
                Node::Steps(_, steps) => names.calls.extend(steps.iter().filter_map(|step| match &step.access {
                    Access::Method(function, arguments) => Some((function, arguments.len() + 1)),
                    _ => None,
                })),
                _ => {}
            }
        });
        names
    }
}
