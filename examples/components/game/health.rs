//! Hit points, and the news that they have run out.

use messenger::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Category)]
pub struct Health;

/// Takes hit points away.
#[derive(Message, Serialize, Deserialize)]
#[message(category = Health, save)]
pub struct Hurt {
    pub amount: u32,
}

/// Hit points were lost.
#[derive(Message)]
#[message(category = Health)]
pub struct Wounded {
    pub left: u32,
}

/// The last hit point was lost.
#[derive(Message, Serialize, Deserialize)]
#[message(category = Health, save)]
pub struct Died;

pub struct HitPoints {
    pub left: u32,
}

#[handler]
impl OnHurt for HitPoints {
    fn _on_hurt(&mut self, hurt: &Hurt, cx: &mut Context) {
        if self.left == 0 {
            return;
        }
        self.left = self.left.saturating_sub(hurt.amount);
        match self.left {
            0 => cx.broadcast(Died),
            left => cx.broadcast(Wounded { left }),
        }
    }
}
