use messenger::prelude::*;

#[derive(Message)]
#[message(name = "combat.attack")]
struct Attack;

fn main() {}
