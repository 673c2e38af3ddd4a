use messenger::prelude::*;

#[derive(Message)]
#[message(coalesce(merge = "add"))]
struct Moved(i32);

fn main() {}
