use messenger::prelude::*;

#[derive(Message)]
struct Sold {
    #[message(name = "cost")]
    price: u32,
}

fn main() {}
