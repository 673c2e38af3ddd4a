use messenger::prelude::*;

struct Tick;

fn main() {
    Messenger::new().broadcast(Tick);
}
