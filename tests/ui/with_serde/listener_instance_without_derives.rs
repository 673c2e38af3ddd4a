use messenger::prelude::*;

struct Orc;

#[listener(save, for(Pool<u8>, Pool<Orc>))]
#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Pool<T>(Vec<T>);

fn main() {}
