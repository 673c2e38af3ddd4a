use messenger::prelude::*;

#[derive(Message)]
#[message(stiky)]
struct Tick;

fn main() {}
