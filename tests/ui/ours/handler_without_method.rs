use messenger::prelude::*;

#[derive(Message)]
struct Tick;

struct Score;

#[handler]
impl OnTick for Score {}

fn main() {}
