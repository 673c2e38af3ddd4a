//! A text's shape without its type, for comparing two that are not equal.

use super::depth::Depth;
use super::error::Error;
use super::scan::{Scanner, Token};

/// What counts as order, when values are compared.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ListOrder {
    Ordered,
    Unordered,
}

pub(super) struct Node<'t> {
    pub(super) text: &'t str,
    pub(super) shape: Shape<'t>,
}

/// Equal for equal values, whatever their order and spacing.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shape<'t> {
    Scalar(&'t str),
    Some(Box<Node<'t>>),
    List(Vec<Node<'t>>),
    Struct(Vec<(Node<'t>, Node<'t>)>),
    Map(Vec<(Node<'t>, Node<'t>)>),
}

impl<'t> Node<'t> {
    pub(super) fn parse(text: &'t str, lists: ListOrder) -> Result<Self, Error> {
        let mut parser = Parser { scanner: Scanner::new(text), depth: Depth::default(), lists };
        let node = parser.node()?;
        parser.scanner.finish().map(|()| node)
    }
}

impl Ord for Node<'_> {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.shape.cmp(&other.shape)
    }
}

impl PartialOrd for Node<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.shape == other.shape
    }
}

impl Eq for Node<'_> {}

struct Parser<'t> {
    scanner: Scanner<'t>,
    depth: Depth,
    lists: ListOrder,
}

impl<'t> Parser<'t> {
    fn node(&mut self) -> Result<Node<'t>, Error> {
        let start = self.scanner.position();
        let shape = match self.scanner.token()? {
            Token::Some => {
                self.depth.enter_wrapper()?;
                let inner = self.node()?;
                self.depth.leave_wrapper();
                Shape::Some(Box::new(inner))
            }
            Token::List => Shape::List(self.entries(b']', self.lists == ListOrder::Unordered, Self::node)?),
            Token::Map(b')') => Shape::Struct(self.entries(b')', true, Self::pair)?),
            Token::Map(close) => Shape::Map(self.entries(close, true, Self::pair)?),
            _ => Shape::Scalar(self.scanner.between(start, self.scanner.position())),
        };
        Ok(Node { text: self.scanner.between(start, self.scanner.position()), shape })
    }

    fn pair(&mut self) -> Result<(Node<'t>, Node<'t>), Error> {
        let key = self.node()?;
        self.scanner.expect(b':')?;
        Ok((key, self.node()?))
    }

    fn entries<T: Ord>(
        &mut self,
        close: u8,
        sort: bool,
        entry: fn(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        self.depth.open()?;
        let mut entries = Vec::new();
        while self.scanner.has_entry(entries.is_empty(), close)? {
            entries.push(entry(self)?);
        }
        self.depth.close();
        if sort {
            entries.sort();
        }
        self.scanner.expect(close).map(|()| entries)
    }
}
