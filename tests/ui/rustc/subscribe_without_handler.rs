use messenger::prelude::*;

#[derive(Message)]
struct Tick;

struct Score;

fn main() {
    let mut messenger = Messenger::new();
    let score = messenger.register(Score, ());
    messenger.subscribe::<Tick, _>(score);
}
