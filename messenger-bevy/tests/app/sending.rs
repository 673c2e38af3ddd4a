//! Systems and observers send, and nothing is lost or reordered.

use std::cell::Cell;
use std::rc::Rc;

use bevy_ecs::system::RunSystemOnce;

use crate::common::*;

#[test]
fn every_way_of_sending_shares_one_order() {
    let mut app = app();
    let systems = (
        |mut outbox: Outbox| [1, 2].into_iter().for_each(|n| outbox.enqueue(Note(n))),
        |mut messenger: NonSendMut<Messenger>| messenger.enqueue(Note(3)),
        |mut commands: Commands| {
            commands.enqueue(Note(4));
            commands.trigger(Ping);
            commands.with_messenger(|messenger, _| messenger.enqueue(Note(6)));
            commands.spawn_empty().register(Scribe, ()).enqueue(Note(7));
            commands.enqueue(Note(8));
        },
    );
    app.add_observer(|_: On<Ping>, mut outbox: Outbox| outbox.enqueue(Note(5)));
    app.add_systems(Update, systems.chain().before(MessengerSystems));
    assert_eq!(play(&mut app, 1), [1, 2, 3, 4, 5, 6, 7, 8]);
}

#[test]
fn a_direct_message_reaches_only_its_target() {
    let mut app = app_with(MessengerPlugin::default());
    let [near, _far] = [(); 2].map(|()| messenger(&mut app).register(Scribe, All));
    let entity = app.world_mut().spawn(Tie::new(near)).id();
    let system = move |mut outbox: Outbox, mut commands: Commands| {
        outbox.enqueue_to(near, Note(1));
        outbox.enqueue_to_entity(entity, Note(2));
        commands.enqueue_to(Target::only(near), Note(3));
    };
    app.world_mut().run_system_once(system).unwrap();
    assert_eq!(play(&mut app, 1), [1, 2, 3]);
}

#[test]
fn a_message_for_an_entity_with_no_listener_is_unheard() {
    let (mut app, unheard) = (app(), Rc::new(Cell::new(0)));
    let count = Rc::clone(&unheard);
    messenger(app.forward_to_bevy::<Note>()).on_unheard(move |_| count.set(count.get() + 1));
    let [bare, gone] = [(); 2].map(|()| app.world_mut().spawn_empty().id());
    app.world_mut().despawn(gone);
    let system =
        move |mut outbox: Outbox| [bare, gone].into_iter().for_each(|it| outbox.enqueue_to_entity(it, Note(1)));
    app.world_mut().run_system_once(system).unwrap();
    assert_eq!(play(&mut app, 1), []);
    assert_eq!(unheard.get(), 2);
}

#[test]
fn what_an_observer_sends_inside_a_handler_keeps_its_place() {
    #[derive(Event)]
    struct Pong;

    let mut app = app();
    app.add_observer(|_: On<Ping>, mut commands: Commands| {
        commands.enqueue(Note(3));
        commands.trigger(Pong);
        commands.enqueue(Note(5));
    });
    app.add_observer(|_: On<Pong>, mut outbox: Outbox| outbox.enqueue(Note(4)));
    in_handler(&mut app, |cx| {
        cx.enqueue(Note(2));
        cx.with_world(|world| world.trigger(Ping));
        cx.enqueue(Note(6));
    });
    messenger(&mut app).enqueue(Note(1));
    assert_eq!(play(&mut app, 1), [1]);
    assert_eq!(play(&mut app, 2), [2, 3, 4, 5, 6]);
}

#[test]
fn with_the_plainly_lent_world_nothing_is_lost_either() {
    let mut app = app();
    app.add_observer(|_: On<Ping>, mut next: Local<u32>, mut outbox: Outbox| {
        outbox.enqueue(Note(*next));
        *next += 1;
    });
    in_handler(&mut app, |cx| {
        for n in 0..20_000 {
            cx.state::<World>().trigger(Ping);
            if n == 10_000 {
                cx.state::<World>().flush();
            }
        }
    });
    app.update();
    assert_eq!(messenger(&mut app).queued(), 20_000);
    assert_eq!(play(&mut app, 1), Vec::from_iter(0..20_000));
}

#[test]
fn work_that_needs_the_messenger_waits_for_the_handler_and_is_not_overtaken() {
    let mut app = app();
    app.add_observer(|_: On<Ping>, mut commands: Commands| {
        commands.enqueue(Note(1));
        commands.with_messenger(|messenger, _| messenger.enqueue(Note(2)));
        commands.spawn_empty().register(Scribe, ()).enqueue(Note(3));
        commands.enqueue(Note(4));
    });
    in_handler(&mut app, |cx| cx.with_world(|world| world.trigger(Ping)));
    assert_eq!(play(&mut app, 2), [1, 2, 3, 4]);
}

#[test]
fn what_a_timer_causes_an_observer_to_send_is_processed_in_the_same_turn() {
    let mut app = app();
    app.add_observer(|_: On<Ping>, mut outbox: Outbox| outbox.enqueue(Note(1)));
    messenger(&mut app).connect(Wire::on::<Go>().run(|_, cx| cx.state::<World>().trigger(Ping)));
    messenger(&mut app).schedule(Go, messenger::Timer::after(FRAME));
    assert_eq!(play(&mut app, 1), [1]);
}

#[test]
fn a_message_has_its_own_line_and_no_sender_whoever_is_running() {
    let mut app = app();
    let line = line!() + 1;
    app.add_observer(|_: On<Ping>, mut outbox: Outbox| outbox.enqueue(Note(1)));
    app.world_mut().with_messenger(|messenger, world| {
        messenger.record(8);
        let running = messenger.group();
        messenger.lend(world).with(running, |_, cx| cx.with_world(|world| world.trigger(Ping)));
    });
    app.update();
    let history = messenger(&mut app).history();
    let entry = history.latest::<Note>().unwrap();
    assert_eq!(entry.sent_from.map(|it| (it.file(), it.line())), Some((file!(), line)));
    assert!(entry.sender.is_none());
}
