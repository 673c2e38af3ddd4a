use messenger::prelude::*;

#[derive(Message)]
#[message(name = "attack*")]
struct Attack;

fn main() {}
