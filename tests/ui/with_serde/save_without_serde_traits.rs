use messenger::prelude::*;

#[derive(Message)]
#[message(save)]
struct Stab;

fn main() {}
