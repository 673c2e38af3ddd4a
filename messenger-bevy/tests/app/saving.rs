//! The plugin never stops a save, and what becomes of ties and forwarding afterwards.

use serde::{Deserialize, Serialize};

use crate::common::*;

#[derive(messenger::Message, Message, Event, Clone, Serialize, Deserialize)]
#[message(save)]
struct Bite;

#[listener(save)]
#[derive(Clone, Serialize, Deserialize)]
struct Wolf {
    bites: u32,
}

#[handler]
impl OnBite for Wolf {
    fn _on_bite(&mut self, _: &Bite, cx: &mut Context) {
        self.bites += 1;
        cx.broadcast(Note(self.bites));
    }
}

/// It forwards both ways, and its wolf bites in every second frame.
fn keyless_wolf_app() -> (App, Entity, Id<Wolf>) {
    let mut app = app_with(MessengerPlugin::default());
    app.forward_to_bevy::<Note>().forward_from_bevy::<Note>().forward_to_bevy::<Bite>().forward_from_bevy::<Bite>();
    app.add_observer(|note: On<Note>, mut heard: ResMut<Heard>| heard.0.push(note.0));
    let wolf = messenger(&mut app).register(Wolf { bites: 0 }, All);
    messenger(&mut app).schedule(Bite, messenger::Timer::every(FRAME * 2).owner(wolf));
    let entity = app.world_mut().spawn(Tie::new(wolf)).id();
    (app, entity, wolf)
}

fn wolf_app() -> (App, Entity, Id<Wolf>) {
    let (mut app, entity, wolf) = keyless_wolf_app();
    messenger(&mut app).set_key(wolf, "wolf").unwrap();
    (app, entity, wolf)
}

fn reload(messenger: &mut Messenger) {
    let saved = messenger.save_game().unwrap();
    messenger.load_game(&saved).unwrap();
}

fn wolves(app: &mut App) -> Vec<u32> {
    messenger(app).iter::<Wolf>().map(|(_, wolf)| wolf.bites).collect()
}

#[test]
fn a_snapshot_holds_timers_and_what_bevy_has_just_sent() {
    let (mut app, ..) = wolf_app();
    play(&mut app, 1);
    app.world_mut().commands().enqueue(Bite);
    app.world_mut().trigger(Bite);
    let snapshot = app.world_mut().with_messenger(|messenger, _| messenger.save()).unwrap();

    let (mut app, entity, wolf) = wolf_app();
    messenger(&mut app).restore(&snapshot).unwrap();
    assert_eq!(play(&mut app, 1), [1, 2, 3]);
    app.world_mut().despawn(entity);
    assert!(!messenger(&mut app).contains(wolf));
}

#[test]
fn a_loaded_game_goes_on_in_another_app() {
    let (mut app, ..) = wolf_app();
    app.world_mut().write_message(Note(0));
    assert_eq!(play(&mut app, 3), [1]);
    app.world_mut().trigger(Bite);
    let saved = app.world_mut().with_messenger(|messenger, _| messenger.save_game()).unwrap();
    assert_eq!(play(&mut app, 3), [2, 3, 4]);

    let (mut app, ..) = wolf_app();
    messenger(&mut app).load_game(&saved).unwrap();
    assert_eq!(play(&mut app, 3), [2, 3, 4]);
}

#[test]
fn after_a_load_a_tie_to_a_listener_with_no_key_ends_nothing_and_a_new_one_does() {
    let (mut app, old, _) = keyless_wolf_app();
    reload(messenger(&mut app));
    app.world_mut().despawn(old);
    assert_eq!(play(&mut app, 2), [1]);

    let wolf = messenger(&mut app).ids::<Wolf>()[0];
    app.world_mut().spawn(Tie::new(wolf)).despawn();
    assert_eq!(play(&mut app, 4), []);
}

#[test]
fn a_tie_holds_through_a_rewind_that_also_brings_back_a_despawned_listener() {
    let (mut app, entity, wolf) = wolf_app();
    let checkpoint = messenger(&mut app).checkpoint().unwrap();
    assert_eq!(play(&mut app, 4), [1, 2]);
    messenger(&mut app).rewind(&checkpoint).unwrap();
    assert_eq!(play(&mut app, 2), [1]);
    app.world_mut().despawn(entity);
    assert_eq!(play(&mut app, 4), []);

    messenger(&mut app).rewind(&checkpoint).unwrap();
    assert_eq!(play(&mut app, 2), [1]);
    assert_eq!(app.world().resource::<Ties>().entity(wolf), None);
}

#[test]
fn despawning_ends_the_loaded_listener_with_the_same_path() {
    for frames in [0, 1] {
        let (mut app, entity, _) = wolf_app();
        reload(messenger(&mut app));
        reload(messenger(&mut app));
        play(&mut app, frames);
        app.world_mut().despawn(entity);
        assert_eq!(wolves(&mut app), []);
    }
}

