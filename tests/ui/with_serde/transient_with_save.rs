use messenger::prelude::*;

#[derive(Message, serde::Serialize, serde::Deserialize)]
#[message(save, transient)]
struct Moved(i32);

fn main() {}
