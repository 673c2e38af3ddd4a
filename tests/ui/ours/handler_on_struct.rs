use messenger::prelude::*;

#[handler]
struct Score;

fn main() {}
