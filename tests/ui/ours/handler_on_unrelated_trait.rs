use messenger::prelude::*;

struct Score;

#[handler]
impl Drop for Score {
    fn drop(&mut self) {}
}

fn main() {}
