use messenger::prelude::*;

struct Sound;

#[listener(transient)]
impl Sound {}

fn main() {}
