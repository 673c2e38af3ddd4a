use messenger::prelude::*;

#[task(save)]
async unsafe fn patrol(_task: SavedTask) {}

fn main() {
    let _ = patrol();
}
