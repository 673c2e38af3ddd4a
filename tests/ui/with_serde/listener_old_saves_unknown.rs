use messenger::prelude::*;

#[listener(save, old_saves = drop)]
#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Orc;

fn main() {}
