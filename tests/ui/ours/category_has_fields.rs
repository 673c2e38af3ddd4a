use messenger::prelude::*;

#[derive(Category)]
struct Shop(u32);

fn main() {}
