use messenger::prelude::*;

#[derive(Message)]
#[message(coalesce(merge))]
struct Moved(i32);

fn main() {}
