use messenger::prelude::*;

#[task(save, version = "2")]
async fn patrol(_task: SavedTask) {}

fn main() {
    let _ = patrol();
}
