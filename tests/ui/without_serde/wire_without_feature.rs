use messenger::prelude::*;

#[wire(save)]
fn echo() -> SavedWire {
    todo!()
}

fn main() {}
