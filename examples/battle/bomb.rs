//! The bomb, which hurts everyone alike.

use messenger::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Message, Serialize, Deserialize)]
#[message(save)]
pub struct FuseBurned;

#[derive(Message)]
pub struct Ticked {
    pub fuse: u32,
}

#[derive(Message)]
pub struct Exploded {
    pub damage: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Bomb {
    fuse: u32,
}

impl Bomb {
    pub fn with_fuse(fuse: u32) -> Self {
        Self { fuse }
    }
}

#[handler]
impl OnFuseBurned for Bomb {
    fn _on_fuse_burned(&mut self, _: &FuseBurned, cx: &mut Context) {
        self.fuse = self.fuse.saturating_sub(1);
        if self.fuse > 0 {
            cx.broadcast(Ticked { fuse: self.fuse });
        } else {
            cx.cancel(Timers::of(cx.id()));
            cx.broadcast(Exploded { damage: 12 });
        }
    }
}
