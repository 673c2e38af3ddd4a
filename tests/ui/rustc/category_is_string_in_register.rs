use messenger::prelude::*;

struct Score;

fn main() {
    Messenger::new().register(Score, "shop");
}
