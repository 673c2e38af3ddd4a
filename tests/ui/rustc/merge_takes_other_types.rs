use messenger::prelude::*;

#[derive(Message)]
#[message(coalesce(merge = add))]
struct Moved(i32);

fn add(old: Moved, new: Moved) -> Moved {
    Moved(old.0 + new.0)
}

fn main() {}
