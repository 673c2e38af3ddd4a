use messenger::prelude::*;

#[derive(Category)]
#[category(parent = Melee)]
struct Stab;

#[derive(Category)]
#[category(parent = Melee)]
struct Combat;

#[derive(Category)]
#[category(parent = Combat)]
struct Melee;

fn main() {}
