use messenger::prelude::*;

#[task(save)]
async fn patrol(task: SavedTask) {}

fn main() {}
