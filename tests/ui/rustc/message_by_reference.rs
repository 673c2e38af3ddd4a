use messenger::prelude::*;

#[derive(Message)]
struct Hit;

fn main() {
    let hit = Hit;
    Messenger::new().broadcast(&hit);
}
