use messenger::prelude::*;

#[derive(Message)]
#[message(sticky, mutable)]
struct Tick;

fn main() {}
