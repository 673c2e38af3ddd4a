use messenger::prelude::*;

#[derive(Message)]
#[message(max_age_ms = 2s)]
struct Tick;

fn main() {}
