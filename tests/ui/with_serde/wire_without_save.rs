use messenger::prelude::*;

#[derive(Message)]
struct Hit;

#[wire]
fn echo() -> SavedWire {
    SavedWire::on::<Hit>().run(|_, _| {})
}

fn main() {
    Messenger::new().connect(echo());
}
