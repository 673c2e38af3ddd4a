use messenger::prelude::*;

#[task(save)]
async fn patrol(_task: SavedTask, route: String) {
    drop(route);
    loop {}
}

fn main() {
    let _ = patrol(String::new());
}
