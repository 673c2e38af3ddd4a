//! A game in a static library, with one handler in a module that nothing refers to.

use messenger::prelude::*;

#[derive(Message)]
struct Hit;

#[derive(Message)]
struct Healed;

struct Orc(u32);

#[handler]
impl OnHit for Orc {
    fn _on_hit(&mut self, _: &Hit, _: &mut Context) {
        self.0 += 1;
    }
}

mod healing {
    use super::*;

    #[handler]
    impl OnHealed for Orc {
        fn _on_healed(&mut self, _: &Healed, _: &mut Context) {
            self.0 += 1;
        }
    }
}

/// How many of its two messages the orc heard; 0 after a panic.
#[unsafe(no_mangle)]
pub extern "C" fn play() -> u32 {
    let game = || {
        let mut messenger = Messenger::new();
        let orc = messenger.register(Orc(0), General);
        messenger.broadcast(Hit);
        messenger.broadcast(Healed);
        messenger[orc].0
    };
    std::panic::catch_unwind(game).unwrap_or(0)
}
