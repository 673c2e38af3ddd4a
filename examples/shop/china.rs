//! The game's own world, which the game loop lends to handlers.

use std::{fmt, iter, mem};

use messenger::prelude::*;

/// Everything that happens in the shop.
#[derive(Category)]
pub struct Shop;

#[derive(Clone, Copy, PartialEq)]
pub enum Piece {
    Teacup,
    Plate,
    Teapot,
}

impl Piece {
    pub fn price(self) -> usize {
        match self {
            Self::Teacup => 4,
            Self::Plate => 9,
            Self::Teapot => 30,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Teacup => "teacup",
            Self::Plate => "plate",
            Self::Teapot => "teapot",
        }
    }
}

/// Some pieces of one kind.
#[derive(Clone, Copy)]
pub struct Lot {
    pub count: usize,
    pub piece: Piece,
}

impl Lot {
    pub const fn of(count: usize, piece: Piece) -> Self {
        Self { count, piece }
    }

    pub fn price(self) -> usize {
        self.count * self.piece.price()
    }
}

impl fmt::Display for Lot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.count {
            1 => write!(f, "a {}", self.piece.name()),
            count => write!(f, "{count} {}s", self.piece.name()),
        }
    }
}

/// The one shelf on which, unwisely, all the stock stands.
#[derive(Default)]
pub struct Shelf(Vec<Piece>);

impl Shelf {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn put(&mut self, lot: Lot) {
        self.0.extend(iter::repeat_n(lot.piece, lot.count));
    }

    /// Takes the whole lot or nothing, and says which.
    pub fn take(&mut self, lot: Lot) -> bool {
        let is_wanted = |piece: &Piece| *piece == lot.piece;
        let in_stock = self.0.iter().copied().filter(is_wanted).count() >= lot.count;
        if in_stock {
            self.0.extract_if(.., |piece| is_wanted(piece)).take(lot.count).for_each(drop);
        }
        in_stock
    }

    pub fn take_nearest(&mut self) -> Option<Piece> {
        self.0.pop()
    }

    pub fn take_all(&mut self) -> Vec<Piece> {
        mem::take(&mut self.0)
    }
}
