use messenger::prelude::*;

#[listener(save)]
#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Orc;

fn main() {}
