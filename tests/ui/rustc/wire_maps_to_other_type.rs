use messenger::prelude::*;

#[derive(Message)]
struct Tick;

struct Score;

#[handler]
impl OnTick for Score {
    fn _on_tick(&mut self, _: &Tick, _: &mut Context) {}
}

fn main() {
    let mut messenger = Messenger::new();
    let score = messenger.register(Score, ());
    messenger.connect(Wire::on::<Tick>().map(|_| 5_u32).to(score));
}
