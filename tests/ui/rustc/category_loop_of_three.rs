use messenger::prelude::*;

#[derive(Category)]
#[category(parent = Stab)]
struct Combat;

#[derive(Category)]
#[category(parent = Combat)]
struct Melee;

#[derive(Category)]
#[category(parent = Melee)]
struct Stab;

fn main() {}
