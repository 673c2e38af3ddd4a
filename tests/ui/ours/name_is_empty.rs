use messenger::prelude::*;

#[derive(Message)]
#[message(name = "")]
struct Attack;

fn main() {}
