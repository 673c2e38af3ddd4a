use messenger::prelude::*;

#[derive(Message)]
struct Hit;

#[wire(save, version = 2)]
fn echo() -> SavedWire {
    SavedWire::on::<Hit>().run(|_, _| {})
}

fn main() {
    Messenger::new().connect(echo());
}
