use messenger::prelude::*;

#[derive(Message)]
struct Tick;

struct Pool<T>(Vec<T>);

#[handler]
impl<T> OnTick for Pool<T> {
    fn _on_tick(&mut self, _: &Tick, _: &mut Context) {}
}

fn main() {}
