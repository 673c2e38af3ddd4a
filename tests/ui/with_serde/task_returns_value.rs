use messenger::prelude::*;

#[task(save)]
async fn patrol(_task: SavedTask) -> u32 {
    1
}

fn main() {
    let _ = patrol();
}
