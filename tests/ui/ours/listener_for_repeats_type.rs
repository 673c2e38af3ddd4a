use messenger::prelude::*;

#[listener(transient, for(Pool<u8>, Pool<u8>))]
struct Pool<T>(Vec<T>);

fn main() {}
