use messenger::prelude::*;

#[derive(Message)]
struct Hit;

#[wire(save)]
fn echo<T>(_value: T) -> SavedWire {
    SavedWire::on::<Hit>().run(|_, _| {})
}

fn main() {
    Messenger::new().connect(echo(1));
}
