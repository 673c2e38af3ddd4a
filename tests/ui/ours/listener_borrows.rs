use messenger::prelude::*;

#[derive(Message)]
struct Tick;

struct Label<'a>(&'a str);

#[handler]
impl<'a> OnTick for Label<'a> {
    fn _on_tick(&mut self, _: &Tick, _: &mut Context) {}
}

fn main() {}
