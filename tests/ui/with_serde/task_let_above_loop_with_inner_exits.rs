use messenger::prelude::*;

#[task(save)]
async fn patrol(_task: SavedTask) {
    let laps = 3;
    'patrol: loop {
        for lap in 0..laps {
            if lap == 1 {
                break;
            }
        }
        let _ = || -> Option<u8> { return Some(None?) };
        let _ = async { return };
        continue 'patrol;
    }
}

fn main() {
    let _ = patrol();
}
