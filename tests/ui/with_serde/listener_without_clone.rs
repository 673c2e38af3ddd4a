use messenger::prelude::*;

#[listener(save)]
#[derive(serde::Serialize, serde::Deserialize)]
struct Orc;

fn main() {}
