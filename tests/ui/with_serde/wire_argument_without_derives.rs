use messenger::prelude::*;

#[derive(Message)]
struct Hit;

struct Rule;

#[wire(save)]
fn echo(_rule: Rule) -> SavedWire {
    SavedWire::on::<Hit>().run(|_, _| {})
}

fn main() {
    Messenger::new().connect(echo(Rule));
}
