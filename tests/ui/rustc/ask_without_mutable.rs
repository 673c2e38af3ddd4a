use messenger::prelude::*;

#[derive(Message)]
struct Tick;

fn main() {
    Messenger::new().ask(Tick);
}
