//! The smallest whole program: one message, and one listener that hears it.

use messenger::prelude::*;

#[derive(Message)]
struct Greeting {
    name: &'static str,
}

struct Greeter;

#[handler]
impl OnGreeting for Greeter {
    fn _on_greeting(&mut self, greeting: &Greeting, _: &mut Context) {
        println!("Hello, {}!", greeting.name);
    }
}

fn main() {
    let mut messenger = Messenger::new();
    messenger.register(Greeter, All);
    messenger.broadcast(Greeting { name: "world" });
}
