use messenger::prelude::*;

#[listener(transient, for(u8))]
struct Pool<T>(Vec<T>);

fn main() {}
