use messenger::prelude::*;

#[task(transient)]
async fn patrol(_task: SavedTask) {}

fn main() {
    let _ = patrol();
}
