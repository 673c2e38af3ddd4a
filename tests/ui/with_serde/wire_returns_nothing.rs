use messenger::prelude::*;

#[derive(Message)]
struct Hit;

#[wire(save)]
fn echo() {
    SavedWire::on::<Hit>().run(|_, _| {})
}

fn main() {
    Messenger::new().connect(echo());
}
