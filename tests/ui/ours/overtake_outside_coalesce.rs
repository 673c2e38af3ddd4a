use messenger::prelude::*;

#[derive(Message)]
#[message(overtake)]
struct Moved(i32);

fn main() {}
