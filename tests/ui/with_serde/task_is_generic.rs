use messenger::prelude::*;

#[task(save)]
async fn patrol<T>(_task: SavedTask, _goal: T) {}

fn main() {
    let _ = patrol(1);
}
