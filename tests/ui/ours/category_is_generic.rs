use messenger::prelude::*;

#[derive(Category)]
struct Shop<const FLOOR: u8>;

fn main() {}
