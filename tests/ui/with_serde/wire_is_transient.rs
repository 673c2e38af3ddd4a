use messenger::prelude::*;

#[derive(Message)]
struct Hit;

#[wire(transient)]
fn echo() -> SavedWire {
    SavedWire::on::<Hit>().run(|_, _| {})
}

fn main() {
    Messenger::new().connect(echo());
}
