use messenger::prelude::*;

#[derive(Category)]
struct Combat;

#[derive(Category)]
#[category(parnet = Combat)]
struct Melee;

fn main() {}
