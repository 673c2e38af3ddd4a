use messenger::prelude::*;

#[derive(Message)]
struct Said<'a>(&'a str);

fn main() {}
