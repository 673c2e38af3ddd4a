use messenger::prelude::*;

#[derive(Message)]
#[message(method = "on_tick")]
struct Tick;

fn main() {}
