use messenger::prelude::*;

#[derive(Message)]
#[message(category)]
struct Tick;

fn main() {}
