use messenger::prelude::*;

#[derive(Message)]
struct Tick;

struct Score;

#[handler]
impl Score {
    fn _on_tick(&mut self, _: &Tick, _: &mut Context) {}
}

fn main() {}
