use messenger::prelude::*;

#[derive(Message)]
struct Tick;

struct Score;

#[handler(priority = "high")]
impl OnTick for Score {
    fn _on_tick(&mut self, _: &Tick, _: &mut Context) {}
}

fn main() {}
