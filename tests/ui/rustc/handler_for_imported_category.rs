use messenger::prelude::*;

mod rules {
    #[derive(messenger::Category)]
    pub struct Combat;
}

struct Orc;

#[handler]
impl OnCombat for Orc {
    fn _on_combat(&mut self, _: &rules::Combat, _: &mut Context) {}
}

fn main() {}
