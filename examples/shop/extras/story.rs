//! Puts what happens into words.

use messenger::prelude::*;

use crate::rules::{breakages::*, customers::*, deliveries::*};
use crate::time::tell;

pub struct Story;

#[handler]
impl OnLotDelivered for Story {
    fn _on_lot_delivered(&mut self, delivery: &LotDelivered, cx: &mut Context) {
        tell(cx.now(), format!("The van brings {}.", delivery.lot));
    }
}

#[handler]
impl OnLotSold for Story {
    fn _on_lot_sold(&mut self, sale: &LotSold, cx: &mut Context) {
        tell(cx.now(), format!("{} buys {} for £{}.", sale.customer, sale.lot, sale.lot.price()));
    }
}

#[handler]
impl OnOutOfStock for Story {
    fn _on_out_of_stock(&mut self, wish: &OutOfStock, cx: &mut Context) {
        tell(cx.now(), format!("{} asks for {}, and leaves with nothing.", wish.customer, wish.lot));
    }
}

#[handler]
impl OnPieceBroken for Story {
    fn _on_piece_broken(&mut self, breakage: &PieceBroken, cx: &mut Context) {
        if breakage.culprit == Culprit::Cat {
            tell(cx.now(), format!("The cat wakes, and pushes a {} over the edge.", breakage.piece.name()));
        }
    }
}

#[handler]
impl OnShelfCollapsed for Story {
    fn _on_shelf_collapsed(&mut self, _: &ShelfCollapsed, cx: &mut Context) {
        tell(cx.now(), "A bull comes in, just to browse, and turns round. The shelf collapses.");
    }
}
