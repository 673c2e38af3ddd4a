use messenger::prelude::*;

struct Route;

#[task(save)]
async fn patrol(_task: SavedTask, _laps: u32, _route: Route) {}

fn main() {
    let _ = patrol(1, Route);
}
