use messenger::prelude::*;

#[listener(transient, old_saves = keep)]
struct Sound;

fn main() {}
