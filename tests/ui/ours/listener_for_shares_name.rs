use messenger::prelude::*;

struct Npc;
struct NPC;

#[listener(transient, for(Pool<Npc>, Pool<NPC>))]
struct Pool<T>(Vec<T>);

fn main() {}
