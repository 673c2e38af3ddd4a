use messenger::prelude::*;

#[task(save)]
async fn patrol(_laps: u32) {}

fn main() {
    let _ = patrol(1);
}
