use messenger::prelude::*;

#[derive(Message)]
struct Damage(u32);

fn main() {
    Messenger::new().connect(Wire::on::<Damage>().modify(|damage, _| damage.0 *= 2));
}
