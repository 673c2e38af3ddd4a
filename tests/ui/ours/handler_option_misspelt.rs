use messenger::prelude::*;

#[derive(Message)]
struct Tick;

struct Score;

#[handler(priorty = 10)]
impl OnTick for Score {
    fn _on_tick(&mut self, _: &Tick, _: &mut Context) {}
}

fn main() {}
