use messenger::prelude::*;

#[derive(Message)]
struct Hit;

#[wire(save)]
fn echo() -> Wire {
    Wire::on::<Hit>().run(|_, _| {})
}

fn main() {
    Messenger::new().connect(echo());
}
