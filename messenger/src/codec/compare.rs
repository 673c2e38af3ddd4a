//! Where two texts differ.

use std::cmp::Ordering;

use super::error::{Error, Short};
use super::tree::{ListOrder, Node, Shape};

/// Stands for the value of an entry that only the other text has.
const ABSENT: &str = "(absent)";

/// One place where two values differ. No part holds a control character, so it can be printed on one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FieldDifference {
    /// Such as `pos.x`, `items[3]` or `scores['ada']`. It is empty for the whole value.
    pub(crate) path: String,
    pub(crate) left: String,
    pub(crate) right: String,
}

/// Every difference but the order of maps' entries, sorted by field. A text that cannot be read differs as a whole.
pub(crate) fn differences(left: &str, right: &str) -> Vec<FieldDifference> {
    let mut walk = Comparison::new(ListOrder::Ordered);
    if left != right {
        walk.texts(left, right);
    }
    walk.found
}

/// Fails with the first difference that is more than a change of order.
///
/// Lists may change their order too, since serde presents a set as a list.
pub(crate) fn same_but_for_order(written: &str, again: &str) -> Result<(), Error> {
    if written == again {
        return Ok(());
    }
    let mut walk = Comparison::new(ListOrder::Unordered);
    walk.texts(written, again);
    let Some(FieldDifference { path, left, right }) = walk.found.first() else { return Ok(()) };
    let place = if path.is_empty() { "it".to_owned() } else { format!("`{}`", Short(path)) };
    Err(Error::new(format_args!("{place} is written as `{}` and comes back as `{}`", Short(left), Short(right))))
}

struct Comparison {
    lists: ListOrder,
    path: String,
    found: Vec<FieldDifference>,
}

impl Comparison {
    fn new(lists: ListOrder) -> Self {
        Self { lists, path: String::new(), found: Vec::new() }
    }

    fn texts(&mut self, left: &str, right: &str) {
        match (Node::parse(left, self.lists), Node::parse(right, self.lists)) {
            (Ok(left), Ok(right)) => self.nodes(&left, &right),
            _ => self.note(left, right),
        }
    }

    fn nodes(&mut self, left: &Node<'_>, right: &Node<'_>) {
        match (&left.shape, &right.shape) {
            _ if left == right => {}
            (Shape::Some(left), Shape::Some(right)) => self.nodes(left, right),
            (Shape::List(left), Shape::List(right)) => self.items(left, right),
            (Shape::Map(left), Shape::Map(right)) => self.pairs(left, right, |key| format!("[{key}]")),
            // Two variants of an enum are one difference.
            (Shape::Struct(one), Shape::Struct(other)) if one.len() + other.len() > 2 || one[0].0 == other[0].0 => {
                self.pairs(one, other, |name| format!(".{name}"));
            }
            _ => self.note(left.text, right.text),
        }
    }

    fn items(&mut self, left: &[Node<'_>], right: &[Node<'_>]) {
        if self.lists == ListOrder::Ordered {
            for at in 0..left.len().max(right.len()) {
                self.entry(|| format!("[{at}]"), left.get(at), right.get(at));
            }
        } else {
            // Both are sorted. What has no equal in the other is paired up in the order of the texts.
            let (left, right) = (unmatched(left, right), unmatched(right, left));
            for at in 0..left.len().max(right.len()) {
                let (one, other) = (left.get(at), right.get(at));
                let step = || format!("[{}]", one.or(other).map_or(0, |(place, _)| *place));
                self.entry(step, one.map(|(_, node)| *node), other.map(|(_, node)| *node));
            }
        }
    }

    /// Both are sorted by key.
    fn pairs(&mut self, left: &[(Node<'_>, Node<'_>)], right: &[(Node<'_>, Node<'_>)], step: fn(&str) -> String) {
        let (mut left, mut right) = (left.iter().peekable(), right.iter().peekable());
        loop {
            let order = match (left.peek(), right.peek()) {
                (Some(one), Some(other)) => one.0.cmp(&other.0),
                (Some(_), None) => Ordering::Less,
                (None, _) => Ordering::Greater,
            };
            let (one, other) = (left.next_if(|_| order.is_le()), right.next_if(|_| order.is_ge()));
            let Some((key, _)) = one.or(other) else { return };
            self.entry(|| step(key.text), one.map(|(_, value)| value), other.map(|(_, value)| value));
        }
    }

    fn entry(&mut self, step: impl FnOnce() -> String, left: Option<&Node<'_>>, right: Option<&Node<'_>>) {
        if left == right {
            return;
        }
        let outer = self.path.len();
        self.path.push_str(&step());
        match (left, right) {
            (Some(left), Some(right)) => self.nodes(left, right),
            _ => self.note(left.map_or(ABSENT, |node| node.text), right.map_or(ABSENT, |node| node.text)),
        }
        self.path.truncate(outer);
    }

    fn note(&mut self, left: &str, right: &str) {
        let path = one_line(self.path.strip_prefix('.').unwrap_or(&self.path));
        self.found.push(FieldDifference { path, left: one_line(left), right: one_line(right) });
    }
}

/// The items of one sorted list that another lacks, each with its place in the text, in that order.
fn unmatched<'n, 't>(items: &'n [Node<'t>], others: &[Node<'_>]) -> Vec<(usize, &'n Node<'t>)> {
    let mut others = others.iter().peekable();
    let mut is_unmatched = |item: &Node<'_>| {
        while others.next_if(|other| *other < item).is_some() {}
        others.next_if(|other| *other == item).is_none()
    };
    let mut marked: Vec<_> = items.iter().map(|item| (item, is_unmatched(item))).collect();
    marked.sort_by_key(|(item, _)| item.text.as_ptr());
    marked.into_iter().enumerate().filter_map(|(place, (item, lacks))| lacks.then_some((place, item))).collect()
}

fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for it in text.chars() {
        if it.is_control() { line.extend(it.escape_default()) } else { line.push(it) }
    }
    line
}
