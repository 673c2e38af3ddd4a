use messenger::prelude::*;

#[task(save)]
async fn patrol(_task: SavedTask, _goal: impl Clone) {}

fn main() {
    let _ = patrol(1);
}
