use messenger::prelude::*;

#[listener(transient)]
type Sound = u8;

fn main() {}
