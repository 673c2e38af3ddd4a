use messenger::prelude::*;

#[derive(Message)]
struct Tick;

#[handler]
fn on_tick(_: &Tick, _: &mut Context) {}

fn main() {}
