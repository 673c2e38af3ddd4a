use messenger::prelude::*;

#[derive(Category)]
#[category(parent = Combat)]
struct Combat;

fn main() {}
