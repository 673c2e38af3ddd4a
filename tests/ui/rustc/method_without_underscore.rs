use messenger::prelude::*;

#[derive(Message)]
struct Hit;

struct Orc;

#[handler]
impl OnHit for Orc {
    fn on_hit(&mut self, _: &Hit, _: &mut Context) {}
}

fn main() {}
