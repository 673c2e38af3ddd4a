use messenger::prelude::*;

struct Route;

#[task(save)]
async fn patrol(_task: SavedTask, _route: Route) {
    loop {}
}

fn main() {
    let _ = patrol(Route);
}
