use messenger::prelude::*;

#[derive(Message, serde::Serialize)]
#[message(save)]
struct Stab;

fn main() {}
