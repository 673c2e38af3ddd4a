//! The day's totals.

use std::fmt;

use messenger::prelude::*;

use crate::china::Lot;
use crate::rules::{breakages::*, customers::*, deliveries::*};

#[derive(Default)]
pub struct Score {
    delivered: Total,
    sold: Total,
    broken: Total,
}

#[handler]
impl OnLotDelivered for Score {
    fn _on_lot_delivered(&mut self, delivery: &LotDelivered, _: &mut Context) {
        self.delivered.add(delivery.lot);
    }
}

#[handler]
impl OnLotSold for Score {
    fn _on_lot_sold(&mut self, sale: &LotSold, _: &mut Context) {
        self.sold.add(sale.lot);
    }
}

#[handler]
impl OnPieceBroken for Score {
    fn _on_piece_broken(&mut self, breakage: &PieceBroken, _: &mut Context) {
        self.broken.add(Lot::of(1, breakage.piece));
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Delivered  {}", self.delivered)?;
        writeln!(f, "Sold       {}", self.sold)?;
        write!(f, "Broken     {}", self.broken)
    }
}

#[derive(Default)]
struct Total {
    pieces: usize,
    pounds: usize,
}

impl Total {
    fn add(&mut self, lot: Lot) {
        self.pieces += lot.count;
        self.pounds += lot.price();
    }
}

impl fmt::Display for Total {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:>5} pieces, worth £{}", self.pieces, self.pounds)
    }
}
