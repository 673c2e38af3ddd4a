//! What both the host and its plugin know.

use messenger::prelude::*;

#[derive(Message, Clone)]
pub struct Hit;

pub struct Orc(pub u32);

#[handler]
impl OnHit for Orc {
    fn _on_hit(&mut self, _: &Hit, _: &mut Context) {
        self.0 += 1;
    }
}
