use messenger::prelude::*;

#[task(save)]
async fn patrol(_task: &SavedTask) {}

fn main() {
    let _ = patrol();
}
