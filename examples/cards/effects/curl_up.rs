//! Gains block when first hurt, in time for the next hit of the same attack.

use messenger::prelude::*;

use crate::rules::*;

#[cfg_attr(feature = "serde", listener(save), derive(serde::Serialize, serde::Deserialize))]
#[derive(Clone)]
pub struct CurlUp(pub u32);

#[handler]
impl OnStruck for CurlUp {
    fn _on_struck(&mut self, struck: &Struck, cx: &mut Context) {
        if cx.owner_as(cx.id()) == Some(struck.fighter) && struck.amount > 0 && struck.health > 0 {
            cx.broadcast(Triggered("curl-up"));
            cx.send_to(struck.fighter, Gain(Status::Block, self.0));
            cx.remove(cx.id());
        }
    }
}
