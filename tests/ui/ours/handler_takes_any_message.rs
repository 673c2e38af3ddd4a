use messenger::prelude::*;

#[derive(Category)]
struct Combat;

struct Orc;

#[handler]
impl OnCombat for Orc {
    fn _on_combat(&mut self, _: &dyn AnyMessage, _: &mut Context) {}
}

fn main() {}
