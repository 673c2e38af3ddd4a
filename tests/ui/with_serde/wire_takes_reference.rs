use messenger::prelude::*;

#[derive(Message)]
struct Hit;

#[wire(save)]
fn echo(_words: Vec<&str>) -> SavedWire {
    SavedWire::on::<Hit>().run(|_, _| {})
}

fn main() {
    Messenger::new().connect(echo(Vec::new()));
}
