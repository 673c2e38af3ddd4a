//! Forwarding a type to Bevy, from it, and both ways.

use crate::common::*;

#[derive(Resource, Default, Debug, PartialEq)]
struct InBevy {
    read: Vec<u32>,
    observed: Vec<u32>,
}

fn watched(mut app: App) -> App {
    app.init_resource::<InBevy>().add_message::<Note>();
    app.add_observer(|note: On<Note>, mut seen: ResMut<InBevy>| seen.observed.push(note.0));
    app.add_systems(PostUpdate, |mut notes: MessageReader<Note>, mut seen: ResMut<InBevy>| {
        seen.read.extend(notes.read().map(|note| note.0));
    });
    app
}

#[track_caller]
fn assert_seen(app: &App, read: &[u32], observed: &[u32]) {
    assert_eq!(*app.world().resource::<InBevy>(), InBevy { read: read.into(), observed: observed.into() });
}

#[test]
fn readers_and_observers_get_each_broadcast_once_and_in_order() {
    let mut app = watched(app());
    app.forward_to_bevy::<Note>().forward_to_bevy::<Note>();
    messenger(&mut app).schedule(Note(1), messenger::Timer::after(FRAME));
    in_handler(&mut app, |cx| cx.broadcast(Note(2)));
    messenger(&mut app).enqueue(Note(3));
    assert_eq!(play(&mut app, 1), [1, 2, 3]);
    assert_seen(&app, &[1, 2, 3], &[1, 2, 3]);
}

#[test]
fn each_way_can_be_chosen_alone() {
    let [mut buffered, mut triggered] = [(); 2].map(|()| watched(app()));
    buffered.forward_to_readers::<Note>().forward_from_writers::<Note>();
    triggered.forward_to_observers::<Note>().forward_from_triggers::<Note>();
    for app in [&mut buffered, &mut triggered] {
        messenger(app).enqueue(Note(1));
        app.world_mut().write_message(Note(2));
        app.world_mut().trigger(Note(3));
    }
    assert_eq!(play(&mut buffered, 3), [1, 2]);
    assert_seen(&buffered, &[2, 1], &[3]);
    assert_eq!(play(&mut triggered, 3), [1, 3]);
    assert_seen(&triggered, &[2], &[3, 1]);
}

#[test]
fn a_type_that_goes_both_ways_has_no_echo() {
    let mut app = watched(app());
    app.forward_to_bevy::<Note>().forward_from_bevy::<Note>().forward_from_bevy::<Note>();
    messenger(&mut app).enqueue(Note(1));
    assert_eq!(play(&mut app, 4), [1]);
    app.world_mut().write_message(Note(2));
    assert_eq!(play(&mut app, 4), [2]);
    app.world_mut().trigger(Note(3));
    assert_eq!(play(&mut app, 4), [3]);
    assert_seen(&app, &[1, 2], &[1, 3]);
}

#[test]
fn an_answer_of_the_same_type_is_not_taken_for_an_echo() {
    let mut app = watched(app());
    app.forward_to_bevy::<Note>().forward_from_bevy::<Note>();
    messenger(&mut app).connect(Wire::on::<Note>().filter(|note| note.0 == 1).run(|_, cx| cx.broadcast(Note(2))));
    app.add_observer(|note: On<Note>, mut commands: Commands, mut notes: MessageWriter<Note>| {
        if note.0 == 2 {
            commands.trigger(Note(3));
            notes.write(Note(4));
        }
    });
    app.world_mut().write_message(Note(1));
    assert_eq!(play(&mut app, 5), [1, 2, 3, 4]);
    assert_seen(&app, &[1, 2, 4], &[2, 3]);
}

#[test]
fn bevy_hears_as_the_last_listener_does() {
    #[derive(messenger::Message, Event, Clone)]
    #[message(mutable)]
    struct Damage(u32);

    let mut app = app();
    app.forward_to_observers::<Damage>().add_observer(|it: On<Damage>, mut heard: ResMut<Heard>| heard.0.push(it.0));
    let messenger = messenger(&mut app);
    messenger.connect(Wire::on::<Damage>().priority(-5).modify(|damage, _| damage.0 *= 2));
    messenger.connect(Wire::on::<Damage>().filter(|damage| damage.0 == 1).run(|_, cx| cx.stop()));
    let target = messenger.group();
    messenger.enqueue(Damage(1));
    messenger.enqueue_to(target, Damage(2));
    messenger.enqueue(Damage(3));
    assert_eq!(play(&mut app, 1), [6]);
}

