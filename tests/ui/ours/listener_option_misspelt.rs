use messenger::prelude::*;

#[listener(transeint)]
struct Sound;

fn main() {}
