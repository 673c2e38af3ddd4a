use messenger::prelude::*;

#[derive(Message)]
#[message(sticky coalesce)]
struct Tick;

fn main() {}