#[test]
fn a_broadcast_with_no_world_lent_is_forwarded_and_observers_can_use_the_messenger() {
    let mut app = app_with(MessengerPlugin::default());
    app.forward_to_observers::<Note>();
    app.add_observer(|note: On<Note>, messenger: NonSend<Messenger>, mut heard: ResMut<Heard>| {
        heard.0.push(note.0 + messenger.first::<u32>().unwrap());
    });
    messenger(&mut app).register(10_u32, ());
    app.add_systems(PostUpdate, |mut messenger: NonSendMut<Messenger>| _ = messenger.broadcast(Note(2)));
    messenger(&mut app).enqueue(Note(1));
    assert_eq!(play(&mut app, 1), [11, 12]);
}

#[test]
fn written_messages_outlast_frames_without_a_turn() {
    #[derive(Resource)]
    struct Playing;

    let mut app = app();
    app.forward_from_writers::<Note>().configure_sets(Update, MessengerSystems.run_if(resource_exists::<Playing>));
    for n in 0..6 {
        app.world_mut().write_message(Note(n));
        assert_eq!(play(&mut app, 1), []);
    }
    app.insert_resource(Playing);
    assert_eq!(play(&mut app, 2), [0, 1, 2, 3, 4, 5]);
}

#[test]
fn an_event_that_propagates_is_forwarded_once() {
    #[derive(messenger::Message, EntityEvent, Clone, Debug, PartialEq)]
    #[entity_event(propagate, auto_propagate)]
    struct Clicked(Entity);

    #[derive(messenger::Message, EntityEvent, Clone, Debug, PartialEq)]
    struct Poked(Entity);

    let mut app = app();
    app.forward_from_triggers::<Clicked>().forward_to_observers::<Clicked>().forward_from_triggers::<Poked>();
    let (clicks, pokes) = (messenger(&mut app).probe::<Clicked>(), messenger(&mut app).probe::<Poked>());
    let panel = app.world_mut().spawn_empty().observe(|_: On<Clicked>, mut heard: ResMut<Heard>| heard.0.push(1)).id();
    let button = app.world_mut().spawn(ChildOf(panel)).id();
    app.world_mut().trigger(Clicked(button));
    app.world_mut().trigger(Poked(button));
    messenger(&mut app).enqueue(Clicked(button));
    assert_eq!(play(&mut app, 3), [1, 1]);
    assert_eq!(clicks.take(), [Clicked(button), Clicked(button)]);
    assert_eq!(pokes.take(), [Poked(button)]);
}

#[test]
fn forwarding_may_come_before_the_plugin_and_outlasts_a_cleared_or_new_messenger() {
    let mut app = App::new();
    app.forward_to_bevy::<Note>().forward_from_bevy::<Note>();
    app.add_plugins((bevy_time::TimePlugin, MessengerPlugin::default())).init_resource::<Heard>();
    let mut app = watched(app);
    let changes: [fn(&mut Messenger); 3] = [|_| {}, Messenger::clear, |messenger| *messenger = Messenger::new()];
    for change in changes {
        change(messenger(&mut app));
        messenger(&mut app).register(Scribe, All);
        messenger(&mut app).enqueue(Note(1));
        app.world_mut().trigger(Note(2));
        assert_eq!(play(&mut app, 2), [1, 2]);
    }
    assert_seen(&app, &[1, 1, 1], &[2, 1, 2, 1, 2, 1]);
}

#[test]
fn a_flood_is_forwarded_without_recursion() {
    let mut app = app_with(MessengerPlugin::default());
    app.forward_to_observers::<Note>().add_observer(|_: On<Note>, mut outbox: Outbox| outbox.enqueue(Go));
    (0..20_000).for_each(|n| messenger(&mut app).enqueue(Note(n)));
    app.update();
    assert_eq!(messenger(&mut app).queued(), 20_000);
}
