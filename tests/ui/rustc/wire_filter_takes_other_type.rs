use messenger::prelude::*;

#[derive(Message)]
struct Tick;

fn main() {
    let wire = Wire::on::<Tick>().map(|_| 5_u32).filter(|_: &Tick| true);
    Messenger::new().connect(wire.run(|_, _| {}));
}
