use messenger::prelude::*;

#[listener(save)]
#[listener(transient)]
struct Sound;

fn main() {}