#[test]
fn so_does_despawning_in_the_call_that_loads() {
    let (mut app, entity, _) = wolf_app();
    app.world_mut().with_messenger(|messenger, world| {
        reload(messenger);
        world.despawn(entity);
    });
    assert_eq!(wolves(&mut app), []);
}

#[test]
fn a_loaded_listener_hears_its_entitys_messages_and_finds_its_entity() {
    let (mut app, entity, _) = wolf_app();
    reload(messenger(&mut app));
    app.world_mut().commands().entity(entity).enqueue(Bite);
    app.world_mut().flush();
    assert_eq!(play(&mut app, 1), [1]);
    let wolf = messenger(&mut app).find("wolf").unwrap();
    assert_eq!(app.world().get::<Tie>(entity), Some(&Tie::new(wolf)));
    assert_eq!(app.world().resource::<Ties>().entity(wolf), Some(entity));
}

#[test]
fn an_old_entity_spares_what_is_loaded_after_it_has_gone() {
    let (mut app, entity, _) = wolf_app();
    let saved = messenger(&mut app).save_game().unwrap();
    app.world_mut().with_messenger(|messenger, world| {
        world.despawn(entity);
        messenger.load_game(&saved).unwrap();
    });
    assert_eq!(play(&mut app, 2), [1]);
}

#[test]
fn an_old_entity_spares_a_loaded_listener_that_has_been_given_a_new_tie() {
    for frames in [0, 1] {
        let (mut app, old, _) = wolf_app();
        reload(messenger(&mut app));
        let wolf = messenger(&mut app).find("wolf").unwrap();
        let new = app.world_mut().spawn(Tie::new(wolf)).id();
        play(&mut app, frames);
        app.world_mut().despawn(old);
        app.world_mut().entity_mut(new).insert(Tie::new(wolf));
        assert_eq!(wolves(&mut app), [0]);
        app.world_mut().despawn(new);
        assert_eq!(wolves(&mut app), []);
    }
}

#[test]
fn a_tie_does_not_pass_to_a_newcomer_that_takes_the_key() {
    let (mut app, entity, wolf) = wolf_app();
    messenger(&mut app).remove(wolf);
    let newcomer = messenger(&mut app).register(Wolf { bites: 7 }, All);
    messenger(&mut app).set_key(newcomer, "wolf").unwrap();
    play(&mut app, 1);
    app.world_mut().despawn(entity);
    assert_eq!(wolves(&mut app), [7]);
}

#[test]
fn a_tie_holds_through_a_rewind_to_before_a_load() {
    for frames in [0, 1] {
        let (mut app, entity, _) = wolf_app();
        let checkpoint = messenger(&mut app).checkpoint().unwrap();
        reload(messenger(&mut app));
        play(&mut app, 1);
        messenger(&mut app).rewind(&checkpoint).unwrap();
        play(&mut app, frames);
        app.world_mut().despawn(entity);
        assert_eq!(wolves(&mut app), []);
    }
}

#[test]
fn a_tie_leaves_no_mark_on_the_game() {
    let mut app = app_with(MessengerPlugin::default());
    let door = messenger(&mut app).group();
    let before = messenger(&mut app).checksum().unwrap();
    app.world_mut().spawn(Tie::new(door));
    assert_eq!(messenger(&mut app).checksum().unwrap(), before);
    assert_eq!(messenger(&mut app).next_due(), None);
}

fn count_broken_ties(app: &mut App, entity: Entity) {
    app.world_mut().entity_mut(entity).observe(|_: On<TieBroken>, mut heard: ResMut<Heard>| heard.0.push(99));
}

#[test]
fn a_tie_that_a_load_breaks_is_reported_once() {
    let (mut app, entity, _) = keyless_wolf_app();
    count_broken_ties(&mut app, entity);
    reload(messenger(&mut app));
    assert_eq!(play(&mut app, 2), [99, 1]);
}

#[test]
fn a_tie_that_one_rewind_breaks_and_another_mends_still_follows_a_load() {
    let (mut app, entity, wolf) = wolf_app();
    count_broken_ties(&mut app, entity);
    let alive = messenger(&mut app).checkpoint().unwrap();
    messenger(&mut app).remove(wolf);
    let gone = messenger(&mut app).checkpoint().unwrap();
    messenger(&mut app).rewind(&alive).unwrap();
    assert_eq!(play(&mut app, 1), []);
    messenger(&mut app).rewind(&gone).unwrap();
    assert_eq!(play(&mut app, 2), [99]);

    messenger(&mut app).rewind(&alive).unwrap();
    assert_eq!(play(&mut app, 1), []);
    reload(messenger(&mut app));
    app.world_mut().despawn(entity);
    assert_eq!(wolves(&mut app), []);
}
