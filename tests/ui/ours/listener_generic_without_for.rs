use messenger::prelude::*;

#[listener(transient)]
struct Pool<T>(Vec<T>);

fn main() {}
