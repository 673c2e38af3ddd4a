use messenger::prelude::*;

#[derive(Message)]
struct Hit;

struct Orc;

#[handler]
impl OnHit for Orc {
    fn _on_hit(&mut self, _: &Hit, _: &mut Context) -> Result<(), u32> {
        Err(1)
    }
}

fn main() {}
