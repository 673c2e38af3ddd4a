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
fn wolf_app() -> (App, Entity, Id<Wolf>) {
    let mut app = app_with(MessengerPlugin::default());
    app.forward_to_bevy::<Note>().forward_from_bevy::<Note>().forward_to_bevy::<Bite>().forward_from_bevy::<Bite>();
    app.add_observer(|note: On<Note>, mut heard: ResMut<Heard>| heard.0.push(note.0));
    let wolf = messenger(&mut app).register(Wolf { bites: 0 }, All);
    messenger(&mut app).set_key(wolf, "wolf").unwrap();
    messenger(&mut app).schedule(Bite, messenger::Timer::every(FRAME * 2).owner(wolf));
    let entity = app.world_mut().spawn(Tie::new(wolf)).id();
    (app, entity, wolf)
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
fn after_a_load_an_old_tie_ends_nothing_and_a_new_one_does() {
    let (mut app, old, _) = wolf_app();
    let saved = messenger(&mut app).save_game().unwrap();
    messenger(&mut app).load_game(&saved).unwrap();
    app.world_mut().despawn(old);
    assert_eq!(play(&mut app, 2), [1]);

    let wolf = messenger(&mut app).find("wolf").unwrap();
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
