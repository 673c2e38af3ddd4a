use messenger::prelude::*;

#[listener(transient)]
struct Label<'a>(&'a str);

fn main() {}
