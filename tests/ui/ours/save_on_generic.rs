use messenger::prelude::*;

#[derive(Message, serde::Serialize, serde::Deserialize)]
#[message(save)]
struct Changed<T>(T);

fn main() {}
