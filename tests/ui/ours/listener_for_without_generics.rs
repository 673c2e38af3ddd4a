use messenger::prelude::*;

#[listener(transient, for(Sound))]
struct Sound;

fn main() {}
