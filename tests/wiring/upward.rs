//! A file's wires and messages that bubble.

use serde::{Deserialize, Serialize};

use crate::common::*;

#[derive(Message, Serialize, Deserialize)]
#[message(save)]
struct Bubble;

struct Widget(&'static str);

#[handler]
impl OnBubble for Widget {
    fn _on_bubble(&mut self, _: &Bubble, _: &mut Context) {
        note(self.0);
    }
}

#[test]
fn they_hear_once_at_the_step_of_the_object_that_they_were_loaded_into() {
    let mut messenger = Messenger::new();
    let [window, menu] = ["window", "menu"].map(|name| messenger.register(Widget(name), ()));
    let panel = messenger.register_in(window, Widget("panel"), ());
    let button = messenger.register_in(panel, Widget("button"), ());
    messenger.set_key(menu, "menu").unwrap();
    let file = messenger.load_wiring_in(panel, "[[wire]]\non = 'general.bubble'\nfrom = '/'\nto = '/menu'").unwrap();
    messenger.send_to(Target::upward(button), Bubble);
    assert_log(["button", "panel", "menu", "window"]);
    messenger.set_owner(button, file).unwrap();
    messenger.send_to(Target::upward(button), Bubble);
    assert_log(["button", "panel", "menu", "window"]);
    messenger.send_to(Target::only(panel), Bubble);
    messenger.send_to(Target::upward(window), Bubble);
    assert_log(["panel", "window"]);
}
