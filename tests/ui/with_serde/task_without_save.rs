use messenger::prelude::*;

#[task]
async fn patrol(_task: SavedTask) {}

fn main() {
    let _ = patrol();
}
