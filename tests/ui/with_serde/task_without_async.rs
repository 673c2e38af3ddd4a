use messenger::prelude::*;

#[task(save)]
fn patrol(_task: SavedTask) {}

fn main() {
    let _ = patrol();
}
