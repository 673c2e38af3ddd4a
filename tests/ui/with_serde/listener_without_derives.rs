use messenger::prelude::*;

#[listener(save)]
struct Orc;

fn main() {}
