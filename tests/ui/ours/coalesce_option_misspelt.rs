use messenger::prelude::*;

#[derive(Message)]
#[message(coalesce(overtak))]
struct Moved(i32);

fn main() {}
