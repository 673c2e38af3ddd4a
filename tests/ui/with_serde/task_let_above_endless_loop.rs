use messenger::prelude::*;

#[task(save)]
async fn patrol(_task: SavedTask) {
    let mut laps = 0;
    loop {
        laps += 1;
        println!("{laps}");
    }
}

fn main() {
    let _ = patrol();
}
