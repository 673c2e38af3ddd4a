use messenger::prelude::*;

#[listener(save, transient)]
struct Orc;

fn main() {}
