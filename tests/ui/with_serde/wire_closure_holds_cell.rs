use messenger::prelude::*;

#[derive(Message)]
struct Hit;

#[wire(save)]
fn echo() -> SavedWire {
    let hits = std::cell::Cell::new(0);
    SavedWire::on::<Hit>().run(move |_, _| hits.set(hits.get() + 1))
}

fn main() {
    Messenger::new().connect(echo());
}
