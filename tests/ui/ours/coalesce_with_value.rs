use messenger::prelude::*;

#[derive(Message)]
#[message(coalesce = overtake)]
struct Moved(i32);

fn main() {}
