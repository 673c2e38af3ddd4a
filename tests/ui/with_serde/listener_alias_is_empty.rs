use messenger::prelude::*;

#[listener(save, alias = "")]
#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Orc;

fn main() {}
