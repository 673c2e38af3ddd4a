use messenger::prelude::*;

#[derive(Message)]
struct Hit;

struct Hero(ListenerId);

#[handler]
impl OnHit for Hero {
    fn _on_hit(&mut self, _: &Hit, cx: &mut Context) {
        cx.resolve_to(self.0, Hit);
    }
}

fn main() {}
