use messenger::prelude::*;

#[derive(Message)]
struct Attack;

#[derive(Message)]
#[message(mutable)]
struct Damage(u32);

struct Hero(u32);

#[handler]
impl OnAttack for Hero {
    fn _on_attack(&mut self, _: &Attack, cx: &mut Context) {
        self.0 = cx.ask(Damage(5)).0;
    }
}

fn main() {}
