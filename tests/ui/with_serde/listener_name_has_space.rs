use messenger::prelude::*;

#[listener(save, name = "orc chief")]
#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Orc;

fn main() {}
