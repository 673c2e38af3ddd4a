use messenger::prelude::*;

struct Shop;
struct Score;

fn main() {
    Messenger::new().register(Score, Shop);
}
