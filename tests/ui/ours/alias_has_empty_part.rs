use messenger::prelude::*;

#[derive(Message)]
#[message(alias = "combat..attack")]
struct Attack;

fn main() {}
