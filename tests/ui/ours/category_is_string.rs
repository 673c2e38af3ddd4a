use messenger::prelude::*;

#[derive(Category)]
struct Shop;

#[derive(Message)]
#[message(category = "Shop")]
struct Tick;

fn main() {}
