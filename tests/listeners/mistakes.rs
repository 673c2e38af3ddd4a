//! Naming a category in which a listener has no handler.

use crate::common::*;

struct Paddle;

#[handler]
impl OnPing for Paddle {
    fn _on_ping(&mut self, _: &Ping, _: &mut Context) {}
}

struct Rock;

#[test]
fn it_panics_at_the_callers_line_naming_the_type_the_category_and_the_handlers() {
    let mut messenger = Messenger::new();
    let paddle = messenger.register(Paddle, ());
    for text in [
        panic_here(|| messenger.register(Paddle, Combat)),
        panic_here(|| messenger.register(Paddle, (Table, Combat))),
        panic_here(|| messenger.register_in(paddle, Paddle, Combat)),
        panic_here(|| messenger.listen(paddle, Combat)),
        panic_here(|| messenger.run(|cx| cx.register(Paddle, Combat))),
    ] {
        assert_mentions(&text, ["Paddle", "Combat", "OnPing"]);
    }
    assert_eq!(messenger.ids::<Paddle>(), [paddle]);
}

#[test]
fn the_try_calls_return_the_error_and_change_nothing() {
    let mut messenger = Messenger::new();
    let error: Box<dyn std::error::Error> = messenger.try_register(Paddle, (Table, Combat)).unwrap_err().into();
    assert_mentions(&error.to_string(), ["Paddle", "Combat", "OnPing"]);
    assert!(messenger.ids::<Paddle>().is_empty());

    let paddle = messenger.try_register(Paddle, ()).unwrap();
    assert!(messenger.try_listen(paddle, (Table, Combat)).is_err());
    assert_eq!(messenger.broadcast(Ping(1)).heard, 0);
    assert_eq!(messenger.try_listen(paddle, Table), Ok(true));
    assert_eq!(messenger.broadcast(Ping(1)).heard, 1);
}

#[test]
fn all_is_a_mistake_for_a_listener_with_no_handler() {
    let mut messenger = Messenger::new();
    assert_mentions(&panic_here(|| messenger.register(Rock, All)), ["Rock", "All"]);
    assert!(messenger.try_register(Rock, ()).is_ok());
}
