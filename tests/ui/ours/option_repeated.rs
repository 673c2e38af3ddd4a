use messenger::prelude::*;

#[derive(Message)]
#[message(sticky, sticky)]
struct Tick;

fn main() {}
