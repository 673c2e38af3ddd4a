use messenger::prelude::*;

#[derive(Message)]
struct Hit;

#[wire(save)]
#[allow(unused_mut)]
fn echo() -> SavedWire {
    let mut hits = 0;
    SavedWire::on::<Hit>().run(move |_, _| {
        hits += 1;
        println!("{hits}");
    })
}

fn main() {
    Messenger::new().connect(echo());
}
