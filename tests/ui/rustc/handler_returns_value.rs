use messenger::prelude::*;

#[derive(Message)]
struct Tick;

struct Score;

#[handler]
impl OnTick for Score {
    fn _on_tick(&mut self, _: &Tick, _: &mut Context) -> bool {
        true
    }
}

fn main() {}
