use messenger::prelude::*;

struct Boss;

impl Boss {
    #[task(save)]
    async fn patrol(_task: SavedTask, _boss: Id<Self>) {}
}

fn main() {}
