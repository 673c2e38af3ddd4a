use messenger::prelude::*;

#[derive(Message)]
#[message(name = "orc attack")]
struct Attack;

fn main() {}
