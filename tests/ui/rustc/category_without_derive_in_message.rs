use messenger::prelude::*;

struct Shop;

#[derive(Message)]
#[message(category = Shop)]
struct Tick;

fn main() {}
