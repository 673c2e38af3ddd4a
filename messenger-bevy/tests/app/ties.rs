//! A listener ends with its entity.

use crate::common::*;

fn tied_scribe(app: &mut App) -> (Entity, Id<Scribe>) {
    let scribe = messenger(app).register(Scribe, All);
    (app.world_mut().spawn(Tie::new(scribe)).id(), scribe)
}

#[test]
fn despawning_ends_the_listener_with_its_parts_timers_and_tasks() {
    let mut app = app();
    let (entity, scribe) = tied_scribe(&mut app);
    let parent = app.world_mut().spawn_empty().add_child(entity).id();
    let part = messenger(&mut app).register_in(scribe, Scribe, All);
    let (timer, task) = messenger(&mut app)
        .with(scribe, |_, cx| {
            let timer = cx.schedule(Note(1), messenger::Timer::every(FRAME));
            (timer, cx.spawn(async |task| task.sleep(FRAME * 100).await))
        })
        .unwrap();
    assert_eq!(play(&mut app, 1), [1, 1, 1]);

    app.world_mut().despawn(parent);
    let messenger = messenger(&mut app);
    assert!(!messenger.contains(scribe) && !messenger.contains(part));
    assert!(messenger.timer(timer).is_none() && !messenger.is_running(task));
    assert_eq!(app.world().resource::<Ties>().entity(scribe), None);
    assert_eq!(play(&mut app, 2), []);
}

#[test]
fn a_tie_that_is_removed_or_replaced_ends_its_listener_but_one_inserted_again_does_not() {
    let mut app = app();
    let (entity, first) = tied_scribe(&mut app);
    app.world_mut().entity_mut(entity).insert(Tie::new(first));
    assert!(messenger(&mut app).contains(first));
    assert_eq!(app.world().resource::<Ties>().entity(first), Some(entity));

    let second = messenger(&mut app).group();
    app.world_mut().entity_mut(entity).insert(Tie::new(second));
    assert!(!messenger(&mut app).contains(first) && messenger(&mut app).contains(second));

    app.world_mut().entity_mut(entity).remove::<Tie>();
    assert!(!messenger(&mut app).contains(second));
}

#[test]
fn a_cloned_entity_has_no_tie() {
    let mut app = app();
    let (entity, _) = tied_scribe(&mut app);
    let clone = app.world_mut().entity_mut(entity).clone_and_spawn();
    assert!(app.world().get::<Tie>(clone).is_none());
}

#[test]
fn the_entity_outlives_its_listener() {
    let mut app = app();
    let (entity, scribe) = tied_scribe(&mut app);
    messenger(&mut app).remove(scribe);
    let successor = messenger(&mut app).register(Scribe, ());
    app.update();
    assert!(app.world_mut().despawn(entity));
    assert!(messenger(&mut app).contains(successor));
}

#[test]
fn a_listener_despawned_in_a_handler_misses_the_rest_of_the_message_but_hears_last_words() {
    let mut app = app_with(MessengerPlugin::default());
    let (entity, scribe) = tied_scribe(&mut app);
    messenger(&mut app).connect(Wire::on::<Note>().priority(1).once().run(move |_, cx| {
        cx.send_to(scribe, Note(2));
        cx.with_world(|world| world.commands().entity(entity).despawn());
        assert!(!cx.contains(scribe));
    }));
    messenger(&mut app).enqueue(Note(1));
    messenger(&mut app).enqueue(Note(3));
    assert_eq!(play(&mut app, 1), [2]);
}

#[test]
fn a_despawn_through_the_plainly_lent_world_leaves_last_words_and_counts_from_the_next_message() {
    let mut app = app();
    messenger(&mut app).connect(Wire::on::<Go>().run(|_, cx| {
        let scribe = cx.register(Scribe, All);
        cx.broadcast(Note(1));
        let world = cx.state::<World>();
        let entity = world.spawn(Tie::new(scribe)).id();
        world.despawn(entity);
    }));
    messenger(&mut app).enqueue(Go);
    messenger(&mut app).enqueue(Note(2));
    assert_eq!(play(&mut app, 1), [1, 1, 2]);
    assert_eq!(messenger(&mut app).ids::<Scribe>().len(), 1);
}

#[test]
fn a_part_despawns_its_own_entity_and_its_timer_stops_within_the_frame() {
    struct Fuse;

    #[handler]
    impl OnGo for Fuse {
        fn _on_go(&mut self, _: &Go, cx: &mut Context) {
            let entity = cx.entity().unwrap();
            assert!(cx.with_world(|world| world.despawn(entity)));
            cx.broadcast(Note(1));
        }
    }

    let mut app = app();
    let bomb = messenger(&mut app).group();
    messenger(&mut app).register_in(bomb, Fuse, All);
    messenger(&mut app).schedule(Go, messenger::Timer::every(FRAME / 10).owner(bomb));
    let entity = app.world_mut().spawn(Tie::new(bomb)).id();
    assert_eq!(play(&mut app, 2), [1]);
    assert!(app.world().get_entity(entity).is_err() && !messenger(&mut app).contains(bomb));
}

#[test]
fn an_entity_that_is_gone_before_its_listener_is_registered_leaves_none() {
    let mut app = app();
    in_handler(&mut app, |cx| cx.with_world(|world| world.commands().spawn_empty().register(Scribe, All).despawn()));
    app.update();
    assert_eq!(messenger(&mut app).ids::<Scribe>().len(), 1);
}
