//! A panic loses only its own message, and a mistake says what to do.

use std::cell::RefCell;
use std::rc::Rc;

use crate::common::*;

/// Its next frame delivers 1 and then panics, with 2 still queued, a listener despawned and 3 just sent.
/// Bevy hears each as ten times that.
fn doomed(mut app: App) -> (App, Id<Group>) {
    app.forward_to_observers::<Note>();
    app.add_observer(|note: On<Note>, mut heard: ResMut<Heard>| heard.0.push(note.0 * 10));
    app.add_observer(|_: On<Ping>, mut outbox: Outbox| outbox.enqueue(Note(3)));
    let listener = messenger(&mut app).group();
    let entity = app.world_mut().spawn(Tie::new(listener)).id();
    messenger(&mut app).enqueue(Note(1));
    in_handler(&mut app, move |cx| {
        cx.with_world(|world| {
            world.despawn(entity);
            world.trigger(Ping);
            panic!("the handler broke");
        })
    });
    messenger(&mut app).enqueue(Note(2));
    (app, listener)
}

#[test]
fn a_handlers_panic_reaches_the_caller_and_leaves_the_messenger_in_the_world() {
    let (mut app, listener) = doomed(app());
    let turn = |app: &mut App| _ = app.world_mut().with_messenger(|messenger, world| messenger.lend(world).process());
    assert_eq!(panic_of(|| turn(&mut app)), "the handler broke");
    assert_eq!(play(&mut app, 0), [1, 10]);
    assert!(!messenger(&mut app).contains(listener));
    assert_eq!(play(&mut app, 1), [2, 3, 20, 30]);
}

#[test]
fn by_default_a_handlers_panic_stops_the_app() {
    let (mut app, _) = doomed(app());
    assert_eq!(panic_of(|| app.update()), "the handler broke");
    assert_eq!(messenger(&mut app).queued(), 2);
}

#[test]
fn an_app_that_ignores_errors_goes_on_and_loses_nothing_else() {
    let mut app = app();
    app.set_error_handler(bevy_ecs::error::ignore);
    let (mut app, _) = doomed(app);
    assert_eq!(play(&mut app, 1), [1, 10]);
    assert_eq!(play(&mut app, 2), [2, 3, 20, 30]);
}

#[test]
fn a_caught_panic_is_a_fault() {
    let ((mut app, _), faults) = (doomed(app()), Rc::new(RefCell::new(Vec::new())));
    let seen = Rc::clone(&faults);
    messenger(&mut app).on_fault(move |fault| seen.borrow_mut().push(fault.clone()));
    messenger(&mut app).catch_panics(true);
    assert_eq!(play(&mut app, 2), [1, 2, 10, 20, 3, 30]);
    assert!(matches!(&faults.borrow()[..], [Fault::Panicked { text, .. }] if text == "the handler broke"));
}

#[test]
fn an_observers_panic_loses_no_other_forwarded_message() {
    let mut app = app_with(MessengerPlugin::default());
    app.set_error_handler(bevy_ecs::error::ignore).forward_to_observers::<Note>();
    app.add_observer(|note: On<Note>, mut heard: ResMut<Heard>| {
        assert_ne!(note.0, 2);
        heard.0.push(note.0);
    });
    (1..=3).for_each(|n| messenger(&mut app).enqueue(Note(n)));
    assert_eq!(play(&mut app, 1), [1, 3]);
}

#[test]
fn mistakes_name_their_cures() {
    let text = panic_of(|| App::new().add_plugins(MessengerPlugin::default()).update());
    assert!(text.contains("add `TimePlugin`"), "{text}");

    let text = panic_of(|| _ = World::new().spawn(Tie::new(Messenger::new().group())));
    assert!(text.contains("needs `MessengerPlugin`"), "{text}");

    let text = panic_of(|| World::new().with_messenger(|_, _| {}));
    assert!(text.contains("add `MessengerPlugin`"), "{text}");

    let text = panic_of(|| app().world_mut().with_messenger(|_, world| world.with_messenger(|_, _| {})));
    assert!(text.contains("`commands.with_messenger`"), "{text}");

    let text = panic_of(|| messenger(&mut app()).run(|cx| cx.with_world(|_| {})));
    assert!(text.contains("`World` is not lent"), "{text}");

    let text = panic_of(|| {
        let mut app = app();
        app.world_mut().commands().spawn_empty().register(7_u32, General);
        app.world_mut().flush();
    });
    assert!(text.contains(file!()) && text.contains("no handler"), "{text}");
}
