//! Achievements, each unlocked once.

use std::collections::HashSet;

use messenger::prelude::*;

use crate::rules::{breakages::*, customers::*};

#[derive(Default)]
pub struct Achievements {
    unlocked: HashSet<&'static str>,
    disappointed: HashSet<&'static str>,
    broken: usize,
}

impl Achievements {
    fn unlock(&mut self, achievement: &'static str) {
        if self.unlocked.insert(achievement) {
            println!("         ★ {achievement}");
        }
    }
}

#[handler]
impl OnOutOfStock for Achievements {
    fn _on_out_of_stock(&mut self, wish: &OutOfStock, _: &mut Context) {
        self.disappointed.insert(wish.customer);
    }
}

#[handler]
impl OnLotSold for Achievements {
    fn _on_lot_sold(&mut self, sale: &LotSold, _: &mut Context) {
        self.unlock("Open for Business: make a sale");
        if self.disappointed.contains(sale.customer) {
            self.unlock("Worth the Wait: win a customer back");
        }
    }
}

#[handler]
impl OnPieceBroken for Achievements {
    fn _on_piece_broken(&mut self, _: &PieceBroken, _: &mut Context) {
        self.broken += 1;
        if self.broken == 1000 {
            self.unlock("A Smashing Success: break 1000 pieces");
        }
    }
}
