use messenger::prelude::*;

#[derive(Message, serde::Serialize, serde::Deserialize)]
#[message(save)]
struct Stab;

fn main() {}
