use messenger::prelude::*;

struct Boss;

impl Boss {
    #[task(save)]
    async fn patrol(&self, _task: SavedTask) {}
}

fn main() {
    let _ = Boss.patrol();
}
