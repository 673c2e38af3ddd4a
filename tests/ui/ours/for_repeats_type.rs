use messenger::prelude::*;

#[derive(Message)]
struct Tick;

struct Pool<T>(Vec<T>);

#[handler(for(Pool<u8>, Pool<u8>))]
impl<T> OnTick for Pool<T> {
    fn _on_tick(&mut self, _: &Tick, _: &mut Context) {}
}

fn main() {}
