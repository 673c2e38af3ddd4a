//! A transient listener that reaches into the game, as input does.

use messenger::prelude::*;

use crate::game::*;

#[derive(Message, Clone, Copy, Debug)]
#[message(transient)]
pub enum Key {
    FollowUp(u32),
    Enqueue(u32),
    Nested(u32),
    Unsaved(u32),
    Timer(u32),
    Edit(u32),
    Register(u32),
}

/// It also answers each birth, in the middle of the game's own cascade.
#[listener(transient)]
pub struct Input;

#[handler]
impl OnKey for Input {
    fn _on_key(&mut self, key: &Key, cx: &mut Context) {
        match *key {
            Key::FollowUp(number) => cx.broadcast(Summon(number)),
            Key::Enqueue(number) => cx.enqueue(Coin(number)),
            Key::Nested(number) => _ = cx.resolve(self, Coin(number)),
            Key::Unsaved(number) => cx.broadcast(Bribe(number)),
            Key::Timer(number) => _ = cx.schedule(Coin(number), Timer::after(FRAME * 2)),
            Key::Edit(number) => cx.first_mut::<Bank>().unwrap().digest ^= number,
            Key::Register(health) => _ = cx.register(Imp { health }, ()),
        }
    }
}

#[handler]
impl OnBorn for Input {
    fn _on_born(&mut self, born: &Born, cx: &mut Context) {
        cx.enqueue(Coin(77));
        cx.send_to(born.0, Blow(1));
        cx.broadcast(Coin(78));
    }
}
