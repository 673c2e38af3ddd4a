use messenger::prelude::*;

#[derive(Message)]
#[message(priority = 10)]
struct Tick;

fn main() {}
