use messenger::prelude::*;

#[task(save)]
async fn patrol(_task: SavedTask, (_x, _y): (u8, u8)) {}

fn main() {
    let _ = patrol((1, 2));
}
