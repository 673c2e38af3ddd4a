//! The `ecs` example: handlers change a lent `hecs` world, and an entity takes its listener and timers with it.

#[path = "../examples/ecs.rs"]
#[expect(dead_code, reason = "its `main` only prints")]
mod ecs;

use ecs::{Address, Creature, Health, Ignite, Told, despawn, frame, play, spawn};
use hecs::{Entity, World};
use messenger::prelude::*;

fn burning_goblin(health: u32, world: &mut World, messenger: &mut Messenger) -> (Entity, Id<Creature>) {
    let entity = spawn("Nob", health, 0.0, world, messenger);
    let listener = world.get::<&Address>(entity).unwrap().0;
    messenger.lend(world).send_to(listener, Ignite);
    (entity, listener)
}

fn wait(frames: u32, world: &mut World, messenger: &mut Messenger) {
    (0..frames).for_each(|_| frame(world, messenger));
}

#[test]
fn one_goblin_falls_one_burns_up_and_one_lives() {
    let (mut world, mut messenger) = (World::new(), Messenger::new());
    let story = messenger.probe::<Told>();
    play(&mut world, &mut messenger);
    let expected = [
        "Dash catches fire.",
        "Dash burns, and has 8 health left.",
        "Dash is gone.",
        "Twig catches fire.",
        "Twig burns, and has 1 health left.",
        "Twig burns, and has 0 health left.",
        "Twig is gone.",
        "Lump catches fire.",
        "Lump burns, and has 8 health left.",
        "Lump burns, and has 6 health left.",
        "Lump burns, and has 4 health left.",
    ];
    assert_eq!(story.take().into_iter().map(|Told(line)| line).collect::<Vec<_>>(), expected);
    assert_eq!((world.len(), messenger.iter::<Creature>().count()), (1, 1));
}

#[test]
fn a_system_that_despawns_an_entity_ends_its_listener_and_timers_and_no_others() {
    let (mut world, mut messenger) = (World::new(), Messenger::new());
    let (doomed, its_listener) = burning_goblin(10, &mut world, &mut messenger);
    let (other, _) = burning_goblin(10, &mut world, &mut messenger);
    assert_eq!(messenger.timers(Timers::all()).count(), 2);

    messenger.run(|cx| despawn(doomed, &mut world, cx));
    assert!(!world.contains(doomed) && !messenger.contains(its_listener));
    assert_eq!(messenger.timers(Timers::all()).count(), 1);

    wait(30, &mut world, &mut messenger);
    assert_eq!(world.get::<&Health>(other).unwrap().0, 4);
}

#[test]
fn a_handler_that_despawns_its_own_entity_ends_the_timer_that_called_it() {
    let (mut world, mut messenger) = (World::new(), Messenger::new());
    let (entity, listener) = burning_goblin(1, &mut world, &mut messenger);
    wait(10, &mut world, &mut messenger);
    assert!(!world.contains(entity) && !messenger.contains(listener));
    assert_eq!(messenger.timers(Timers::all()).count(), 0);
}

#[test]
fn a_message_for_a_despawned_entity_does_not_reach_the_one_in_its_place() {
    let (mut world, mut messenger) = (World::new(), Messenger::new());
    let (first, listener) = burning_goblin(10, &mut world, &mut messenger);
    messenger.enqueue_to(listener, Ignite);
    messenger.run(|cx| despawn(first, &mut world, cx));

    let second = spawn("Hob", 10, 0.0, &mut world, &mut messenger);
    assert_eq!(second.id(), first.id(), "hecs uses the slot again");
    wait(40, &mut world, &mut messenger);
    assert_eq!(world.get::<&Health>(second).unwrap().0, 10);
}
