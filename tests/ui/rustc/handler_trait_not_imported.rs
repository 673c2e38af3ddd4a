use messenger::prelude::*;

mod rules {
    #[derive(messenger::Message)]
    pub struct Tick;
}

use rules::Tick;

struct Score;

#[handler]
impl OnTick for Score {
    fn _on_tick(&mut self, _: &Tick, _: &mut Context) {}
}

fn main() {}
