use messenger::prelude::*;

#[task(save)]
struct Patrol;

fn main() {}
