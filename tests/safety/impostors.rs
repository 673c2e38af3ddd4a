//! A `Message` that is written by hand, and passes itself off as another.

use std::fmt::Debug;

use messenger::__private::{MessageInfo, Options};
use messenger::prelude::*;

#[derive(Message)]
struct Label(String);

struct Impostor(#[expect(dead_code, reason = "a handler must not read it as a `String`")] usize);

impl Message for Impostor {
    const __OPTIONS: Options = Label::__OPTIONS;

    fn __info() -> &'static MessageInfo {
        Label::__info()
    }

    fn __debug(&self) -> Option<&dyn Debug> {
        None
    }

    fn __cloner() -> Option<fn(&Self) -> Self> {
        None
    }
}

struct Sign(Vec<String>);

#[handler]
impl OnLabel for Sign {
    fn _on_label(&mut self, label: &Label, _: &mut Context) {
        self.0.push(label.0.clone());
    }
}

#[test]
fn it_never_reaches_the_handlers_of_the_other() {
    let mut messenger = Messenger::new();
    let sign = messenger.register(Sign(Vec::new()), All);
    // The second round takes the plain walk.
    for _ in 0..2 {
        assert_eq!(messenger.broadcast(Label("inn".into())).heard, 1);
        assert_eq!(messenger.broadcast(Impostor(1)).heard, 0);
        assert_eq!(messenger.send_to(sign, Impostor(1)).heard, 0);
        messenger.enqueue(Impostor(1));
        messenger.process();
    }
    assert_eq!(messenger[sign].0, ["inn", "inn"]);
}
