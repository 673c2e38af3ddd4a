use messenger::prelude::*;

#[derive(Message)]
struct Hit;

#[wire(save)]
async fn echo() -> SavedWire {
    SavedWire::on::<Hit>().run(|_, _| {})
}

fn main() {
    Messenger::new().connect(echo());
}
