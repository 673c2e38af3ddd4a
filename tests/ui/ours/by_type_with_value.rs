use messenger::prelude::*;

#[derive(Message)]
#[message(by_type = true)]
struct Moved(i32);

fn main() {}
