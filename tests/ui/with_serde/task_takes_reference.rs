use messenger::prelude::*;

#[task(save)]
async fn patrol(_task: SavedTask, _goal: &str) {}

fn main() {
    let _ = patrol("gate");
}
