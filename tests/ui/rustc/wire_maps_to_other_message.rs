use messenger::prelude::*;

#[derive(Message)]
struct Hit;

#[derive(Message)]
struct Healed;

fn wire<L: OnHit + 'static>(health: Id<L>) -> Wire {
    Wire::on::<Hit>().map(|_| Healed).to(health)
}

fn main() {}
