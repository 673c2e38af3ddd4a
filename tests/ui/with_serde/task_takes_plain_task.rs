use messenger::prelude::*;

#[task(save)]
async fn patrol(_task: Task) {}

fn main() {
    let _ = patrol();
}
