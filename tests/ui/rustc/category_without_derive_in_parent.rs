use messenger::prelude::*;

struct Combat;

#[derive(Category)]
#[category(parent = Combat)]
struct Melee;

fn main() {}
