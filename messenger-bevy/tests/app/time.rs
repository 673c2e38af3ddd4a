//! When the messenger has its turn, and how far it advances.

use crate::common::*;

fn now(app: &mut App) -> Duration {
    messenger(app).clock(ClockId::MAIN).now()
}

fn virtual_time(app: &mut App) -> Mut<'_, Time<Virtual>> {
    app.world_mut().resource_mut()
}

#[test]
fn timers_follow_virtual_time_and_its_speed() {
    let mut app = app();
    messenger(&mut app).schedule(Note(1), messenger::Timer::every(FRAME * 2));
    assert_eq!(play(&mut app, 4), [1, 1]);
    virtual_time(&mut app).set_relative_speed(0.5);
    assert_eq!(play(&mut app, 4), [1]);
    assert_eq!(now(&mut app), virtual_time(&mut app).elapsed());
}

#[test]
fn a_pause_stops_timers_and_tasks_but_not_the_queue() {
    let mut app = app();
    messenger(&mut app).schedule(Note(1), messenger::Timer::after(FRAME));
    messenger(&mut app).run(|cx| {
        cx.spawn(async |task| {
            task.next_frame().await;
            task.run(|cx| cx.broadcast(Note(2))).await;
        })
    });
    messenger(&mut app).enqueue(Note(3));
    virtual_time(&mut app).pause();
    assert_eq!(play(&mut app, 5), [3]);
    assert_eq!(now(&mut app), Duration::ZERO);
    virtual_time(&mut app).unpause();
    assert_eq!(play(&mut app, 1), [1, 2]);
    assert_eq!(now(&mut app), FRAME);
}

#[test]
fn a_fixed_schedule_advances_by_its_own_step() {
    let mut app = app_with(MessengerPlugin::new(FixedUpdate));
    app.insert_resource(Time::<Fixed>::from_duration(Duration::from_millis(30)));
    messenger(&mut app).register(Scribe, All);
    messenger(&mut app).run(|cx| {
        cx.spawn(async |task| {
            loop {
                task.next_frame().await;
                task.run(|cx| cx.broadcast(Note(cx.now().as_millis() as u32))).await;
            }
        })
    });
    assert_eq!(play(&mut app, 2), [30, 60, 90, 120, 150, 180]);
    virtual_time(&mut app).pause();
    assert_eq!(play(&mut app, 2), []);
}

#[test]
fn in_the_first_and_last_schedules_it_keeps_up_with_time() {
    for plugin in [MessengerPlugin::new(First), MessengerPlugin::new(Last)] {
        let mut app = app_with(plugin);
        play(&mut app, 3);
        assert_eq!(now(&mut app), FRAME * 3);
    }
}

#[test]
fn systems_can_be_ordered_around_the_turn() {
    let mut app = app();
    app.add_systems(Update, (|mut heard: ResMut<Heard>| heard.0.push(3)).after(MessengerSystems));
    app.add_systems(Update, (|mut outbox: Outbox| outbox.enqueue(Note(2))).before(MessengerSystems));
    messenger(&mut app).schedule(Note(1), messenger::Timer::after(FRAME));
    assert_eq!(play(&mut app, 1), [1, 2, 3]);
}

#[test]
fn it_uses_the_messenger_that_the_world_has() {
    let (mut app, mut own) = (App::new(), Messenger::new());
    own.register(Scribe, All);
    own.enqueue(Note(1));
    app.init_resource::<Heard>().insert_non_send(own).add_plugins((MessengerPlugin::default(), bevy_time::TimePlugin));
    assert_eq!(play(&mut app, 1), [1]);
}
