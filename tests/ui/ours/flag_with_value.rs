use messenger::prelude::*;

#[derive(Message)]
#[message(sticky = true)]
struct Tick;

fn main() {}
