use messenger::prelude::*;

#[derive(Message)]
struct Tick;

#[derive(Message)]
struct Tock;

struct Score;

#[handler]
impl OnTick for Score {
    fn _on_tick(&mut self, _: &Tock, _: &mut Context) {}
}

fn main() {}
