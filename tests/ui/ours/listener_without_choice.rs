use messenger::prelude::*;

#[listener]
struct Orc;

fn main() {}
