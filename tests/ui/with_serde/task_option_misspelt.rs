use messenger::prelude::*;

#[task(save, verison = 2)]
async fn patrol(_task: SavedTask) {}

fn main() {
    let _ = patrol();
}
