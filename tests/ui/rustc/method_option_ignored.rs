use messenger::prelude::*;

#[derive(Message)]
#[message(method = _on_move_2d)]
struct Move2D;

struct Score;

#[handler]
impl OnMove2D for Score {
    fn _on_move2_d(&mut self, _: &Move2D, _: &mut Context) {}
}

fn main() {}
